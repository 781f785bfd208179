import { isDeepStrictEqual } from 'node:util';
import { mergeEffects } from '../../adapter/harness/replay/effects.ts';
import { carriersOf, supportOf } from '../../adapter/support.ts';
import type { Host } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { HookDef } from '../../model/plugin.ts';
import type { AnyInput, HookRow } from '../../model/protocol.ts';
import { activeHooks, inputFor } from '../../runtime/index.ts';
import { isMatchedBy } from '../cases/rule-samples.ts';
import { FLAGS, type Flag } from '../cases/schema.ts';
import { eventsOf } from '../cases/session.ts';
import type { CaseStep, Expect } from '../cases/types.ts';
import type { CaseSession, Failure, Observation, Played, Recording, TestTarget } from '../types.ts';
import { observe } from './observe.ts';
import { breach, quote } from './text-rule.ts';

export interface CaseVerdict {
  failures: Failure[];
  skips: string[];
  /** How many expectations, and steps with none, could be judged. */
  judged: number;
  /** Whether a whole step was skipped. */
  incomplete?: boolean;
  /** By step. Absent for one that did not happen. */
  observations: (Observation | undefined)[];
}

/** Judges each step by its `expect`, and by the rule that hooks neither crash nor answer in vain. */
export function judgeSteps({ steps, env }: CaseSession, recording: Recording, target: TestTarget): CaseVerdict {
  // A sample event is sent with the other hooks turned off, and those are not to blame for it.
  const active = activeHooks(target.plugin.meta.name, target.plugin.hooks, env.HOOKWRIGHT_DISABLE);
  const failures = recording.problems.map((problem): Failure => ({ text: `${target.host.title}: ${problem}` }));
  const verdict: CaseVerdict = { failures, skips: [], judged: 0, observations: [] };
  const crashed = recording.steps.some(({ runs }) => runs.some(({ error }) => error));
  const warned = new Set<string>();
  let missed: string | undefined;
  let lastStopSkipped = false;
  for (const [index, step] of steps.entries()) {
    const played = recording.steps[index] as Played;
    const label = labelOf(step);
    const found: Failure[] = [];
    const unmet: Failure[] = [];
    const skipped = played.skipped ?? (step.number ? absence(step, target) : undefined);
    if (skipped) verdict.skips.push(`${label}: ${skipped}`);
    verdict.incomplete ||= skipped !== undefined;
    if (played.effects) {
      // What a start has to say may come with the prompt that follows it.
      const { model, user } = promptAfter(index, steps, recording)?.effects ?? {};
      const seen = observe(step, { ...played, effects: mergeEffects(played.effects, { model, user }) }, target.host);
      const expect = skipped ? {} : (step.expect ?? {});
      verdict.observations[index] = seen.observation;
      for (const { hook, error } of step.expect?.error === undefined ? played.runs : [])
        if (error) found.push({ hook: hook.id, event: hook.event, text: `The hook ${hook.id} failed: ${error}` });
      for (const text of seen.warnings.filter((each) => !crashed && !warned.has(each))) {
        warned.add(text);
        found.push({ text: `The user was warned: ${quote(text)}` });
      }
      found.push(...seen.faults);
      if (step.number && !skipped && !step.expect) verdict.judged++;
      for (const key of Object.keys(expect) as (keyof Expect)[]) {
        if (seen.hidden[key]) verdict.skips.push(`${label}, ${key}: ${seen.hidden[key]}`);
        else {
          const broken = compare(key, step, seen.observation, played);
          if (!broken.length) verdict.judged++;
          unmet.push(...broken);
        }
      }
    } else if (step.expect && !skipped) {
      // Without the hook that would refuse a stop, the turn does not go on.
      if (lastStopSkipped) verdict.skips.push(`${label}: the turn ended at the stop that was skipped`);
      else unmet.push({ text: 'The turn was over before this step.' });
    }

    if (missed) verdict.skips.push(...unmet.map(({ text }) => `${label}: ${text} That may be for lack of ${missed}.`));
    else found.push(...unmet);
    if (played.missed) missed ??= label;
    if (played.effects && step.kind !== 'event') lastStopSkipped = step.kind === 'stop' && skipped !== undefined;

    const more = found.length ? hints(step, played, active, target.host) : [];
    found.push(...more.filter((hint) => !found.some(({ text }) => text === hint)).map((text) => ({ text })));
    const suspects =
      !found.length || found.some(({ hook }) => hook) ? [] : hooksInvolved(step, played, active, target.host);
    failures.push(...found.map((failure) => ({ ...step.at, ...failure, text: `${label}: ${failure.text}`, suspects })));
  }
  return verdict;
}

