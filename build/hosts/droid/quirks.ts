import fs from 'node:fs';
import { decodePatch, type PatchDialect } from '../../adapter/protocol/patch.ts';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import type { NativeToolCall } from '../../adapter/protocol/quirks.ts';
import { replyText } from '../../adapter/protocol/reply.ts';
import { decodeSearch } from '../../adapter/protocol/search.ts';
import { claudeMcpNames, resolveWithHome, shellResult } from '../../adapter/protocol/tool-call.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, parseObject } from '../../model/json.ts';
import { type DecodedEvent, type Reply, STOP_FEEDBACK } from '../../model/protocol.ts';
import { firstSessionOf } from './sessions.ts';

export const PATCH_TOOL = 'ApplyPatch';
const PATCH_DIALECT: PatchDialect = { trim: (line) => line.trim(), path: (text) => text.trim() };
/** What Droid adds to a command's output, and says in place of none. */
const EXIT_TRAILER = /(?:^Command completed successfully)?\n{0,2}\[Process exited with code 0\]\s*$/;
const TODO_LINE = /^[\s\d.)*-]*\[(\w+)\]\s*(.+)$/gm;

export const protocol = protocolWith({
  common: (raw) => ({ session_id: firstSessionOf(asText(raw.session_id) ?? '', asText(raw.transcript_path)) }),
  events: {
    PostToolUse: ({ tool_response: text }, isShell) =>
      typeof text === 'string' ? { ...(isShell && shellResult(text.replace(EXIT_TRAILER, ''))), output: text } : {},
  },
  toolPath: resolveWithHome,

  mcpNames(native, context) {
    const [, server, tool] = /^(.+?)___(.+)$/.exec(native) ?? [];
    return server && tool ? claudeMcpNames(server, tool, context) : [];
  },

  toolCall(call) {
    const { tool, byTable } = call;
    const args = asObject(call.args);
    if (tool === PATCH_TOOL) return decodeWrappedPatch(call);
    if (tool === 'Execute') return decodeCommand(call, args);
    if (tool === 'Glob' && Array.isArray(args.patterns)) return decodeSearch(call, args, 'patterns');
    if (tool !== 'TodoWrite' || typeof args.todos !== 'string') return byTable(args);
    // Droid's list is one text, with a line such as `1. [pending] Test it` for each item.
    const todos = [...args.todos.matchAll(TODO_LINE)].map(([, status, content]) => ({ content, status }));
    return { ...byTable({ todos }), toNative: undefined };
  },

  encode(native, reply) {
    // The shell code in pass-on.ts expects the message first, and the context last.
    const answer = { systemMessage: reply.message, ...decision(native, reply) };
    // It also copies a message or a reason to stderr, and cannot decode `\uXXXX`.
    return (reply.message ?? reply.deny) === undefined ? replyText(answer) : JSON.stringify(answer);
  },

  // Droid does not run this file. It reads a line at a time, and takes off one pair of quotes.
  storeEnv(env) {
    const lines = Object.entries(env).map(([name, value]) => `export ${name}='${value}'`);
    const isWhole = (line: string) => !line.includes('\n');
    fs.appendFileSync(process.env.CLAUDE_ENV_FILE ?? '', `\n${lines.filter(isWhole).join('\n')}\n`);
    if (!lines.every(isWhole)) throw new Error('Droid takes no value that has a line break');
  },
});

function decision(native: string, { context, deny, halt, allow, input }: Reply): JsonObject {
  // On a prompt, Droid ignores `decision: "block"`.
  const stopReason = halt ?? (native === 'UserPromptSubmit' ? deny : undefined);
  const ending = stopReason !== undefined && { continue: false, stopReason };
  if (native === 'Stop') return deny === undefined ? {} : { decision: 'block', reason: STOP_FEEDBACK + deny };
  if (native !== 'PreToolUse')
    return { ...ending, ...(context && { hookSpecificOutput: { additionalContext: context } }) };
  if (deny !== undefined)
    return { ...ending, hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: deny } };
  const own = { permissionDecision: allow ? 'allow' : undefined, updatedInput: input };
  return { ...ending, hookSpecificOutput: allow || input ? own : undefined };
}

/** Droid counts a command's `timeout` in seconds, and Claude in milliseconds. */
function decodeCommand({ byTable }: NativeToolCall, args: JsonObject): DecodedEvent {
  const scaled = (own: JsonObject, factor: number) =>
    typeof own.timeout === 'number' ? { ...own, timeout: own.timeout * factor } : own;
  const decoded = byTable(scaled(args, 1000));
  return { ...decoded, toNative: (inputs) => scaled(asObject(decoded.toNative?.(inputs)), 1 / 1000) };
}

/** Through some providers the patch arrives wrapped once more, as the text of `{"input": …}`. */
function decodeWrappedPatch({ base, args, absolute }: NativeToolCall): DecodedEvent {
  const sent = asText(args) ?? asText(asObject(args).input) ?? '';
  // Droid also ends a line at a lone carriage return, so a file's header can follow one.
  const patch = (asText(parseObject(sent)?.input) ?? sent).replace(/\r\n?/g, '\n');
  const { toNative, ...decoded } = decodePatch(base, patch, absolute, PATCH_DIALECT);
  return { ...decoded, toNative: toNative && ((inputs) => ({ input: toNative(inputs) })) };
}
