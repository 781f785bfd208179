import type { JsonObject } from '../model/hook.ts';
import type { TranscriptSource } from '../model/transcript.ts';
import { type SessionRecord, type Usage, usageOf } from './format.ts';
import { type DecodeCall, keyOf } from './transcript.ts';

// Loading node:crypto takes time, which a hook that only calls `ctx.transcript()` should not pay.
const randomUUID = () => (require('node:crypto') as typeof import('node:crypto')).randomUUID();

/** A host repeats a record soon after it first wrote it, so only the latest need be remembered. */
const REMEMBERED_KEYS = 500;

/** What the records so far mean for the later ones. It is plain JSON, so that another process can go on from it. */
export interface Conversion {
  lastUuid: string | null;
  /** The latest reply of the model. Claude gives each of a reply's blocks a line, and repeats this on each. */
  reply: { id: string; model?: string; usage: Usage };
  /** For each call that has no result yet, the ids of the calls of Claude's that it became. */
  openCalls: [id: string, claudeIds: string[]][];
  recentKeys: string[];
}

export const newConversion = (): Conversion => ({
  lastUuid: null,
  reply: newReply({ usage: usageOf({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }) }),
  openCalls: [],
  recentKeys: [],
});

/** Records, oldest first, as the lines that Claude would have written. It brings `state` up to date. */
export function claudeLines(
  records: SessionRecord[],
  state: Conversion,
  { session_id, cwd }: TranscriptSource['input'],
  decodeCall: DecodeCall,
): JsonObject[] {
  const lines: JsonObject[] = [];
  const openCalls = new Map(state.openCalls);
  const seen = new Set(state.recentKeys);
  // Some hosts give a reply's usage before it, and some after. These messages are still waiting for theirs.
  let withoutUsage: JsonObject[] = [];
  let usageIsKnown = false;

  for (const record of records) {
    const key = keyOf(record);
    if (key && seen.has(key)) continue;
    if (key) seen.add(key);

    const add = (type: string, message: JsonObject, more?: JsonObject) => {
      const uuid = randomUUID();
      const place = { uuid, timestamp: record.timestamp, cwd, sessionId: session_id };
      lines.push({ parentUuid: state.lastUuid, isSidechain: false, type, message, ...more, ...place });
      state.lastUuid = uuid;
    };
    const fromUser = (content: unknown, more?: JsonObject) => {
      add('user', { role: 'user', content }, more);
      withoutUsage = [];
      usageIsKnown = false;
    };
    const fromModel = (block: JsonObject) => {
      const message = { ...state.reply, type: 'message', role: 'assistant', content: [block] };
      add('assistant', message);
      if (!usageIsKnown) withoutUsage.push(message);
    };

    switch (record.type) {
      case 'prompt':
        fromUser(record.text);
        break;
      case 'stop-feedback':
        fromUser(`Stop hook feedback:\n${record.text}`, { isMeta: true });
        break;
      case 'answer':
        fromModel({ type: 'text', text: record.text });
        break;
      case 'call': {
        const calls = decodeCall(record);
        for (const call of calls)
          fromModel({ type: 'tool_use', id: call.tool_use_id, name: call.tool_name, input: call.tool_input });
        openCalls.set(
          record.id,
          calls.map((call) => call.tool_use_id),
        );
        break;
      }
      case 'result':
        for (const tool_use_id of openCalls.get(record.id) ?? [])
          fromUser([{ tool_use_id, type: 'tool_result', content: record.output, is_error: record.failed }]);
        openCalls.delete(record.id);
        break;
      case 'usage':
        state.reply = newReply(record);
        for (const message of withoutUsage.splice(0)) Object.assign(message, state.reply);
        usageIsKnown = true;
    }
  }
  state.openCalls = [...openCalls];
  state.recentKeys = [...seen].slice(-REMEMBERED_KEYS);
  return lines;
}

function newReply({ model, usage }: Omit<Conversion['reply'], 'id'>): Conversion['reply'] {
  return { id: `msg_${randomUUID()}`, model, usage };
}
