import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { blockRecords, resultRecord } from '../../transcript/blocks.ts';
import { objectsIn, promptOrFeedback, type TranscriptFormat, textOf, usageOf } from '../../transcript/format.ts';

/** Droid counts tokens only for a whole session, and in another file. */
const NO_USAGE = usageOf({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

export const format: TranscriptFormat = {
  recordsOf(line) {
    const { role, content, visibility, modelId } = asObject(line.message);
    // Droid's reminders, the hooks' context and its log of their runs are each for one side only.
    if (line.type !== 'message' || (visibility ?? 'both') !== 'both') return [];
    if (role === 'assistant')
      return [
        { type: 'usage', id: String(line.id), model: asText(modelId), usage: NO_USAGE },
        ...objectsIn(content).flatMap(blockRecords),
      ];
    if (role !== 'user') return [];
    const results = objectsIn(content).filter(({ type }) => type === 'tool_result');
    return results.length ? results.map(resultRecord) : promptOrFeedback(textOf(objectsIn(content).filter(isTyped)));
  },
};

const isTyped = ({ text }: JsonObject) => !/^\s*<system-(reminder|notification)>/.test(String(text));
