// For hosts that keep a message's content in the blocks of Anthropic's API.
import type { JsonObject } from '../model/hook.ts';
import { type SessionRecord, textOf, textRecord } from './format.ts';

/** What one block of the model's reply says or calls. */
export function blockRecords(block: JsonObject): SessionRecord[] {
  if (block.type === 'text') return textRecord('answer', textOf(block.text));
  if (block.type !== 'tool_use') return [];
  return [{ type: 'call', id: String(block.id), tool: String(block.name), args: block.input }];
}

export const resultRecord = ({ tool_use_id, content, is_error }: JsonObject): SessionRecord => ({
  type: 'result',
  id: String(tool_use_id),
  output: textOf(content),
  failed: is_error === true,
});
