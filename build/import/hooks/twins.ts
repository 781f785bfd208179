import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { isToolEvent } from '../../model/events.ts';
import { matches, mayOverlap } from '../../model/matcher.ts';
import { TOOL_NAMES } from '../../model/tools.ts';
import { relativePath } from '../../util/paths.ts';
import type { Origin } from '../sources/origin.ts';
import type { Handler } from './handlers.ts';
import { type HookKeys, type ImportedHook, keepTo } from './hook.ts';

/** A hook with the handler that it was made from. */
export type ReadHook = ImportedHook & { handler: Handler };

const SCRIPT_CALL = /([\w.-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|cmd))\b"?((?: +[\w=-]+(?![^\s;&|)]))*)/g;

/**
 * Joins the hooks that were kept by hand for other hosts with the main ones. A hook that runs what a main one runs is
 * dropped. Any other stays its host's alone, and there takes the place of the main hooks of its event that have no twin.
 */
export function mergeTwins(hooks: ReadHook[], origin: Origin, hosts: string[], diagnostics: Diagnostic[]): ReadHook[] {
  const isOf = (format: SourceFormat) => (hook: ReadHook) => hook.handler.format === format && !hook.handler.map.owner;
  const twinHooks = new Map(origin.twins.map(({ format }) => [format, hooks.filter(isOf(format))]));
  const main = hooks.filter((hook) => ![...twinHooks.values()].flat().includes(hook));
  const live = main.filter(({ off, handler }) => !off && !handler.map.owner);
  const kept: ReadHook[] = [];

  for (const [{ host }, own] of twinHooks) {
    const { paired, alone } = pairUp(own, live, host.name);
    for (const hook of alone) {
      hook.onlyOn = host.name;
      keepTo(hook, host.name, hosts, `It was written for ${host.title} alone.`);
      switchOffIfFilesLack(hook, origin, diagnostics);
    }
    for (const hook of hosts.includes(host.name) ? live.filter(({ skip }) => !skip[host.name]) : []) {
      const { event, matcher } = hook.keys;
      const isReplaced = alone.some(
        ({ keys, off }) => !off && keys.event === event && mayOverlap(keys.matcher, matcher),
      );
      if (paired.has(hook)) hook.repairs.push(`replaces its twin on ${host.name}`);
      else if (isReplaced) {
        hook.skip[host.name] = `${host.title} has a hook of its own for this.`;
        hook.repairs.push(`not on ${host.name}, which has its own`);
      } else if (!hook.handler.map.readers.some((reader) => reader.host === host))
        hook.repairs.push(`new on ${host.name}`);
    }
    kept.push(...alone);
  }
  return [...main, ...kept];
}

/** The main hooks that stand in for one of a host's own, and those of its own that none can. */
function pairUp(own: ReadHook[], main: ReadHook[], host: string) {
  const paired = new Set<ReadHook>();
  const alone = own.filter(({ keys, off }) => {
    // A hook that cannot run has no twin, and is written as a comment.
    if (off) return true;
    const candidates = main.filter((each) => each.keys.event === keys.event && !each.skip[host]);
    const same = candidates.filter((each) => isSameProgram(each.keys, keys));
    const varied = candidates.filter((each) => !paired.has(each) && differsOnlyInSettings(each.keys, keys));
    const twins = same.length ? same : varied.slice(0, 1);
    if (!twins.length || seesMoreTools(keys, twins)) return true;
    for (const twin of twins) {
      paired.add(twin);
      if (!same.length) twin.byHost = { ...twin.byHost, [host]: { args: keys.args, env: keys.env } };
    }
    return false;
  });
  return { paired, alone };
}

/** A guard must not lose a tool by being merged. */
function seesMoreTools({ event, matcher }: HookKeys, twins: ReadHook[]): boolean {
  const isLost = (tool: string) => matches(matcher, tool) && !twins.some(({ keys }) => matches(keys.matcher, tool));
  return isToolEvent(event) && TOOL_NAMES.some(isLost);
}

/** The same scripts with the same words after them, however the line finds and starts them. */
function isSameProgram(one: HookKeys, other: HookKeys): boolean {
  const identity = (keys: HookKeys) => [
    one.script && other.script ? [keys.script, keys.args] : callsOf(keys),
    keys.env,
  ];
  return isDeepStrictEqual(identity(one), identity(other));
}

const differsOnlyInSettings = (one: HookKeys, other: HookKeys): boolean =>
  one.script !== undefined && one.script === other.script && one.dialect === other.dialect;

function callsOf(keys: HookKeys): string[] {
  const line = lineIn(keys);
  const calls = [...line.matchAll(SCRIPT_CALL)].map(([, script, words]) => `${script}${words}`);
  return calls.length ? [...new Set(calls)] : [line];
}

function lineIn({ script, args = [], command, context, native }: HookKeys): string {
  if (script) return [script, ...args].join(' ');
  return (typeof command === 'object' ? command.posix : command) ?? context ?? JSON.stringify(native ?? command);
}

/** A hook of a copy in another folder can move to the main plugin only if that has the same files. */
function switchOffIfFilesLack(hook: ReadHook, origin: Origin, diagnostics: Diagnostic[]): void {
  const { map, at } = hook.handler;
  const words =
    lineIn(hook.keys)
      .replace(/\$\{?\w+\}?"?\//g, ' ')
      .match(/[\w.-]+(\/[\w.-]+)*/g) ?? [];
  const has = (root: string, file: string) => fs.existsSync(path.join(root, file));
  const missing = words.find((word) => has(map.root, word) && !has(origin.root, word));
  if (!missing || hook.off) return;
  const message = `${missing} is only in ${relativePath(origin.root, map.root)}, and not in the plugin.`;
  hook.off = `Off, as ${message}`;
  diagnostics.push(warning('not-imported', message, 'Copy it over, and switch the hook on in the registry.', at()));
}
