import { randomUUID } from 'node:crypto';
import { nativeCall, type ScriptedTurn } from './steps.ts';
import type { ApiRequest, CallRecord, Driver, ModelReply, ModelRequest, NativeCall } from './types.ts';

/** Plays the model's side of a session, and records what it is sent. */
export interface Script {
  requests: ModelRequest[];
  calls: CallRecord[];
  /** Moves on to this turn. Steps left over from the last one, as after a refused prompt, are dropped. */
  begin(turn: ScriptedTurn): void;
  /** Undefined stands for an API error. */
  reply(request: ApiRequest, body: unknown): ModelReply | undefined;
}

interface Conversation {
  from: CallRecord['from'];
  replies: ScriptedTurn['replies'];
  after: number;
  previous: string[];
  /** Hosts retry a failed request, and the retry must fail too. */
  failed?: boolean;
  answer?: NativeCall['answer'];
  last?: { call: NativeCall; record: CallRecord };
}

export function createScript(driver: Driver, project: string, onStep?: (index: number) => void): Script {
  const requests: ModelRequest[] = [];
  const calls: CallRecord[] = [];
  const waiting = new Map<string, { call: NativeCall; record: CallRecord }>();
  let main: Conversation = { from: 'main', replies: [], after: -1, previous: [] };
  let subagents: (Conversation & { prompt: string; callId: string })[] = [];
  let compacting = false;

  function begin({ action, index, replies }: ScriptedTurn): void {
    main = { from: 'main', replies: [...replies], after: index, previous: 'prompt' in action ? main.previous : [] };
    onStep?.(index);
    subagents = [];
    compacting = 'compact' in action;
  }

  function reply(request: ApiRequest, body: unknown): ModelReply | undefined {
    for (const [id, { call, record }] of waiting) {
      const result = request.results.find((each) => each.id.includes(id))?.text;
      if (result !== undefined) record.result ??= call.unwrap?.(result) ?? result;
    }
    const text = request.texts.join('\n');
    const base = { id: `call_${randomUUID().slice(0, 8)}`, tokens: 10 };
    if (request.side || compacting) {
      requests.push({ after: main.after, from: 'side', text, added: '', tools: request.tools, body });
      return { ...base, text: '<summary>Work so far.</summary>' };
    }
    // A subagent is sent its prompt, but never the result of the call that started it.
    const speaker =
      subagents.findLast(
        ({ prompt, callId }) => text.includes(prompt) && !request.results.some(({ id }) => id.includes(callId)),
      ) ?? main;
    const added = without(request.texts, speaker.previous).join('\n');
    requests.push({ after: speaker.after, from: speaker.from, text, added, tools: request.tools, body });
    speaker.previous = request.texts;
    return next(speaker, base, request.tools);
  }

  function next(
    speaker: Conversation,
    base: { id: string; tokens: number },
    offered: string[],
  ): ModelReply | undefined {
    const followUp = speaker.last?.call.followUp?.(speaker.last.record.result ?? '');
    speaker.last = undefined;
    if (followUp) return { ...base, call: followUp };
    if (speaker.failed) return undefined;
    const say = (text: string) => (speaker.answer ? { call: speaker.answer(text) } : { text });
    const queued = speaker.replies.shift();
    if (!queued) return { ...base, ...say('done') };
    const { step, index } = queued;
    const { tokens = base.tokens } = step;
    speaker.after = index;
    onStep?.(index);
    if ('say' in step) return { ...base, tokens, ...say(step.say) };
    if ('apiError' in step) {
      speaker.failed = true;
      return undefined;
    }
    const call = nativeCall(driver.toolsFor?.(offered) ?? driver.tools, step, project);
    const record = { step: index, from: speaker.from, name: call.name };
    speaker.last = { call, record };
    calls.push(record);
    waiting.set(base.id, { call, record });
    if ('tool' in step && step.tool === 'Agent') {
      const replies = (step.steps ?? []).map((own) => ({ step: own, index }));
      const { prompt } = step.input;
      subagents.push({
        from: 'subagent',
        replies,
        after: index,
        previous: [],
        prompt,
        callId: base.id,
        answer: call.answer,
      });
    }
    return { ...base, tokens, call };
  }

  return { requests, calls, begin, reply };
}

/** Counts repeats, so that a text which is sent once more shows as new. */
function without(texts: string[], previous: string[]): string[] {
  const left = new Map<string, number>();
  for (const text of previous) left.set(text, (left.get(text) ?? 0) + 1);
  return texts.filter((text) => {
    const count = left.get(text) ?? 0;
    left.set(text, count - 1);
    return count <= 0;
  });
}
