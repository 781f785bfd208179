import { carriersOf, supportOf } from '../adapter/support.ts';
import type { EventName } from '../model/events.ts';
import type { Copy, HookDef } from '../model/plugin.ts';
import type { ResultKey } from '../model/results.ts';
import { caseOf, readingFirst, type Trigger, triggersFor } from './cases/triggers.ts';
import type { Case } from './cases/types.ts';
import { quote } from './judge/text-rule.ts';
import type { CaseResult, Engine, TestTarget } from './types.ts';

/** One cell of the hook-by-host table. */
export interface HookStatus {
  plugin: string;
  hook: string;
  /** Set for a hook on several events, which has a cell for each. */
  event?: EventName;
  host: string;
  /** `suspect`: a case failed that it had a part in, and nothing shows which hook is at fault. */
  status: 'fired' | 'failed' | 'suspect' | 'skipped';
  reason?: string;
}

type Play = (each: Case) => Promise<CaseResult>;

const firedIn = ({ events }: CaseResult, { id, event }: HookDef) =>
  Object.hasOwn(events, id) && events[id]?.includes(event);

/** Sends a sample event to each hook that no case has made fire. Returns the results, and why some had no sample. */
export async function triggerTheRest(target: TestTarget, engine: Engine, earlier: CaseResult[], play: Play) {
  const { plugin, host } = target;
  const untried = new Map<HookDef, string>();
  const groups = new Map<string, { hook: HookDef; trigger: Trigger; copy: Copy }[]>();
  for (const hook of plugin.hooks) {
    // A hook of both scopes always gets samples, since in a case one working copy would hide a broken one.
    const fired = earlier.some((result) => firedIn(result, hook));
    if ((fired && hook.scope !== 'both') || !carriersOf(hook, host).length) continue;
    const trigger = usableTrigger(hook, target, engine);
    if (typeof trigger === 'string') untried.set(hook, trigger);
    else {
      for (const copy of hook.scope === 'both' ? (['plugin', 'project'] as const) : [hook.scope]) {
        const key = `${copy} ${trigger.permissions}`;
        groups.set(key, [...(groups.get(key) ?? []), { hook, trigger, copy }]);
      }
    }
  }

  const results = await Promise.all(
    [...groups.values()].map(async (group) => {
      const copies = group.slice(0, 1).map(({ copy }) => copy);
      const name = (ids: string[]) =>
        `sample events for ${[...new Set(ids)].join(', ')}${copies[0] === 'project' ? ' in the project' : ''}`;
      const together = await play({
        ...caseOf(
          name(group.map(({ hook }) => hook.id)),
          group.map(({ trigger }) => trigger),
        ),
        copies,
      });
      // Another hook's refusal may have stood in the way, so each gets a try on its own.
      const alone = group
        .filter(({ hook }) => !firedIn(together, hook))
        .map(async ({ hook, trigger }) => {
          const env = { HOOKWRIGHT_DISABLE: allBut(hook, target) };
          const single = plugin.hooks.length === 1;
          const result = single ? together : await play({ ...caseOf(name([hook.id]), [trigger]), copies, env });
          if (firedIn(result, hook)) return [result];
          if (result.skips.length || hook.native[host.name]) {
            untried.set(hook, result.skips[0] ?? 'its native fields decide when it runs, so it needs a case');
            return [];
          }
          const failure = {
            ...hook.at(),
            hook: hook.id,
            event: hook.event,
            text: `The hook ${hook.id} did not fire on ${hook.event}.`,
          };
          Object.assign(result, { status: 'failed', failures: [failure, ...result.failures] });
          return single ? [] : [result];
        });
      return [together, ...(await Promise.all(alone)).flat()];
    }),
  );
  return { results: results.flat(), untried };
}

/**
 * An `allow` shows only where permission is needed, and `env` only in a shell command. So each hook that gave either
 * gets its sample again, alone, in a session that shows it.
 */
