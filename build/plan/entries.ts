import { carriersOf } from '../hosts/support.ts';
import type { Host } from '../hosts/types.ts';
import { eventInfo } from '../model/events.ts';
import type { Copy, HookDef, Plugin } from '../model/plugin.ts';

/** The hooks behind one manifest entry. */
export interface Entry {
  key: string;
  native: string;
  /** dispatch: Node runs them. fixed: the launcher prints a file. direct: the launcher or the host starts it. */
  kind: 'dispatch' | 'fixed' | 'direct' | 'native';
  hooks: HookDef[];
  relay?: 'arm' | 'fire';
  /** Set when the hook has this entry to itself. */
  own?: HookDef;
  /** Guards that the host starts itself. If this entry rewrites a call, it runs them again on the result. */
  rechecks?: HookDef[];
  /** The most context that the host takes from this entry. */
  contextCap?: number;
}

// The blank line between two texts.
const GAP = 2;
// Node's start counts against the budget, and the host's timeout must leave room for the reply.
const START_MS = 1000;
export const REPLY_MS = 2000;
const MAX_BUDGET_MS = 7 * 24 * 60 * 60_000;

/** Groups the hooks that this copy of the plugin runs on a host. Those of one event share a process where they can. */
export function entriesFor(plugin: Plugin, host: Host, copy: Copy): Entry[] {
  const entries = new Map<string, Entry>();
  for (const hook of plugin.hooks) {
    if (hook.scope !== copy && hook.scope !== 'both') continue;
    for (const { native, relay } of carriersOf(hook, host)) {
      const kind = relay ? 'dispatch' : kindOf(hook, host);
      const separate = host.spec.natives?.[native]?.separate && !hook.background;
      const alone = !relay && (hook.native[host.name] || separate || (host.spec.direct && kind !== 'dispatch'));
      const key = alone
        ? `${native}.${hook.id}`
        : relay
          ? `${native}-compact`
          : kind === 'fixed'
            ? `${native}-context`
            : native;
      if (!entries.has(key)) entries.set(key, { key, native, kind, hooks: [], relay, own: alone ? hook : undefined });
      const { hooks } = entries.get(key) as Entry;
      if (relay !== 'arm' && hooks.at(-1) !== hook) hooks.push(hook);
    }
  }
  const all = [...entries.values()];
  const direct = all.filter(({ kind, own }) => kind === 'direct' && own && isGate(own) && !own.native[host.name]);
  for (const entry of all.filter(({ kind, hooks }) => kind === 'dispatch' && hooks.some(mayRewrite))) {
    entry.rechecks = direct.filter(({ native }) => native === entry.native).flatMap(({ hooks }) => hooks);
  }
  for (const entry of all) entry.contextCap = capOf(entry, all, host);
  return all;
}

/** Only a host that takes hooks directly caps each entry by itself. Elsewhere an event's entries share the cap. */
function capOf({ native, kind }: Entry, all: Entry[], { spec }: Host): number | undefined {
  const cap = spec.natives?.[native]?.contextCap;
  if (!cap || spec.direct) return cap;
  const sharing = all.filter((entry) => entry.native === native);
  const room = cap - GAP * (sharing.length - 1);
  const share = Math.floor(room / sharing.length);
  if (kind === 'fixed') return share;
  const fixed = sharing.filter((entry) => entry.kind === 'fixed');
  const lengthOf = ({ hooks }: Entry) =>
    hooks.reduce((sum, { action }) => sum + (action.kind === 'context' ? action.text.length + GAP : 0), 0);
  const taken = fixed.reduce((sum, entry) => sum + Math.min(share, lengthOf(entry)), 0);
  return Math.floor((room - taken) / (sharing.length - fixed.length));
}

const isGate = ({ event }: HookDef) => eventInfo(event).mode === 'gate';
const mayRewrite = (hook: HookDef) => isGate(hook) && !hook.background && hook.action.kind !== 'context';

function kindOf({ action, contains, background, scope, onError }: HookDef, { spec }: Host): Entry['kind'] {
  if (action.kind === 'native') return 'native';
  if (action.kind === 'handler' || contains || background || scope === 'both') return 'dispatch';
  if (action.kind === 'context') return 'fixed';
  return spec.direct && onError !== 'deny' ? 'direct' : 'dispatch';
}

/** The time that the dispatcher has for an entry. In gate mode a rewrite runs the earlier hooks again. */
export function budgetOf({ hooks, rechecks = [] }: Entry): number {
  const times = hooks.filter((hook) => !hook.background).map((hook) => hook.timeoutMs);
  const again = hooks.some(isGate) ? [...rechecks.map((hook) => hook.timeoutMs), ...times.slice(0, -1)] : [];
  return Math.min(
    MAX_BUDGET_MS,
    [...times, ...again].reduce((sum, ms) => sum + ms, START_MS),
  );
}
