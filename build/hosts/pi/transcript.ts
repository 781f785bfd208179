import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import {
  objectsIn,
  type SessionRecord,
  type TranscriptFormat,
  textOf,
  textRecord,
  usageOf,
} from '../../transcript/format.ts';

/** The type of the message by which our extension refuses a stop. */
const REFUSAL = 'hookwright-stop';

export const format: TranscriptFormat = {
  recordsOf(line) {
    if (line.type === 'custom_message' && line.customType === REFUSAL)
      return textRecord('stop-feedback', textOf(line.content));
    const message = line.type === 'message' ? asObject(line.message) : {};
    const { role, content, toolCallId, isError } = message;
    if (role === 'user') return textRecord('prompt', textOf(content));
    if (role === 'assistant') return replyRecords(message);
    if (role !== 'toolResult') return [];
    return [{ type: 'result', id: String(toolCallId), output: textOf(content), failed: isError === true }];
  },
};

function replyRecords({ content, model, usage }: JsonObject): SessionRecord[] {
  const { input, output, cacheRead = 0, cacheWrite = 0 } = asObject(usage);
  // pi leaves the cached tokens out of `input`.
  const wholeInput = Number(input) + Number(cacheRead) + Number(cacheWrite);
  const calls = objectsIn(content).filter(({ type }) => type === 'toolCall');
  return [
    { type: 'usage', model: asText(model), usage: usageOf({ input: wholeInput, output, cacheRead, cacheWrite }) },
    ...textRecord('answer', textOf(content)),
    ...calls.map(
      ({ id, name, arguments: args }): SessionRecord => ({ type: 'call', id: String(id), tool: String(name), args }),
    ),
  ];
}
