import { eventInfo, isToolEvent } from '../model/events.ts';
import { matcherNames, matches } from '../model/matcher.ts';
import type { HookDef } from '../model/plugin.ts';
import type { Delivery } from '../model/protocol.ts';
import { RESULT_KEYS, type ResultKey } from '../model/results.ts';
import { memoize } from '../util/memoize.ts';
import { mayMatchMcp } from './define/matchers.ts';
import type { Carrier, Difference, EventSupport, Host } from './types.ts';

export interface Support {
  level: 'native' | 'emulated' | 'degraded' | 'skipped' | 'unsupported';
  reasons: string[];
  /** What the hook asks for that will never happen here. The build warns of it. */
  gap?: string;
}

/** How well a hook's event and matcher carry over to a host. */
export const supportOf = (hook: HookDef, host: Host): Support => supportOn(host)(hook);

// Each step of a build asks again for each hook.
const supportOn = memoize((host: Host) => memoize((hook: HookDef) => findSupport(hook, host), new WeakMap()));

function findSupport(hook: HookDef, host: Host): Support {
  const skipped = hook.skip[host.name];
  if (skipped !== undefined) return { level: 'skipped', reasons: [skipped] };
  const unsupported = (gap: string): Support => ({ level: 'unsupported', reasons: [gap], gap });
  const event = host.spec.events[hook.event];
  if (!event) return unsupported(`${host.title} has no ${hook.event} event`);
  if (hook.action.kind === 'native' && !hook.native[host.name])
    return unsupported(`it has no native.${host.name} fields`);
  if (hook.action.kind === 'native' && host.emit.launcher)
    return unsupported(`${host.title} has no hook manifest to put its fields in`);
  if ('text' in hook.action && !event.results[hook.action.kind])
    return unsupported(`${host.title} drops ${hook.action.kind} on ${hook.event}`);

  const { had, lacked, differences } = matcherSupport(hook, host, event);
  const gap = lacked.length ? `${host.title} has no ${hook.event} for ${lacked.join(', ')}` : undefined;
  if (gap && !had) return unsupported(gap);
  const { difference } = event;
  if (difference && (!difference.tool || matches(hook.matcher, difference.tool))) differences.unshift(difference);
  const reasons = [...new Set(differences.map(({ why }) => why))];
  // A list such as Write|Edit|MultiEdit loses nothing on a host that has no MultiEdit.
  if (gap && !isToolEvent(hook.event)) return { level: 'degraded', reasons: [gap, ...reasons], gap };
  const degraded = differences.some(({ level }) => level === 'degraded');
  return { level: degraded ? 'degraded' : differences.length ? 'emulated' : 'native', reasons };
}

/** The host's events that this hook must be wired to. None, where it does not run. */
export function carriersOf(hook: HookDef, host: Host): Carrier[] {
  const { level } = supportOf(hook, host);
  if (level === 'skipped' || level === 'unsupported') return [];
  const carriers = host.spec.events[hook.event]?.carriers ?? [];
  return carriers
    .filter(({ only }) => !only || only.some((value) => matches(hook.matcher, value)))
    .filter(({ onlyMcp }) => !onlyMcp || mayMatchMcp(hook.matcher));
}

export function deliveryOf({ results }: EventSupport): Delivery {
  return Object.fromEntries(Object.entries(results).map(([key, how]) => [key, (how !== true && how.as) || key]));
}

/** Why the host cannot give a result or input key its full meaning, if it cannot. */
export function whyNot(key: string, hook: HookDef, host: Host): string | undefined {
  const event = host.spec.events[hook.event];
  if (!event) return `it has no ${hook.event} event`;
  if (!(RESULT_KEYS as readonly string[]).includes(key)) {
    return [...(host.spec.lacks ?? []), ...(event.lacks ?? [])].includes(key) ? 'its payload lacks it' : undefined;
  }
  const how = event.results[key as ResultKey];
  if (!how) return `it drops it on ${hook.event}`;
  return how !== true && how.level === 'degraded' ? how.why : undefined;
}

function matcherSupport({ event: name, matcher }: HookDef, { spec }: Host, { values }: EventSupport) {
  const differences: Difference[] = [];
  const lacked: string[] = [];
  let had = false;
  if (isToolEvent(name)) {
    for (const tool of (matcher && matcherNames(matcher)) || []) {
      if (!spec.tools || tool.startsWith('mcp__') || spec.tools.some((own) => matches(tool, own))) had = true;
      else lacked.push(tool);
    }
    return { had, lacked, differences };
  }
  const known = new Set([...(eventInfo(name).values ?? []), ...Object.keys(values ?? {})]);
  for (const value of values ? [...known].filter((each) => matches(matcher, each)) : []) {
    const how = values?.[value];
    if (!how || (how !== true && how.as && !matches(matcher, how.as))) {
      // With no matcher, a hook asks for whatever the host has.
      if (matcher !== undefined) lacked.push(value);
      continue;
    }
    had = true;
    if (how !== true) differences.push(how);
  }
  return { had, lacked, differences };
}