export function triggerQuietAnswers(target: TestTarget, engine: Engine, earlier: CaseResult[], play: Play) {
  const { plugin, host, driver } = target;
  const cases = plugin.hooks.flatMap((hook): Case[] => {
    const gave = (key: ResultKey) =>
      host.spec.events[hook.event]?.results[key] &&
      earlier.some((result) => firedIn(result, hook) && result.answers[hook.id]?.includes(key));
    const allowed = hook.event === 'PreToolUse' && gave('allow') && !driver?.lacks?.ask;
    const trigger = allowed || gave('env') ? usableTrigger(hook, target, engine) : undefined;
    if (typeof trigger !== 'object') return [];
    const name = `sample events for ${hook.id}`;
    const sample = allowed
      ? caseOf(`${name}, asking permission`, [{ ...trigger, permissions: 'ask' }])
      : { name: `${name}, showing its variables`, steps: [{ ...trigger.step, expect: { env: {} } }] };
    return [{ ...sample, env: { HOOKWRIGHT_DISABLE: allBut(hook, target) } }];
  });
  return Promise.all(cases.map(play));
}

/** The value of HOOKWRIGHT_DISABLE that leaves only this hook. */
export const allBut = (hook: HookDef, { plugin }: TestTarget): string =>
  plugin.hooks.flatMap((other) => (other.id === hook.id ? [] : `${plugin.meta.name}/${other.id}`)).join(',');

/** The first trigger that the engine can play, or why there is none. */
function usableTrigger(hook: HookDef, target: TestTarget, engine: Engine): Trigger | string {
  if (hook.action.kind === 'native') return 'the host runs it by itself, out of our sight';
  const triggers = triggersFor(hook, target.host).map((each) => (target.driver?.needsRead ? readingFirst(each) : each));
  const obstacle = ({ step, permissions }: Trigger) =>
    (permissions === 'ask' ? target.driver?.lacks?.ask : undefined) ?? engine.obstacle(step, target);
  const [first] = triggers;
  if (!first) return `no sample event fits its ${hook.rules ? '`if`' : 'matcher'}, so it needs a case`;
  return triggers.find((trigger) => !obstacle(trigger)) ?? (obstacle(first) as string);
}

/** Whether the case has a failure that names no hook, and that this one could have caused. */
function castsDoubt(result: CaseResult, hook: HookDef): boolean {
  return result.failures.some(
    ({ hook: culprit, suspects }) =>
      !culprit &&
      (suspects?.some((each) => each.hook === hook.id && each.event === hook.event) ?? firedIn(result, hook)),
  );
}

export function hookStatuses(
  { plugin, host }: TestTarget,
  results: CaseResult[],
  why: (hook: HookDef) => string,
): HookStatus[] {
  return plugin.hooks.map((hook) => {
    const hasSeveralEvents = plugin.hooks.some((other) => other !== hook && other.id === hook.id);
    const cell = {
      plugin: plugin.meta.name,
      hook: hook.id,
      ...(hasSeveralEvents && { event: hook.event }),
      host: host.name,
    };
    const failure = results
      .flatMap(({ failures }) => failures)
      .find(({ hook: id, event = hook.event }) => id === hook.id && event === hook.event);
    if (failure) return { ...cell, status: 'failed', reason: failure.text };
    const doubt = results.find((result) => castsDoubt(result, hook));
    if (doubt) return { ...cell, status: 'suspect', reason: `it had a part in "${doubt.name}", which failed` };
    const crashed = results.find((result) => firedIn(result, hook) && Object.hasOwn(result.hiddenCrashes, hook.id));
    if (crashed)
      return {
        ...cell,
        status: 'suspect',
        reason: `it exited with 0, but printed ${quote(crashed.hiddenCrashes[hook.id] ?? '')}`,
      };
    if (results.some((result) => firedIn(result, hook))) return { ...cell, status: 'fired' };
    return {
      ...cell,
      status: 'skipped',
      reason: carriersOf(hook, host).length ? why(hook) : supportOf(hook, host).reasons[0],
    };
  });
}
