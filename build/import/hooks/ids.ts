import path from 'node:path';
import { asText } from '../../model/json.ts';
import type { HookKeys, ImportedHook } from './hook.ts';

export const slug = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/([a-z\d])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

const SCRIPT_NAME = /[\w.-]+(?=\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1)\b)/g;
const WRAPPER = /^(run|launch|dispatch|hooks?|index|main|cli)(-|$)/;

/** An id for each hook: what it runs, and then as much of its condition, event, host and matcher as tells it from the rest. */
export function idsFor(imported: Pick<ImportedHook, 'keys' | 'name' | 'onlyOn'>[]): string[] {
  const details = imported.map(({ keys: { event, matcher, if: rule, native = {} }, onlyOn }) => [
    (rule ?? asText(Object.values(native)[0]?.if))?.replace(/^\w+\(/, '') ?? '',
    event,
    onlyOn ?? '',
    /\w+/.exec(matcher ?? '')?.[0] ?? '',
  ]);
  let ids = imported.map(({ keys, name = '' }) => (/[a-z]/i.test(name) ? slug(slug(name).slice(0, 48)) : nameOf(keys)));
  for (const level of [0, 1, 2, 3]) {
    const kinds = new Map<string, Set<string | undefined>>();
    for (const [index, id] of ids.entries()) kinds.set(id, (kinds.get(id) ?? new Set()).add(details[index]?.[level]));
    ids = ids.map((id, index) => {
      const detail = slug(details[index]?.[level] ?? '').slice(0, 24);
      return (kinds.get(id)?.size ?? 0) > 1 && !id.includes(detail) ? slug(`${id} ${detail}`).slice(0, 72) : id;
    });
  }
  const taken = new Set<string>();
  return ids.map((id) => unique(id, taken));
}

/** `name`, or `name-2` and so on, which is then taken too. */
export function unique(name: string, taken: Set<string>): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  taken.add(free);
  return free;
}

function nameOf({ event, script, args = [], command, context, native = {} }: HookKeys): string {
  const line = typeof command === 'object' ? command.posix : command;
  let name: string | undefined;
  if (script) {
    const own = slug(path.posix.parse(script).name);
    const wrapped = args
      .find((arg) => arg.includes('PLUGIN_ROOT'))
      ?.match(SCRIPT_NAME)
      ?.at(-1);
    name = wrapped ?? (WRAPPER.test(own) ? args.find((arg) => /^[a-z][\w-]*$/i.test(arg)) : undefined) ?? own;
  } else if (line) {
    const program = /^(?:(?:npx|uvx|bunx|env|exec)(?: -\S+)* )?([a-z][\w-]*)(?: |$)/.exec(line)?.[1];
    const telling = /^(if|for|while|case|cd|test|echo|printf|cat|node|python3?|bash|sh)$/.test(program ?? '')
      ? ''
      : program;
    name = line.slice(0, 2000).match(SCRIPT_NAME)?.at(-1) ?? `${event} ${telling ?? ''}`;
  } else name = `${event} ${context ? 'context' : (asText(Object.values(native)[0]?.type) ?? '')}`;
  const id = slug(slug(name).slice(0, 48)).replace(/-hook$/, '');
  return /[a-z]/.test(id) ? id : slug(`${event} hook ${id}`);
}
