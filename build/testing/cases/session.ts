import { sampleInput } from '../../api/sample-input.ts';
import { type EventName, isStopEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { type CaseStep, step } from './types.ts';

/** The steps with all that a real session adds: its start and end, and each turn's prompt and stop. */
export function wholeSession(written: CaseStep[], stopsEndTurns = false): CaseStep[] {
  const steps: CaseStep[] = [];
  const lastStep = () => steps.findLast(({ kind }) => kind !== 'event');
  const last = () => lastStep()?.kind ?? 'end';
  const turnIsOver = () => last() === 'stop' && (stopsEndTurns || !expectsRefusal(lastStep()));
  const begin = () => last() === 'end' && steps.push(step('start', 'startup'));
  // Most hosts deliver nothing of a start until its first prompt.
  const finishTurn = () => {
    if (last() === 'start') steps.push(step('prompt', 'go'));
    if (last() === 'prompt' || last() === 'tool') steps.push(step('stop'));
  };
  const end = () => {
    finishTurn();
    if (last() !== 'end') steps.push(step('end'));
  };

  for (const next of written) {
    const { kind, value } = next;
    const launches = kind === 'start' && (value === 'startup' || value === 'resume');
    if (!launches || (value === 'resume' && !steps.length)) begin();
    if (launches) end();
    else if (kind === 'start' || kind === 'end' || (kind === 'prompt' && last() !== 'start')) finishTurn();
    else if ((kind === 'tool' && turnIsOver()) || (/tool|stop/.test(kind) && last() === 'start'))
      steps.push(step('prompt', 'go'));
    steps.push(kind === 'tool' && last() === 'stop' ? { ...next, sameTurn: true } : next);
  }
  if (!written.length) begin();
  end();
  return steps;
}

/** Whether the case says that this step does not go ahead. */
export const expectsRefusal = (each?: CaseStep): boolean => Boolean(each?.expect?.denied || each?.expect?.asked);

export type StepEvent = [EventName, JsonObject];

/** The Claude events that a step brings if nothing refuses it, in order, each with its own fields. */
export function eventsOf({ kind, value, input, output = '', fails }: CaseStep): StepEvent[] {
  if (kind === 'event') return [withSample(value as EventName, input)];
  if (kind === 'prompt') return [withSample('UserPromptSubmit', { prompt: value })];
  if (kind === 'stop') return [withSample('Stop', value ? { last_assistant_message: value } : {})];
  if (kind === 'end') return [withSample('SessionEnd')];
  if (kind === 'start') {
    const start = withSample('SessionStart', { source: value });
    if (value === 'compact') return [withSample('PreCompact'), start, withSample('PostCompact')];
    return value === 'clear' ? [withSample('SessionEnd', { reason: value }), start] : [start];
  }
  const call = { tool_name: value, tool_input: input };
  const agent = input.subagent_type ? { agent_type: input.subagent_type } : {};
  return [
    withSample('PreToolUse', call),
    withSample('PermissionRequest', call),
    withSample('Notification'),
    ...(value === 'Agent' ? [withSample('SubagentStart', agent), withSample('SubagentStop', agent)] : []),
    withSample(fails ? 'PostToolUseFailure' : 'PostToolUse', { ...call, output }),
    withSample('PostToolBatch', { tool_calls: [{ ...call, tool_response: output }] }),
  ];
}

/** Fills in what is not given. The host adds the session, the folder and a tool's response; the dispatcher, `shell`. */
function withSample(event: EventName, given: JsonObject = {}): StepEvent {
  const { session_id, cwd, hook_event_name, tool_response, shell, ...sample } = sampleInput(event, {
    session_id: '',
    cwd: '/',
    ...given,
  });
  if (event === 'PostToolUseFailure') delete sample.error;
  const lastWords = isStopEvent(event) ? { last_assistant_message: 'done' } : {};
  return [event, { ...lastWords, ...sample, ...given }];
}
