import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { blockRecords, resultRecord } from '../../transcript/blocks.ts';
import { objectsIn, type TranscriptFormat, textOf, textRecord } from '../../transcript/format.ts';

export const format: TranscriptFormat = {
  recordsOf(line) {
    const { role, content, visibility } = asObject(line.message);
    // Droid's reminders, the hooks' context and its log of their runs are each for one side only.
    if (line.type !== 'message' || (visibility ?? 'both') !== 'both') return [];
    if (role === 'assistant') return objectsIn(content).flatMap(blockRecords);
    if (role !== 'user') return [];
    const results = objectsIn(content).filter(({ type }) => type === 'tool_result');
    return results.length
      ? results.map(resultRecord)
      : textRecord('prompt', textOf(objectsIn(content).filter(isTyped)));
  },
};

const isTyped = ({ text }: JsonObject) => !/^\s*<system-(reminder|notification)>/.test(String(text));
