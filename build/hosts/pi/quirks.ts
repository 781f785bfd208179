import fs from 'node:fs';
import url from 'node:url';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import { replyText } from '../../adapter/protocol/reply.ts';
import { resolveWithHome, shellResult, toolFailure } from '../../adapter/protocol/tool-call.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import type { AnyInput, DecodedEvent } from '../../model/protocol.ts';
import { mcpNames, withOtherSpellings } from './mcp-names.ts';

export const protocol = protocolWith({
  events: {
    PostToolUse({ content }, isShell) {
      const output = textOf(content);
      return { output, ...(isShell ? shellResult(output === '(no output)' ? '' : output) : { tool_response: output }) };
    },
    PostToolUseFailure({ content, exitCode }, isShell) {
      const output = textOf(content);
      // The text that a script gets does not end with the exit code.
      const [status = '', stated = exitCode] = /Command exited with code (-?[1-9]\d*)$/.exec(output) ?? [];
      const printed = output.slice(0, output.length - status.length).trimEnd();
      return { output, ...(isShell && stated ? shellResult(printed, Number(stated)) : toolFailure(output)) };
    },
    Stop: ({ content }) => ({ last_assistant_message: textOf(content) }),
  },
  toolPath,
  mcpNames,

  toolCall({ base, tool, args: sent, absolute, byTable }) {
    const args = asObject(sent);
    if (tool.startsWith('mcp__')) return withOtherSpellings(byTable(args), tool);
    if (tool === 'edit' && Array.isArray(args.edits) && args.edits.length)
      return decodeEdits(base, absolute(String(args.path)), args.edits.map(asObject));
    if (tool !== 'bash' && tool !== 'powershell') return byTable(args);
    // pi counts seconds, and Claude milliseconds.
    const scaled = (call: JsonObject, by: number) =>
      typeof call.timeout === 'number' ? { ...call, timeout: call.timeout * by } : call;
    return { ...byTable(scaled(args, 1000)), toNative: ([call = {}]) => scaled(call, 0.001) };
  },

  // The other end is our own extension, which takes the reply as it is.
  encode: (_, reply) => replyText(reply),
});

const textOf = (content: unknown) =>
  Array.isArray(content) ? content.flatMap((block) => asText(asObject(block).text) ?? []).join('\n') : '';

/** One call can replace several blocks of a file. Hooks see an Edit for each. */
function decodeEdits(base: AnyInput, file_path: string, edits: JsonObject[]): DecodedEvent {
  return {
    event: base.hook_event_name,
    parts: edits.map(({ oldText, newText }) => ({
      input: { ...base, tool_name: 'Edit', tool_input: { file_path, old_string: oldText, new_string: newText } },
    })),
    toNative(inputs) {
      const [file, other] = new Set(inputs.map((each) => each.file_path));
      if (other !== undefined) throw new Error('the blocks of one edit cannot go to different files');
      return { path: file, edits: inputs.map((each) => ({ oldText: each.old_string, newText: each.new_string })) };
    },
  };
}

/**
 * The file that pi will open. Before 1.11 it drops a leading `@`, and makes every kind of space a plain one. Since then
 * it takes the path as given, and tries plain spaces only for a file that must exist and does not.
 */
function toolPath(cwd: string, given: string, { piVersion, toolName }: JsonObject): string {
  const resolve = (file: string) => resolveWithHome(cwd, file.startsWith('file://') ? url.fileURLToPath(file) : file);
  const plain = given.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ');
  const isBefore1_11 = /^(0|1\.(\d|10))\./.test(asText(piVersion) ?? '');
  if (isBefore1_11) return resolve(plain.replace(/^@/, ''));
  return resolve(toolName === 'write' || fs.existsSync(resolve(given)) ? given : plain);
}