/** The hooks that ran on this step, or should have. */
function hooksInvolved(step: CaseStep, { runs }: Played, active: HookDef[], host: Host) {
  const due = dueOn(step, active).filter((hook) => carriersOf(hook, host).length);
  return [...new Set([...runs.map(({ hook }) => hook), ...due])].map(({ id, event }) => ({ hook: id, event }));
}

/** For a start, the first prompt that follows it. */
function promptAfter(index: number, steps: CaseStep[], recording: Pick<Recording, 'steps'>): Played | undefined {
  if (steps[index]?.kind !== 'start') return undefined;
  return recording.steps[steps.findIndex(({ kind }, at) => at > index && kind === 'prompt')];
}

export function labelOf({ kind, value, number }: CaseStep): string {
  const what = kind === 'tool' || kind === 'event' ? value : kind === 'start' ? `start ${value}` : kind;
  return number ? `step ${number} (${what})` : what;
}

/** The hooks that the source means to run on this step. */
export function dueOn(step: CaseStep, hooks: HookDef[]): HookDef[] {
  // These come only when the user is asked.
  const events = eventsOf(step).filter(([event]) => step.kind !== 'tool' || event !== 'Notification');
  return hooks.filter((hook) =>
    events.some(
      ([event, input]) =>
        event === hook.event && inputFor(hook as HookRow, { input: input as AnyInput }) && mayMatch(hook, input),
    ),
  );
}

/** Whether such a rule matches depends on the case's files, which are gone by now. */
const hasPathRule = ({ rules = [] }: HookDef): boolean => rules.some(({ kind }) => kind === 'path');
const mayMatch = (hook: HookDef, input: JsonObject): boolean =>
  !hook.rules || hasPathRule(hook) || isMatchedBy(hook.rules, input);

/** Why the step means nothing on this host: a hook that it names, or each one that it is for, is not there. */
export function absence(step: CaseStep, { plugin, host }: TestTarget): string | undefined {
  const isAbsent = (hook: HookDef) => !carriersOf(hook, host).length;
  const firstIfAllAbsent = (hooks: HookDef[]) => (hooks.every(isAbsent) ? hooks[0] : undefined);
  // A host with no event for a failure reports a failed command as one that ran, so a hook on both events still gets it.
  const looksFine = step.value === 'Bash' && !host.spec.events.PostToolUseFailure;
  const dueAnyway = looksFine ? dueOn({ ...step, fails: false }, plugin.hooks) : [];
  const due = dueOn(step, plugin.hooks).map((each) =>
    each.event === 'PostToolUseFailure'
      ? (dueAnyway.find(({ id, event }) => id === each.id && event === 'PostToolUse') ?? each)
      : each,
  );
  // A hook on several events may lack another than this step's.
  const named = [step.expect?.fired ?? []].flat().map((id) => {
    const here = due.filter((each) => each.id === id);
    return here.length ? here : plugin.hooks.filter((each) => each.id === id);
  });
  const hook = [...named, due].map(firstIfAllAbsent).find(Boolean);
  return hook && `${hook.id} is not on this host: ${supportOf(hook, host).reasons[0]}`;
}

