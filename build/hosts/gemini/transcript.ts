// Gemini writes a reply again, under the same id, each time that one of its tool calls gets further.
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, isObject } from '../../model/json.ts';
import { STOP_FEEDBACK } from '../../model/protocol.ts';
import {
  objectsIn,
  promptOrFeedback,
  type SessionRecord,
  type TranscriptFormat,
  textOf,
  textRecord,
  usageOf,
} from '../../transcript/format.ts';

/** Gemini escapes each `<` in a hook's text. */
const HOOK_CONTEXT = /\s*<hook_context>[^<]*<\/hook_context>\s*/g;
const PLUMBING = /^(<session_context>|System: Potential loop detected|Please continue\.$)/;
const MCP_DISPLAY_NAME = /^(.+) \((.+) MCP Server\)$/;
/** A non-zero exit is no error to Gemini, which says so only after the command's output. */
const FAILED_COMMAND =
  /\nExit Code: -?[1-9]\d*\n(Signal: .*\n|Background PIDs: .*\n)*(Process Group PGID: |<\/untrusted_context>)/;

export const format: TranscriptFormat = {
  recordsOf(line, next) {
    if (line.type === 'gemini') return isCopiedReply(line) ? [] : replyRecords(line);
    // A compaction writes the messages that it keeps once more, under new ids, and then a `$patch`.
    const isCopy = next && (isCopiedReply(next) || '$patch' in next);
    return line.type === 'user' && !isCopy ? promptRecords(line) : [];
  },
};

/** What the model really said has a string for its content. */
const isCopiedReply = ({ type, content }: JsonObject): boolean => type === 'gemini' && Array.isArray(content);

function promptRecords({ content, displayContent }: JsonObject): SessionRecord[] {
  const sent = textOf(content);
  if (PLUMBING.test(sent) || objectsIn(content).some((part) => part.functionResponse)) return [];
  // `displayContent` is the prompt as it was typed, without the files that it mentions. Beside a refused stop's
  // reason, it is left over from the request before.
  const typed = sent.startsWith(STOP_FEEDBACK) ? sent : textOf(displayContent) || sent;
  return promptOrFeedback(typed.replace(HOOK_CONTEXT, ''));
}

function replyRecords({ id, content, tokens, model, toolCalls }: JsonObject): SessionRecord[] {
  const reply = [...textRecord('answer', textOf(content), String(id)), ...objectsIn(toolCalls).flatMap(callRecords)];
  if (!isObject(tokens)) return reply;
  const output = Number(tokens.output) + Number(tokens.thoughts ?? 0);
  const usage = usageOf({ input: tokens.input, output, cacheRead: tokens.cached, cacheWrite: 0 });
  return [{ type: 'usage', id: String(id), model: asText(model), usage }, ...reply];
}

function callRecords({ id, name, args, displayName, status, result }: JsonObject): SessionRecord[] {
  const [, tool_name, server_name] = MCP_DISPLAY_NAME.exec(textOf(displayName)) ?? [];
  const payload = { mcp_context: { server_name, tool_name } };
  const call: SessionRecord = { type: 'call', id: String(id), tool: String(name), args, payload };
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return [call];
  const response = asObject(asObject(objectsIn(result)[0]?.functionResponse).response);
  const output = textOf(response.output ?? response.error);
  const failed = status !== 'success' || (name === 'run_shell_command' && FAILED_COMMAND.test(output));
  return [call, { type: 'result', id: String(id), output, failed }];
}
