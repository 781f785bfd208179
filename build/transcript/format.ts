// Every host keeps a session as lines of JSON. Its `transcript.ts` turns one such line into these records.
import type { JsonObject } from '../model/hook.ts';
import { asObject, asText } from '../model/json.ts';
import { STOP_FEEDBACK } from '../model/protocol.ts';
import type { TranscriptSource } from '../model/transcript.ts';
import type { Line } from '../util/json-lines.ts';

/** Under Claude's keys, where `input_tokens` leaves out what was read from the cache or written to it. */
export interface Usage {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  output_tokens: number;
}

/** A call as the host's PreToolUse payload has it. `payload` holds any more keys that its decoding needs. */
export interface CallRecord {
  type: 'call';
  id: string;
  tool: string;
  args: unknown;
  payload?: JsonObject;
}

/** A host may write a record more than once. Those of one type with the same `id` count as one. */
export type SessionRecord = { timestamp?: string } & (
  | { type: 'prompt' | 'answer' | 'stop-feedback'; id?: string; text: string }
  | CallRecord
  | { type: 'result'; id: string; output: string; failed: boolean }
  /** For one reply of the model. It may stand before or after that reply's answer and calls. */
  | { type: 'usage'; id?: string; model?: string; usage: Usage }
);

/** What a host's `transcript.ts` exports as `format`. */
export interface TranscriptFormat {
  /** Oldest first. Most lines have none. `next` is the line after it, if there is one yet. */
  recordsOf(line: JsonObject, next?: JsonObject): SessionRecord[];
  /** For a host that writes its transcript late: whether the file has yet to catch up with the hook's event. */
  isBehind?(file: string, raw: TranscriptSource['raw']): boolean;
}

/** The records of a host's lines. Both are newest first. */
export function* recordsFromEnd(lines: Iterable<Line>, format: TranscriptFormat): Generator<SessionRecord> {
  let next: JsonObject | undefined;
  for (const { value } of lines) {
    for (const record of format.recordsOf(value, next).reverse())
      yield { ...record, timestamp: asText(value.timestamp) };
    next = value;
  }
}

export const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.map(asObject) : []);

/** The text of a message, whose content is a string or a list of blocks. */
export function textOf(content: unknown): string {
  const blocks = objectsIn(content).flatMap(({ text }) => asText(text) ?? []);
  return asText(content) ?? blocks.join('\n');
}

/** No record for an empty text, which hosts write beside a reply that only calls tools. */
export const textRecord = (type: 'prompt' | 'answer' | 'stop-feedback', text: string, id?: string): SessionRecord[] =>
  text.trim() ? [{ type, id, text }] : [];

/** For a host that sends the reason of a refused stop back as a prompt, which hookwright then marks. */
export const promptOrFeedback = (text: string): SessionRecord[] =>
  text.startsWith(STOP_FEEDBACK)
    ? textRecord('stop-feedback', text.replaceAll(STOP_FEEDBACK, ''))
    : textRecord('prompt', text);

/** From a host's counts, in which `input` takes in the cached tokens. */
export function usageOf(counts: Record<'input' | 'output' | 'cacheRead' | 'cacheWrite', unknown>): Usage {
  const count = (key: keyof typeof counts) => Number(counts[key]) || 0;
  return {
    input_tokens: Math.max(0, count('input') - count('cacheRead') - count('cacheWrite')),
    cache_creation_input_tokens: count('cacheWrite'),
    cache_read_input_tokens: count('cacheRead'),
    output_tokens: count('output'),
  };
}
