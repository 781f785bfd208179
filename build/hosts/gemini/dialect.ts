import { nativeFor, ownPayload } from '../../adapter/protocol/own-payload.ts';
import { claudeArguments } from '../../adapter/protocol/tool-call.ts';
import type { Dialect, Exit } from '../../model/dialect.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, isObject, parseObject } from '../../model/json.ts';
import type { AnyInput, Decoding } from '../../model/protocol.ts';

export const dialect = (decoding: Decoding): Dialect => ({
  tools: decoding.tools,

  payload(input, raw) {
    const { hook_event_name: event, output, prompt } = input;
    const native = nativeFor(decoding, event);
    // To Gemini a command that exits with an error is a call that went well.
    const error = event === 'PostToolUseFailure' && input.tool_name !== 'Bash' ? { message: output } : undefined;
    const response = { returnDisplay: output, ...asObject(raw.tool_response), llmContent: output, error };
    return {
      timestamp: new Date().toISOString(),
      transcript_path: '',
      ...(event === 'Stop' && { prompt: '', prompt_response: '' }),
      ...raw,
      ...ownPayload(decoding, native, input, (server, tool) => `mcp_${server}_${tool}`),
      hook_event_name: output === undefined ? native : nativeFor(decoding, 'PostToolUse'),
      ...(prompt !== undefined && { prompt }),
      ...(event === 'Stop' && { stop_hook_active: input.stop_hook_active }),
      ...(event === 'SessionEnd' && input.reason !== 'clear' && { reason: raw.reason ?? 'exit' }),
      ...(output !== undefined && { tool_response: response }),
    };
  },

  variables: ({ CLAUDE_PROJECT_DIR }, { session_id, cwd }) => ({
    GEMINI_PROJECT_DIR: CLAUDE_PROJECT_DIR,
    GEMINI_SESSION_ID: session_id,
    GEMINI_CWD: cwd,
  }),

  // Gemini reads stderr where stdout is empty, and minds the exit code only if that text is not JSON.
  asClaudeExit({ code, stdout, stderr }): Exit {
    const text = stdout.trim() || stderr.trim();
    const answering = (answer: JsonObject) => ({ code: 0, stdout: JSON.stringify(answer), stderr });
    if (parseObject(text) || (code === 0 && text.includes('"decision"'))) return { code: 0, stdout: text, stderr };
    if (code === 0) return answering(text ? { systemMessage: text } : {});
    // Gemini would refuse for a missing program too, and so lock the user out.
    const refuses = text && code !== null && code > 1 && code < 126;
    return refuses
      ? answering({ decision: 'deny', reason: text })
      : { code: code === 2 ? 1 : code, stdout: '', stderr };
  },

  fromDialect(answer, input, tools) {
    const { decision, reason, ...rest } = answer;
    if (!('output' in input) || (decision !== 'deny' && decision !== 'block')) return fromDialect(answer, input, tools);
    const hookSpecificOutput = { ...asObject(rest.hookSpecificOutput), updatedToolOutput: reason ?? '' };
    return fromDialect({ ...rest, hookSpecificOutput }, input, tools);
  },
});

/** Gemini's answer keys, as Claude spells them. Its own `allow` means no opinion, and it asks for no event's name. */
export function fromDialect(answer: JsonObject, input: AnyInput, tools: Decoding['tools']): JsonObject {
  const { decision, hookSpecificOutput, ...rest } = answer;
  if (hookSpecificOutput !== undefined && !isObject(hookSpecificOutput)) return answer;
  const { tool_input, ...own } = asObject(hookSpecificOutput);
  const changed = claudeArguments(tool_input, input, tools);
  // Gemini merges these into the input, where Claude replaces it.
  if (changed !== undefined)
    own.updatedInput = isObject(changed) ? { ...asObject(input.tool_input), ...changed } : changed;
  if (decision === 'ask') own.permissionDecision ??= decision;
  else if (decision !== 'allow') rest.decision = decision === 'deny' ? 'block' : decision;
  return { ...rest, hookSpecificOutput: { ...own, hookEventName: input.hook_event_name } };
}
