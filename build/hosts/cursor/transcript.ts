// Cursor's lines hold no results, no usage and no ids. Its tools have the model's names there, not those that hooks get.
import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import {
  objectsIn,
  promptOrFeedback,
  type SessionRecord,
  type TranscriptFormat,
  textOf,
  textRecord,
} from '../../transcript/format.ts';
import { sha256 } from '../../util/builtins.ts';

const TYPED = /<user_query>\n?(.*?)\n?<\/user_query>/s;

export const format: TranscriptFormat = {
  recordsOf(line) {
    const { content } = asObject(line.message);
    const text = textOf(content);
    if (line.role === 'user') return promptOrFeedback(TYPED.exec(text)?.[1] ?? text);
    if (line.role !== 'assistant') return [];
    const calls = objectsIn(content).filter(({ type }) => type === 'tool_use');
    return [...textRecord('answer', text), ...calls.map((call) => callRecord(call, line))];
  },
};

function callRecord({ id, name, input }: JsonObject, line: JsonObject): SessionRecord {
  const { path, contents, ...rest } = asObject(input);
  const args = {
    ...rest,
    ...(path !== undefined && { file_path: path }),
    ...(contents !== undefined && { content: contents }),
  };
  return {
    type: 'call',
    // Two lines that are alike to the letter count as one call.
    id: String(id ?? `call_${sha256(JSON.stringify([name, input, line])).slice(0, 16)}`),
    tool: name === 'StrReplace' ? 'Edit' : String(name),
    args,
  };
}
