import { carriersOf } from '../adapter/support.ts';
import type { Host } from '../adapter/types.ts';
import { type EventName, eventInfo, isAfterTool, isToolEvent } from '../model/events.ts';
import { RECOVERY_MS } from '../model/launch.ts';
import { mayOverlap } from '../model/matcher.ts';
import type { Options } from '../model/options.ts';
import { actionOn, type Copy, canRewrite, type HookDef, isProgram, type Plugin } from '../model/plugin.ts';
import { toolOf } from '../source/rules/parse.ts';

/** The hooks behind one manifest entry. */
export interface HookGroup {
  key: string;
  native: string;
  /** dispatch: Node runs them. fixed: the launcher prints a file. direct: the launcher or the host starts it. */
  kind: 'dispatch' | 'fixed' | 'direct' | 'native';
  hooks: HookDef[];
  deferred?: 'record' | 'deliver';
  /** Set when the hook has this entry to itself. */
  own?: HookDef;
  /** Guards of other entries. If this entry rewrites a call, it runs them again on the result. */
  rechecks?: HookDef[];
  /** The most context that the host takes from this entry. */
  contextCap?: number;
  /** It has no hooks, and puts result `env` in front of each shell command. */
  prefixesEnv?: true;
  /** It has no hooks, and is there to report a broken install on this event. */
  warnsOn?: EventName;
  /** None of its handlers can use the network. It is set once they are bundled. */
  offline?: true;
  /** For a `direct` entry of a plugin that has options. */
  options?: Options;
}

// The blank line between two texts.
const GAP = 2;
// Node's start counts against the budget, and the host's timeout must leave room for the reply.
const START_MS = 1000;
export const REPLY_MS = 2000;
// A patch runs each hook once for each file, and on Claude every one of those calls has its own timeout.
const SPLIT_CALL_MS = 10 * 60_000;
const PREFIX_MS = 28_000;
const MAX_BUDGET_MS = 7 * 24 * 60 * 60_000;

/** Groups the hooks that this copy of the plugin runs on a host. Those of one event share a process where they can. */
export function entriesFor(plugin: Plugin, host: Host, copy: Copy): HookGroup[] {
  const entries = new Map<string, HookGroup>();
  const wired = plugin.hooks.filter(({ scope }) => scope === copy || scope === 'both');
  const kindOf = (hook: HookDef) => kindOn(host, hook, plugin);
  const chained = new Set([...chainedGuards(wired, host, kindOf), ...chainedReplacers(wired, host, kindOf)]);
  const twins = twinsAmong(wired, host);
  const routeKeys = new Set<string>();
  for (const hook of wired) {
    for (const { native, deferred, route } of carriersOf(hook, host)) {
      const kind = deferred || chained.has(hook) ? 'dispatch' : kindOf(hook);
      if (route && (kind !== 'dispatch' || hook.action.kind === 'context')) continue;
      const stated = host.spec.natives?.[native];
      // Hooks in the background share an entry to keep their order, unless it takes the host's own matching.
      const separate = stated?.separate && (!hook.background || stated.matchesAlone);
      const hasFields = hook.native[host.name] && !chained.has(hook);
      const alone = !deferred && (hasFields || separate || (host.spec.direct && kind !== 'dispatch'));
      // A program that is wired twice shares one entry, so that it runs once for a call that both matchers take.
      const key = alone
        ? `${native}.${(twins.get(hook)?.[0] ?? hook).id}`
        : deferred
          ? `${native}-compact`
          : kind === 'fixed'
            ? `${native}-context`
            : native;
      if (route) routeKeys.add(key);
      if (!entries.has(key))
        entries.set(key, { key, native, kind, hooks: [], deferred, own: alone ? hook : undefined });
      const { hooks } = entries.get(key) as HookGroup;
      if (deferred !== 'record' && hooks.at(-1) !== hook) hooks.push(hook);
    }
  }
  // The entries for further routes come last, as they do in a settings file that was written without them and gains them.
  const all = [...entries.values()].sort((a, b) => Number(routeKeys.has(a.key)) - Number(routeKeys.has(b.key)));
  for (const entry of all.filter(({ kind, hooks }) => kind === 'dispatch' && hooks.some(isGuard))) {
    const others = all.filter((other) => other !== entry && other.native === entry.native && other.kind === 'dispatch');
    // A hook with the host's own fields may apply to only some calls, and we cannot tell which.
    entry.rechecks = others.flatMap(({ hooks }) => hooks).filter((hook) => isGuard(hook) && !hook.native[host.name]);
  }
  const { envPrefixOn, warnsOnlyOn } = host.spec;
  if (envPrefixOn && all.some(({ hooks }) => hooks.some((hook) => hook.setsEnv)))
    all.push({ key: `${envPrefixOn}-env`, native: envPrefixOn, kind: 'dispatch', hooks: [], prefixesEnv: true });
  const dispatched = all.filter(({ kind }) => kind === 'dispatch');
  if (warnsOnlyOn && dispatched.length && !dispatched.some(({ native }) => native === warnsOnlyOn))
    all.push({ key: `${warnsOnlyOn}-check`, native: warnsOnlyOn, kind: 'dispatch', hooks: [], warnsOn: warnsOnlyOn });
  for (const entry of all) {
    entry.contextCap = capOf(entry, all, host);
    if (entry.kind === 'direct' && Object.keys(plugin.options).length) entry.options = plugin.options;
  }
  return all;
}

