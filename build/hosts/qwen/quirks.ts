import { protocolWith } from '../../adapter/protocol/protocol.ts';
import { claudeReply } from '../../adapter/protocol/reply.ts';
import { claudeMcpNames, resolveWithHome, shellResult } from '../../adapter/protocol/tool-call.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { STOP_FEEDBACK } from '../../model/protocol.ts';

/** What follows the command itself in a shell call's result. */
const SHELL_REPORT = /\nDirectory: .*\nOutput: ([\s\S]*)\nError: .*\nExit Code: (.*)\nSignal: /;
const ESCAPED = /\\([ \t()[\]{};|*?$`'"#&<>!~,])/g;

export const protocol = protocolWith({
  isFalse: (native, raw) =>
    native === 'UserPromptSubmit' ? raw.prompt === '' : raw.notification_type === 'auth_success',
  events: {
    // `prompt` has the text of a command or a mentioned file in place of what the user typed.
    UserPromptSubmit: ({ prompt, submitted_prompt }) => ({ prompt: submitted_prompt ?? prompt }),
    PostToolUse(raw, isShell) {
      const { llmContent } = asObject(raw.tool_response);
      return { tool_response: llmContent, ...(isShell && commandResult(llmContent, raw)) };
    },
    PostToolUseFailure: (raw, isShell) => (isShell ? commandResult(raw.error, raw) : {}),
  },

  // Qwen Code reads a path as a shell would, but on Windows.
  toolPath: (cwd, file) =>
    resolveWithHome(cwd, process.platform === 'win32' ? file.trim() : file.trim().replace(ESCAPED, '$1')),

  mcpNames(native, context) {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(native) ?? [];
    return server && tool ? claudeMcpNames(server, tool, context) : [];
  },

  encode(native, { output, ...reply }) {
    const { context, deny, message } = reply;
    // After a tool, `continue: false` puts its reason in place of the result, and the turn goes on.
    if (output !== undefined)
      return claudeReply(native, { halt: [output, context].filter(Boolean).join('\n\n') || '(no output)' });
    if (deny !== undefined && native === 'Stop') return claudeReply(native, { deny: STOP_FEEDBACK + deny, message });
    // The last hook's `permissionDecision` wins. `continue: false` refuses the call whatever the others say.
    return claudeReply(native, deny !== undefined && native === 'PreToolUse' ? { deny, halt: deny } : reply);
  },
});

/** Claude's input keys for the report that Qwen Code makes of a command. */
function commandResult(report: unknown, raw: JsonObject): JsonObject {
  const text = asText(report) ?? '';
  const command = `Command: ${asObject(raw.tool_input).command}`;
  const [, printed, code] = SHELL_REPORT.exec(text.startsWith(command) ? text.slice(command.length) : text) ?? [];
  const stdout = printed === '(empty)' ? '' : (printed ?? text);
  if (raw.hook_event_name !== 'PostToolUseFailure') return { ...shellResult(stdout), output: text };
  return Number(code) ? { ...shellResult(stdout, Number(code)), output: text } : {};
}
