import { carriersOf } from '../adapter/support.ts';
import type { Host } from '../adapter/types.ts';
import { eventInfo, isToolEvent } from '../model/events.ts';
import { RECOVERY_MS } from '../model/launch.ts';
import { mayOverlap } from '../model/matcher.ts';
import type { Copy, HookDef, Plugin } from '../model/plugin.ts';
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
}

// The blank line between two texts.
const GAP = 2;
// Node's start counts against the budget, and the host's timeout must leave room for the reply.
const START_MS = 1000;
export const REPLY_MS = 2000;
// A patch runs each hook once for each file, and on Claude every one of those calls has its own timeout.
const SPLIT_CALL_MS = 10 * 60_000;
const MAX_BUDGET_MS = 7 * 24 * 60 * 60_000;

/** Groups the hooks that this copy of the plugin runs on a host. Those of one event share a process where they can. */
export function entriesFor(plugin: Plugin, host: Host, copy: Copy): HookGroup[] {
  const entries = new Map<string, HookGroup>();
  const wired = plugin.hooks.filter(({ scope }) => scope === copy || scope === 'both');
  const chained = chainedGuards(wired, host);
  const routeKeys = new Set<string>();
  for (const hook of wired) {
    for (const { native, deferred, route } of carriersOf(hook, host)) {
      const kind = deferred || chained.has(hook) ? 'dispatch' : kindOf(hook, host);
      if (route && (kind !== 'dispatch' || hook.action.kind === 'context')) continue;
      const separate = host.spec.natives?.[native]?.separate && !hook.background;
      const hasFields = hook.native[host.name] && !chained.has(hook);
      const alone = !deferred && (hasFields || separate || (host.spec.direct && kind !== 'dispatch'));
      const key = alone
        ? `${native}.${hook.id}`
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
  for (const entry of all) entry.contextCap = capOf(entry, all, host);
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

const isGate = ({ event }: HookDef) => eventInfo(event).mode === 'gate';
/** Whether a hook can refuse, approve or rewrite a tool call. */
export const isGuard = (hook: HookDef) => isGate(hook) && !hook.background && hook.action.kind !== 'context';

/**
 * The guards that could have an entry of their own, but must share the dispatcher's, as a guard there sees the same
 * tools. Side by side, one could rewrite or approve a call that the other never saw.
 */
function chainedGuards(hooks: HookDef[], host: Host): Set<HookDef> {
  const { direct, chainFields = [] } = host.spec;
  const keepsMeaning = (hook: HookDef) =>
    Object.keys(hook.native[host.name] ?? {}).every(
      (key) => chainFields.includes(key) && (key !== 'if' || hook.nativeRule),
    );
  const guards = direct ? hooks.filter((hook) => isGuard(hook) && carriersOf(hook, host).length) : [];
  const apart = guards.filter((hook) => kindOf(hook, host) === 'direct' || hook.native[host.name]);
  const joinable = new Set(apart.filter((hook) => hook.action.kind !== 'native' && keepsMeaning(hook)));
  const inDispatcher = new Set(guards.filter((hook) => kindOf(hook, host) === 'dispatch'));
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

function kindOf(hook: HookDef, host: Host): HookGroup['kind'] {
  const { action, contains, rules, background, scope, onError } = hook;
  if (action.kind === 'native') return 'native';
  if (action.kind === 'handler' || contains || background || scope === 'both') return 'dispatch';
  if (action.kind === 'deny' || action.kind === 'ask' || (rules && !hostRuleOf(hook, host))) return 'dispatch';
  if (action.kind === 'context') return 'fixed';
  return host.spec.direct && onError !== 'deny' ? 'direct' : 'dispatch';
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
export function budgetOf({ hooks, rechecks = [] }: HookGroup, { spec }: Host): number {
  // A hook of both scopes may wait for the other copy before it runs.
  const timeOf = ({ timeoutMs, scope, action }: HookDef) =>
    timeoutMs * (scope === 'both' ? 2 : 1) + (action.kind === 'handler' ? RECOVERY_MS : 0);
  const times = hooks.filter((hook) => !hook.background).map(timeOf);
  const again = hooks.some(isGate) ? [...rechecks.map(timeOf), ...times.slice(0, -1)] : [];
  const oneCall = [...times, ...again].reduce((sum, ms) => sum + ms, START_MS);
  const splits = !spec.direct && times.length > 0 && hooks.some(({ event }) => isToolEvent(event));
  return Math.min(MAX_BUDGET_MS, Math.max(oneCall, splits ? SPLIT_CALL_MS : 0));
}
