import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import {
  objectsIn,
  promptOrFeedback,
  type SessionRecord,
  type TranscriptFormat,
  textOf,
  textRecord,
  usageOf,
} from '../../transcript/format.ts';
import { linesFromEnd } from '../../util/json-lines.ts';

export const format: TranscriptFormat = {
  recordsOf({ type, data, agentId }) {
    // A subagent's events stand among the main agent's.
    if (agentId !== undefined) return [];
    const fields = asObject(data);
    if (type === 'user.message') return promptRecords(fields);
    if (type === 'assistant.message') return replyRecords(fields);
    if (type === 'tool.execution_complete') return [resultRecord(fields)];
    return type === 'session.usage_record' ? usageRecords(asObject(fields.usage)) : [];
  },

  // Copilot writes its events in batches, about ten times a second. The start of this very hook is one of them.
  isBehind(file, { timestamp, stopReason, toolName }) {
    const [newest] = linesFromEnd(file);
    // A quick first turn can make a call, or end, before the first batch.
    if (!newest) return (stopReason ?? toolName) !== undefined;
    return Date.parse(String(newest.value.timestamp)) < Number(timestamp);
  },
};

/** `source` names what sent a message in the user's place, such as a skill or another agent. */
function promptRecords({ content, source = 'user', isAutopilotContinuation }: JsonObject): SessionRecord[] {
  const text = textOf(content);
  const isTyped = source === 'user' && !isAutopilotContinuation && !text.startsWith('<system_notification>');
  return isTyped ? promptOrFeedback(text) : [];
}

const replyRecords = ({ content, toolRequests }: JsonObject): SessionRecord[] => [
  ...textRecord('answer', textOf(content)),
  ...objectsIn(toolRequests).map(
    (call): SessionRecord => ({
      type: 'call',
      id: String(call.toolCallId),
      tool: String(call.name),
      args: call.arguments,
    }),
  ),
];

const resultRecord = ({ toolCallId, success, result, error, shellExecution }: JsonObject): SessionRecord => ({
  type: 'result',
  id: String(toolCallId),
  output: textOf(asObject(result).content ?? asObject(error).message),
  failed: success === false || Boolean(asObject(shellExecution).exitCode),
});

function usageRecords(counts: JsonObject): SessionRecord[] {
  const usage = usageOf({
    input: counts.inputTokens,
    output: counts.outputTokens,
    cacheRead: counts.cacheReadTokens,
    cacheWrite: counts.cacheWriteTokens,
  });
  return [{ type: 'usage', model: asText(counts.model), usage }];
}