function compare(key: keyof Expect, { expect = {}, input }: CaseStep, seen: Observation, played: Played): Failure[] {
  const { runs, effects, variables = {} } = played;
  const ran = (id: string) => runs.some(({ hook }) => hook.id === id);
  if (key === 'fired' || key === 'silent') {
    const wrong = [expect[key] ?? []].flat().filter((id) => ran(id) !== (key === 'fired'));
    return wrong.map((hook) => ({ hook, text: `The hook ${hook} ${key === 'fired' ? 'did not fire' : 'fired'}.` }));
  }
  if (key === 'input') {
    const actual = seen.input ?? input;
    const wrong = Object.entries(expect.input ?? {}).filter(([name, value]) => !isDeepStrictEqual(actual[name], value));
    return wrong.map(([name, value]) => ({
      text: `input.${name} should be ${JSON.stringify(value)}, but was ${JSON.stringify(actual[name])}.`,
    }));
  }
  if (key === 'env') {
    const wrong = Object.entries(expect.env ?? {}).filter(([name, value]) => variables[name] !== String(value));
    return wrong.map(([name, value]) => ({
      text: `$${name} should be ${quote(String(value))}, but was ${name in variables ? quote(String(variables[name])) : 'not set'}.`,
    }));
  }
  const flag = FLAGS.find((each) => each === key);
  if (flag) {
    const why = seen.reason ? ` The reason: ${quote(seen.reason)}` : '';
    return expect[flag] === seen[flag]
      ? []
      : [{ text: `It should ${expect[flag] ? '' : 'not '}have been ${flag}.${why}` }];
  }
  const name = key as Exclude<typeof key, Flag>;
  const broken = breach(expect[name] ?? true, name === 'output' ? (effects?.output ?? '') : seen[name]);
  return broken ? [{ text: `The ${name} ${broken}.` }] : [];
}

function hints(step: CaseStep, { runs, clues }: Played, active: HookDef[], host: Host): string[] {
  const quiet = dueOn(step, active).filter((hook) => !runs.some((run) => run.hook.event === hook.event));
  const likely = quiet.filter(
    ({ event }) => event === eventsOf(step).find(([name]) => name !== 'SessionEnd' || step.kind === 'end')?.[0],
  );
  const why = (hook: HookDef) =>
    carriersOf(hook, host).length
      ? 'did not fire'
      : `is not on ${host.title}; name it in \`fired\`, or \`skip\` the case there`;
  return [...likely.map((hook) => `The hook ${hook.id} ${why(hook)}.`), ...clues];
}

/** With nothing on PATH, work must go on unless a hook is `required`, and the user must hear why a hook did not run. */
export function judgeDegraded({ steps }: CaseSession, recording: Recording, { plugin, host }: TestTarget): CaseVerdict {
  const failures = steps.flatMap((step, index): Failure[] => {
    const played = recording.steps[index] as Played;
    const { effects, runs } = played;
    if (!effects) return [];
    const isRequired = dueOn(step, plugin.hooks).some((hook) => hook.required && carriersOf(hook, host).length);
    if (isRequired && effects.refused) return [];
    if (observe(step, { ...played, effects }, host).unexplained)
      return [
        {
          text: `${labelOf(step)}: ${host.title} refused it. A broken install must not block. ${played.clues.join(' ')}`,
        },
      ];
    const told = [effects, promptAfter(index, steps, recording)?.effects].some((each) => each?.user.length);
    const unheard = dueOn(step, plugin.hooks).find(
      (hook) =>
        ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop'].includes(hook.event) &&
        ['handler', 'script', 'deny', 'ask'].includes(hook.action.kind) &&
        carriersOf(hook, host).length &&
        host.spec.events[hook.event]?.results.message &&
        !hook.native[host.name] &&
        !hasPathRule(hook) &&
        step.value !== 'compact' &&
        step.value !== 'clear',
    );
    return unheard && !told && !runs.some(({ hook }) => hook.action.kind !== 'context')
      ? [{ hook: unheard.id, text: `${labelOf(step)}: ${unheard.id} did not run, and the user was not told.` }]
      : [];
  });
  return { failures, skips: [], judged: steps.length, observations: [] };
}