/** Only a host that takes hooks directly caps each entry by itself. Elsewhere an event's entries share the cap. */
function capOf({ native, kind }: HookGroup, all: HookGroup[], { spec }: Host): number | undefined {
  const cap = spec.natives?.[native]?.contextCap;
  if (!cap || spec.direct) return cap;
  const sharing = all.filter((entry) => entry.native === native);
  const room = cap - GAP * (sharing.length - 1);
  const share = Math.floor(room / sharing.length);
  if (kind === 'fixed') return share;
  const fixed = sharing.filter((entry) => entry.kind === 'fixed');
  const lengthOf = ({ hooks }: HookGroup) =>
    hooks.reduce((sum, { action }) => sum + (action.kind === 'context' ? action.text.length + GAP : 0), 0);
  const taken = fixed.reduce((sum, entry) => sum + Math.min(share, lengthOf(entry)), 0);
  return Math.floor((room - taken) / (sharing.length - fixed.length));
}

type KindOf = (hook: HookDef) => HookGroup['kind'];

const isGate = ({ event }: HookDef) => eventInfo(event).mode === 'gate';
/** Whether a hook can refuse, approve or rewrite a tool call. */
export const isGuard = (hook: HookDef) => isGate(hook) && !hook.background && hook.action.kind !== 'context';

/**
 * The guards that could have an entry of their own, but must share the dispatcher's, as a guard there sees the same
 * tools. Side by side, one could rewrite or approve a call that the other never saw.
 */
function chainedGuards(hooks: HookDef[], host: Host, kindOf: KindOf): Set<HookDef> {
  const guards = host.spec.direct ? hooks.filter((hook) => isGuard(hook) && carriersOf(hook, host).length) : [];
  const apart = guards.filter((hook) => kindOf(hook) === 'direct' || hook.native[host.name]);
  const joinable = new Set(apart.filter((hook) => hook.action.kind !== 'native' && canShareEntry(hook, host)));
  const inDispatcher = new Set(guards.filter((hook) => kindOf(hook) === 'dispatch'));
  const reachOf = (hook: HookDef) => host.emit.matcher(hook.event, [hook]);
  const chained = new Set<HookDef>();
  // The loop also reaches the guards that it adds.
  for (const member of inDispatcher) {
    for (const other of joinable) {
      if (other === member || other.event !== member.event || !mayOverlap(reachOf(other), reachOf(member))) continue;
      inDispatcher.add(other);
      chained.add(other);
      if (joinable.has(member)) chained.add(member);
    }
  }
  return chained;
}

/** The rules that the dispatcher tries before it runs a hook. In a shared entry the host cannot try its own `if`. */
export const rulesIn = ({ own }: HookGroup, hook: HookDef, { spec }: Host): HookDef['rules'] =>
  hook.rules ?? (spec.direct && !own && hook.nativeRule ? [hook.nativeRule] : undefined);

/**
 * The hooks after a tool that must share the dispatcher's entry, as one of them may replace the output. Side by side,
 * the last to answer would undo the others, and some hosts take context only by sending the original text again.
 */
function chainedReplacers(hooks: HookDef[], host: Host, kindOf: KindOf): HookDef[] {
  const replacers = hooks.filter((hook) => hook.replacesOutput && carriersOf(hook, host).length);
  const isPlain = (hook: HookDef) =>
    isAfterTool(hook.event) && !hook.background && kindOf(hook) !== 'native' && canShareEntry(hook, host);
  if (!replacers.length) return [];
  if (!host.spec.direct) return hooks.filter(isPlain);
  // A lone script is left to the host that it was written for.
  const [first, second] = replacers;
  if (!second && first && kindOf(first) === 'direct') return [];
  return hooks.filter((hook) => isPlain(hook) && kindOf(hook) !== 'fixed');
}

/** Whether a hook's `native` fields, if it has any, keep their meaning in an entry that it shares. */
const canShareEntry = (hook: HookDef, { name, spec }: Host) =>
  Object.keys(hook.native[name] ?? {}).every(
    (key) => spec.chainFields?.includes(key) && (key !== 'if' || hook.nativeRule),
  );

