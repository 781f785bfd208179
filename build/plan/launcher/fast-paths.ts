import { carriersOf } from '../../adapter/support.ts';
import type { FastPaths, Host, LauncherAction, LauncherRule, Marks, NativeEvent } from '../../adapter/types.ts';
import { canRefuseAction } from '../../model/events.ts';
import type { Mark } from '../../model/marks.ts';
import { matches } from '../../model/matcher.ts';
import type { HookDef } from '../../model/plugin.ts';
import { spellingsOf } from '../../model/spellings.ts';
import { TOOL_NAMES } from '../../model/tools.ts';
import type { HookGroup } from '../entries.ts';

const DEFERRED_SOURCES = ['resume', 'clear', 'compact'];
const ALWAYS_DISPATCH: FastPaths = { rules: [], otherwise: 'dispatch' };

/** The cases that a launcher can settle with no Node. Every launcher is rendered from this one list. */
export function fastPathsFor(entry: HookGroup, host: Host, plugin: string): FastPaths {
  const native = host.spec.natives?.[entry.native] ?? {};
  const { rules, otherwise } =
    entry.kind === 'fixed'
      ? fixedReplies(entry, native, host)
      : entry.kind === 'dispatch' && !entry.deferred
        ? prefilter(entry, native)
        : ALWAYS_DISPATCH;
  // Fixed and deferred entries look for false events in any case.
  const falseEvents = entry.kind === 'dispatch' && !entry.deferred && native.oftenFalse && native.falseEvents;
  const early: LauncherRule[] = falseEvents ? [{ any: falseEvents, action: 'skip' }] : [];
  return { rules: [...disabledRules(entry, plugin), ...early, ...rules], otherwise };
}

/** The dispatcher leaves out what is turned off by itself. The launcher does so only where that is all there is to do. */
function disabledRules({ kind, deferred, hooks }: HookGroup, plugin: string): LauncherRule[] {
  const ids = hooks.map(({ id }) => `${plugin}/${id}`);
  // A guard that is turned off says so, which takes the dispatcher.
  const guards = hooks.some(
    (hook) => canRefuseAction(hook.event) && !hook.background && hook.action.kind !== 'context',
  );
  if (guards) return kind === 'dispatch' ? [] : [{ disabled: [plugin, ...ids], action: 'dispatch' }];
  const whole: LauncherRule = { disabled: [plugin], action: 'skip' };
  if (kind === 'dispatch' && deferred !== 'deliver') return [whole];
  return [whole, { disabled: ids, action: kind !== 'dispatch' && ids.length === 1 ? 'skip' : 'dispatch' }];
}

/**
 * For an entry that has required hooks among others: the calls that none of the required ones would see, so that a
 * broken install only warns of them. A call that these rules cannot tell is denied.
 */
export function notRequiredRules(entry: HookGroup, host: Host): { any: Marks[]; isRequired: boolean }[] {
  const required = entry.hooks.filter((hook) => hook.required);
  if (!required.length || required.length === entry.hooks.length) return [];
  const native = host.spec.natives?.[entry.native] ?? {};
  const key = native.prefilter?.shell?.key;
  const matcher = new RegExp(host.emit.matcher(entry.native, required) ?? '');
  const others = (host.spec.direct ? TOOL_NAMES : Object.keys(host.decoding.tools ?? {})).filter(
    (tool) => !matcher.test(tool),
  );
  const byTool =
    key && others.length
      ? [
          { any: [[key, key]], isRequired: true },
          { any: others.map((tool) => [`${key}:"${tool}"`]), isRequired: false },
        ]
      : [];
  const { rules } = prefilter({ ...entry, hooks: required }, native);
  return [
    ...byTool,
    ...rules.flatMap((rule) => ('any' in rule ? { any: rule.any, isRequired: rule.action !== 'skip' } : [])),
  ];
}

/** For a `deliver` entry, by the source of the start that is owed: its fixed context, and whether that is all. */
export function owedReplies(
  entry: HookGroup,
  host: Host,
): { source: string; action: LauncherAction; whole: boolean }[] {
  const plain = ({ event, action, scope }: HookDef) =>
    event === 'SessionStart' && action.kind === 'context' && scope !== 'both';
  return DEFERRED_SOURCES.map((source) => {
    const due = entry.hooks.filter((hook) =>
      hook.event === 'SessionStart' ? matches(hook.matcher, source) : source === 'compact',
    );
    return { source, action: fixedAction({ ...entry, hooks: due.filter(plain) }, host), whole: due.every(plain) };
  });
}

