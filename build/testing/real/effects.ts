import type { PlayedSession } from '../../adapter/harness/real/types.ts';
import type { Effects } from '../../adapter/harness/replay/types.ts';
import { eventInfo } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { expectsRefusal } from '../cases/session.ts';
import type { CaseStep } from '../cases/types.ts';
import { quote } from '../judge/text-rule.ts';
import { isGivenAs } from '../judge/tool-input.ts';
import type { Hidden, Played, TestTarget } from '../types.ts';

/** What the real host did on a step, by what the model was sent. `isOwn` picks the step's part of the script. */
export function readEffects(
  step: CaseStep,
  { runs, given }: Played,
  { requests, calls, notices, hidesMessages }: PlayedSession,
  isOwn: (at: number) => boolean,
  asks: boolean,
  { replay, host }: TestTarget,
): Partial<Played> {
  const following = requests.filter(({ from, after }) => from !== 'side' && isOwn(after));
  const wentOn = following.some(({ from }) => from === 'main');
  const effects: Effects = { model: following.map(({ text }) => text), user: notices, terminal: [] };
  const hidden: Hidden = {};
  const runsGiving = (key: 'terminal' | 'input' | 'allow' | 'message') => runs.filter(({ result }) => result[key]);
  if (runsGiving('terminal').length) hidden.terminal = 'a headless session has no terminal';
  if (runsGiving('input').length && !given)
    hidden.input = 'the host told no hook what the tool was given; judge it by `after`';
  if (runsGiving('allow').length && !asks) hidden.allowed = 'nothing needs permission without `permissions: ask`';
  const aside = runsGiving('message').some(
    ({ hook }) => !/^(SessionStart|UserPromptSubmit|P\w+ToolUse\w*|Stop)$/.test(hook.event),
  );
  if (aside || (hidesMessages && runsGiving('message').length))
    hidden.message = hidesMessages ?? 'a headless session does not show it';

  if (step.kind === 'prompt') effects.refused = !wentOn;
  if (step.kind === 'stop') effects.refused = wentOn;
  if (
    step.kind === 'start' &&
    runs.some(({ hook, result }) => hook.event === 'PreCompact' && result.deny !== undefined)
  )
    effects.refused = !requests.some(({ from, after }) => from === 'side' && isOwn(after));
  if (step.kind !== 'tool') return { effects, hidden };

  const { result } = calls.findLast(({ from, step: at }) => from === 'main' && isOwn(at)) ?? {};
  effects.output = result;
  if (result === undefined) hidden.output = 'the turn ended before the model was told';
  if (result !== undefined && replay.ownRefusal?.test(result)) {
    // The hooks let the call through, which is a failure only if they were meant to refuse it.
    const why = `${host.title} itself did not make the call: ${quote(result)}`;
    return expectsRefusal(step) ? { effects, hidden, clues: [why] } : { effects, hidden, skipped: why, missed: true };
  }
  const gates = runs.filter(({ hook }) => eventInfo(hook.event).mode === 'gate');
  const reasons = gates
    .flatMap(({ result: { deny, halt, ask } }) => [deny, halt, ask])
    .filter((text) => text !== undefined);
  // The dispatcher words the refusal of a hook that crashed, or gave no reason.
  const worded = gates.length > 0 && /The hook \S+ (failed: .*HOOKWRIGHT_DISABLE=|gave no reason)/s.test(result ?? '');
  // A refusal takes the place of the tool's result. If the turn ended with it, the model was told nothing.
  const told = (reason: string) => reason.trim() && result?.includes(reason.trim().split('\n')[0] as string);
  const ranOn = runs.some(({ hook }) => hook.event.startsWith('PostToolUse'));
  effects.refused =
    !ranOn &&
    Boolean(result === undefined ? reasons.length : replay.refusal?.test(result) || worded || reasons.some(told));
  effects.asked = result === undefined ? asks : replay.declined?.test(result);
  effects.allowed = !effects.refused && !effects.asked;
  effects.halted = !wentOn;
  // A subagent's stop was refused if its model got the reason.
  if (
    runs.some(
      ({ hook, result: { deny } }) => hook.event === 'SubagentStop' && deny && effects.model.join().includes(deny),
    )
  )
    effects.refused = true;
  const took = given ? (input: JsonObject) => agrees(asObject(given), input) : undefined;
  return { effects, hidden, took, clues: result === undefined ? [] : [`The model was told ${quote(result)}.`] };
}

/** A host adds keys of its own, and drops those that its tool lacks. */
function agrees(given: JsonObject, wanted: JsonObject): boolean {
  const shared = Object.keys(wanted).filter((key) => key in given);
  return shared.length > 0 && shared.every((key) => isGivenAs(given[key], wanted[key]));
}
