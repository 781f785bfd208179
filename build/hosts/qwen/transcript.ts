import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, isObject } from '../../model/json.ts';
import {
  objectsIn,
  promptOrFeedback,
  recordsFromEnd,
  type SessionRecord,
  type TranscriptFormat,
  textOf,
  textRecord,
  usageOf,
} from '../../transcript/format.ts';
import { linesFromEnd } from '../../util/json-lines.ts';

const HOOK_CONTEXT = /^\s*<qwen:user-prompt-submit-context>/;

export const format: TranscriptFormat = {
  recordsOf(line) {
    const parts = objectsIn(asObject(line.message).parts);
    if (line.type === 'assistant') return replyRecords(line, parts);
    if (line.type === 'tool_result') return parts.flatMap(({ functionResponse }) => resultRecords(functionResponse));
    // Qwen Code also writes in the user's name, as when a background task has ended.
    if (line.type !== 'user' || (line.provenance ?? 'real_user') !== 'real_user') return [];
    // `displayText` is the prompt as it was typed.
    const sent = textOf(parts.filter(({ text }) => !HOOK_CONTEXT.test(String(text))));
    return promptOrFeedback(asText(asObject(line.systemPayload).displayText) ?? sent);
  },

  // Qwen Code starts a Stop hook while the write of the last answer is still queued.
  isBehind(file, { hook_event_name, last_assistant_message }) {
    const said = hook_event_name === 'Stop' && asText(last_assistant_message)?.trim();
    if (!said) return false;
    const [newest] = recordsFromEnd(linesFromEnd(file), format);
    return !(newest?.type === 'answer' && said.endsWith(newest.text.trim()));
  },
};

function replyRecords({ uuid, model, usageMetadata: counts }: JsonObject, parts: JsonObject[]): SessionRecord[] {
  const calls = objectsIn(parts.flatMap(({ functionCall }) => functionCall ?? [])).map(callRecord);
  const reply = [...textRecord('answer', textOf(parts.filter(({ thought }) => !thought))), ...calls];
  if (!isObject(counts)) return reply;
  const { promptTokenCount: input, candidatesTokenCount: output, cachedContentTokenCount: cacheRead } = counts;
  const usage = usageOf({ input, output, cacheRead, cacheWrite: 0 });
  return [{ type: 'usage', id: String(uuid), model: asText(model), usage }, ...reply];
}

/** A tool that is not declared to the model is called through `tool_call`. Hooks see the tool itself. */
function callRecord({ id, name, args }: JsonObject): SessionRecord {
  const inner = asObject(args);
  const call =
    name === 'tool_call' ? { tool: String(inner.name), args: inner.arguments } : { tool: String(name), args };
  return { type: 'call', id: String(id), ...call };
}

function resultRecords(functionResponse: unknown): SessionRecord[] {
  if (!isObject(functionResponse)) return [];
  const { output, error } = asObject(functionResponse.response);
  return [
    { type: 'result', id: String(functionResponse.id), output: textOf(output ?? error), failed: error !== undefined },
  ];
}
