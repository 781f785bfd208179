import fs from 'node:fs';
import path from 'node:path';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import { replyText } from '../../adapter/protocol/reply.ts';
import { filesEndingIn } from '../../adapter/protocol/short-path.ts';
import { oneForEach, shellResult, toolFailure } from '../../adapter/protocol/tool-call.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { STOP_FEEDBACK } from '../../model/protocol.ts';
import { linesFromEnd } from '../../util/json-lines.ts';
import { fromDialect } from './dialect.ts';
import { recordStartReply, withoutStartContext } from './start-context.ts';

export const protocol = protocolWith({
  events: {
    UserPromptSubmit: (raw) => ({ prompt: withoutStartContext(asText(raw.prompt) ?? '') }),
    PostToolUse: toolResult,
    Stop: (raw) => ({ stop_hook_active: raw.stop_hook_active === true || followsRefusal(asText(raw.transcript_path)) }),
  },
  toolPath,

  mcpNames(_, { plugin, mcpServers }, raw) {
    const { server_name, tool_name } = asObject(raw.mcp_context);
    if (typeof server_name !== 'string') return [];
    const name = `${server_name}__${tool_name}`.replace(/[^\w-]/g, '_');
    return [...(mcpServers.includes(server_name) ? [`mcp__plugin_${plugin}_${name}`] : []), `mcp__${name}`];
  },

  toolCall({ base, tool, args: sent, absolute, byTable }) {
    const args = asObject(sent);
    const given = asText(args.file_path);
    const files = tool === 'replace' && given ? filesEndingIn(base.cwd, given, absolute(given)) : [];
    // web_fetch fetches every URL in its prompt, so each is a call of its own.
    const words = tool === 'web_fetch' && !args.url ? asText(args.prompt)?.split(/\s+/) : undefined;
    const urls = [...new Set(words?.filter((word) => word.includes('://')))];
    if (urls.length)
      return oneForEach(
        base,
        urls.map((url) => byTable({ ...args, url })),
      );
    const edits = files.map((file) => byTable({ ...args, file_path: file.replaceAll('%', '%25') }));
    return edits.length > 1 ? oneForEach(base, edits) : (edits[0] ?? byTable(args));
  },

  encode(native, { context, message, deny, halt, input, output }, raw) {
    // After a tool, a deny's reason is all that the model is sent. Context for a tool that failed has no other way.
    const { error } = asObject(raw?.tool_response);
    if (output !== undefined || (error && context)) {
      const reason = [output ?? asObject(error).message, context].filter(Boolean).join('\n\n') || '(no output)';
      const ending = halt !== undefined && { continue: false, stopReason: halt };
      return replyText({ decision: 'deny', reason, ...ending, systemMessage: message });
    }
    const reply = replyText({
      ...(deny !== undefined && { decision: 'deny', reason: native === 'AfterAgent' ? STOP_FEEDBACK + deny : deny }),
      ...(halt !== undefined && { continue: false, stopReason: halt }),
      hookSpecificOutput: context || input ? { additionalContext: context, tool_input: input } : undefined,
      systemMessage: message,
    });
    if (native === 'SessionStart' && context && raw) recordStartReply(reply);
    return reply;
  },

  fromDialect,
});

/** A non-zero exit is no error to Gemini, which says so only in the text. */
function toolResult({ tool_response }: JsonObject, isShell: boolean): JsonObject {
  const { llmContent, error } = asObject(tool_response);
  if (error) return toolFailure(asObject(error).message);
  if (!isShell || typeof llmContent !== 'string') return { tool_response: llmContent };
  const lines = llmContent.replace(/^<untrusted_context>\n|\n<\/untrusted_context>[^<]*$/g, '').split('\n');
  const trailer = (label: string) => (lines.at(-1)?.startsWith(label) ? lines.pop()?.slice(label.length) : undefined);
  for (const label of ['Process Group PGID: ', 'Background PIDs: ', 'Signal: ']) trailer(label);
  const code = Number(trailer('Exit Code: '));
  return { ...shellResult(lines.join('\n').replace(/^Output: (\(empty\)$)?/, ''), code), output: llmContent };
}

/** The file that Gemini will open: it drops the `@` of a mention, and decodes `%2E`. */
function toolPath(cwd: string, given: string): string {
  const file = given.replaceAll('\0', '');
  const mention = file[0] === '@' && !fs.existsSync(path.resolve(cwd, file.split(/[\\/]/)[0] as string));
  const absolute = path.resolve(cwd, mention ? file.replace(/^@[\\/]*/, '') : file);
  try {
    return path.resolve(decodeURIComponent(absolute));
  } catch {
    return absolute;
  }
}

/** Gemini forgets `stop_hook_active` once the model calls a tool, so the transcript's last prompt has to tell. */
function followsRefusal(transcript: string | undefined): boolean {
  for (const { value } of transcript ? linesFromEnd(transcript) : []) {
    const { text } = asObject([value.content].flat()[0]);
    if (value.type === 'user' && typeof text === 'string') return text.startsWith(STOP_FEEDBACK);
  }
  return false;
}