/** For a script or command that one call could start twice, the earlier hooks that differ from it only by their matcher. */
export function twinsAmong(hooks: HookDef[], host: Host): Map<HookDef, HookDef[]> {
  const alike = new Map<string, HookDef[]>();
  for (const hook of hooks) {
    const { event, action, rules, contains, background, scope, onError, required, native } = hook;
    if ((action.kind !== 'script' && action.kind !== 'command') || !carriersOf(hook, host).length) continue;
    const settings = [event, rules, contains, background, scope, onError, required, native[host.name]];
    const key = JSON.stringify([actionOn(hook, host.name), settings]);
    alike.set(key, [...(alike.get(key) ?? []), hook]);
  }
  const twins = new Map<HookDef, HookDef[]>();
  for (const group of alike.values()) {
    const overlapping = group.filter((one) =>
      group.some((other) => other !== one && mayOverlap(one.matcher, other.matcher)),
    );
    for (const [index, hook] of overlapping.entries()) if (index) twins.set(hook, overlapping.slice(0, index));
  }
  return twins;
}

/** Whether we run a hook in the background. With its own field for that, the host does. */
export const isDetached = ({ background, native }: HookDef, { name, spec }: Host): boolean =>
  background && !spec.backgroundFields?.some((field) => native[name]?.[field] === true);

function kindOn(host: Host, hook: HookDef, { options }: Plugin): HookGroup['kind'] {
  const { action, contains, rules, background, scope, onError, maxStops } = hook;
  if (action.kind === 'native') return 'native';
  if (action.kind === 'handler' || contains || isDetached(hook, host) || scope === 'both') return 'dispatch';
  if ('text' in action) return action.kind === 'context' && !rules ? 'fixed' : 'dispatch';
  if (!host.spec.direct || onError === 'deny' || action.dialect || (rules && !hostRuleOf(hook, host)))
    return 'dispatch';
  // Only the dispatcher counts refusals, and checks options and reads them from files.
  const stopsSooner = maxStops !== undefined && maxStops < (host.spec.stopLimit ?? Number.POSITIVE_INFINITY);
  return stopsSooner || (Object.keys(options).length && !background) ? 'dispatch' : 'direct';
}

/**
 * A script's `if`, where the host could evaluate it in our place. It takes one rule, and tries it only on the tool that
 * the rule names, so the hook must be for no other.
 */
export function hostRuleOf({ action, matcher, rules = [], native }: HookDef, host: Host): string | undefined {
  const [rule, ...others] = rules;
  if (!rule || others.length || !host.spec.direct || 'text' in action) return undefined;
  const own = native[host.name]?.if;
  if (own) return own === rule.text ? rule.text : undefined;
  // Claude's own `if` has patterns only for commands and files: `Agent(Explore)` never matches there.
  if (rule.kind === 'field') return undefined;
  // We find a program by its bare name, and words without their quoting. The host compares the text as it is written.
  const isPlain = rule.kind !== 'command' || rule.text.replace(/:\*\)$/, ' *)') === `Bash(${rule.pattern})`;
  return isPlain && toolOf(rule) === matcher ? rule.text : undefined;
}

/** The time that the dispatcher has for an entry. In gate mode a rewrite runs the earlier hooks again. */
export function budgetOf({ hooks, rechecks = [], prefixesEnv }: HookGroup, host: Host): number {
  // A hook of both scopes may wait for the other copy before it runs.
  const timeOf = ({ timeoutMs, scope, action }: HookDef) =>
    timeoutMs * (scope === 'both' ? 2 : 1) + (action.kind === 'handler' ? RECOVERY_MS : 0);
  if (prefixesEnv) return PREFIX_MS;
  const times = hooks.filter((hook) => !isDetached(hook, host)).map(timeOf);
  const again = hooks.some(isGate) ? [...rechecks.map(timeOf), ...times.slice(0, -1)] : [];
  // Scripts that run ahead of a rewrite run once more. They do so side by side, so the longest counts.
  const scripts = hooks.filter((hook) => isGuard(hook) && isProgram(hook.action)).map(timeOf);
  const ahead = scripts.length > 1 && hooks.some(canRewrite) ? [Math.max(...scripts)] : [];
  const oneCall = [...times, ...again, ...ahead].reduce((sum, ms) => sum + ms, START_MS);
  const splits = !host.spec.direct && times.length > 0 && hooks.some(({ event }) => isToolEvent(event));
  return Math.min(MAX_BUDGET_MS, Math.max(oneCall, splits ? SPLIT_CALL_MS : 0));
}