function fixedAction({ hooks, native, contextCap }: HookGroup, host: Host, subject?: string): LauncherAction {
  const contextFor = (name?: string) => {
    const texts = hooks.flatMap(({ action, matcher }) =>
      action.kind === 'context' && (name === undefined || matches(matcher, name)) ? [action.text] : [],
    );
    return [...new Set(texts)].join('\n\n');
  };
  const [context = '', other] = new Set((subject?.split('|') ?? [undefined]).map(contextFor));
  const cap = host.spec.direct ? undefined : contextCap;
  if (other !== undefined || context.length > (cap ?? context.length)) return 'dispatch';
  return context ? { reply: host.protocol.encode(native, { context }) } : 'skip';
}

function fixedReplies(entry: HookGroup, { falseEvents, unsure, subjects }: NativeEvent, host: Host): FastPaths {
  // An event's later carriers bring it only in the cases that are unsure.
  const hooks = entry.hooks.filter((hook) => {
    const [first] = carriersOf(hook, host);
    return first?.native === entry.native && !first.unsure;
  });
  const actionFor = (subject?: string) => fixedAction({ ...entry, hooks }, host, subject);
  const rules: FastPaths['rules'] = [];
  if (falseEvents) rules.push({ any: falseEvents, action: 'skip' });
  if (unsure) rules.push({ any: unsure, action: 'dispatch' });
  if (host.spec.direct || hooks.every((hook) => hook.matcher === undefined)) return { rules, otherwise: actionFor() };
  if (!subjects) return ALWAYS_DISPATCH;
  for (const [subject, any] of Object.entries(subjects)) rules.push({ any, action: actionFor(subject) });
  return { rules, otherwise: 'dispatch' };
}

/**
 * Skips Node for a shell call or prompt that no hook's `contains` or `if` can match. JSON may write any character as
 * `\uXXXX`, and a few in other ways, so any `\u` starts Node, and only a stretch that has one spelling is looked for.
 */
function prefilter({ hooks }: HookGroup, { prefilter }: NativeEvent): FastPaths {
  if (!prefilter) return ALWAYS_DISPATCH;
  const { textKey, shell } = prefilter;
  const candidates = shell ? hooks.filter((hook) => matches(hook.matcher, 'Bash')) : hooks;
  const signs = candidates.map(signsOf);
  if (!signs.length || signs.includes(undefined)) return ALWAYS_DISPATCH;
  const unique = new Map(signs.flatMap((marks = []) => marks).map((mark) => [JSON.stringify(mark), mark]));

  // With the tool's key twice, one is inside the input, and could pose as the shell's.
  const doubt = [['\\u'], ...(shell ? [[shell.key, shell.key]] : [])];
  const held = [...unique.values()].map((mark) => [textKey, mark]);
  // A hook that asks for PowerShell alone is not among the candidates, so its calls cannot be ruled out.
  const named = Object.entries(shell?.named ?? {}).flatMap(([name, mark]) =>
    hooks.every((hook) => candidates.includes(hook) || !matches(hook.matcher, name)) ? mark : [],
  );
  const ruledOut = shell ? [...shell.marks, ...named].map((mark) => [mark, textKey]) : [[textKey]];
  return {
    rules: [
      { any: [...doubt, ...held], action: 'dispatch' },
      { any: ruledOut, action: 'skip' },
    ],
    otherwise: 'dispatch',
  };
}

/** The marks of which a shell call or prompt holds one, if the hook is due on it. Undefined if any might be. */
function signsOf({ contains, rules = [] }: HookDef): Mark[] | undefined {
  const stretches = contains?.map(plainStretch);
  if (stretches && !stretches.includes('')) return stretches;
  // No text rules out a path, as a link of any name can lead to it.
  const spellings = rules
    .filter(({ tools }) => matches(tools, 'Bash'))
    .map((rule) => (rule.kind === 'command' ? spellingsOf(rule.pattern) : undefined));
  return spellings.length && !spellings.includes(undefined) ? spellings.flatMap((marks = []) => marks) : undefined;
}

const plainStretch = (literal: string): string =>
  literal.split(/[^ -~]|["\\/]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
