import type { ToolCall } from '../model/tools.ts';
import type { Transcript, TranscriptCall, TranscriptEntry } from '../model/transcript.ts';
import type { CallRecord, SessionRecord } from './format.ts';

/** One call of a host's tool as Claude's calls. A patch gives one for each file. */
export type DecodeCall = (call: CallRecord) => (ToolCall & { tool_use_id: string })[];

/** A transcript of the entries that `newestFirst` gives. Each use calls it again. */
export function transcriptOf(newestFirst: () => Iterable<TranscriptEntry>): Transcript {
  return {
    newestFirst,
    [Symbol.iterator]: () => [...newestFirst()].reverse().values(),
    lastAnswer() {
      for (const entry of newestFirst()) {
        if (entry.type === 'answer') return entry.text;
        if (entry.type === 'prompt') break;
      }
      return undefined;
    },
    lastTurn() {
      const entries: TranscriptEntry[] = [];
      for (const entry of newestFirst()) {
        entries.push(entry);
        if (entry.type === 'prompt') break;
      }
      const prompt = entries.find((entry) => entry.type === 'prompt')?.text;
      const answer = entries.find((entry) => entry.type === 'answer')?.text;
      entries.reverse();
      return { prompt, answer, calls: entries.filter((entry) => entry.type === 'tool'), entries };
    },
  };
}

/** Joins each call to its result, and drops repeats. The records and the entries are both newest first. */
export function* entriesOf(records: Iterable<SessionRecord>, decodeCall: DecodeCall): Generator<TranscriptEntry> {
  const results = new Map<string, TranscriptCall['result']>();
  const seen = new Set<string>();
  for (const record of records) {
    const { timestamp } = record;
    if (record.type === 'result') {
      results.set(record.id, { output: record.output, failed: record.failed });
      continue;
    }
    const key = keyOf(record);
    if (key && seen.has(key)) continue;
    if (key) seen.add(key);
    if (record.type === 'call') {
      const result = results.get(record.id);
      results.delete(record.id);
      for (const call of decodeCall(record).reverse()) yield { type: 'tool', ...call, result, timestamp };
    } else if (record.type === 'prompt' || record.type === 'answer') {
      yield { type: record.type, text: record.text, timestamp };
    }
  }
}

/** What the copies of one record have in common. Undefined for a record that is written only once. */
export const keyOf = ({ type, id }: SessionRecord): string | undefined => id && `${type} ${id}`;
