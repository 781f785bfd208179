import { decodePatch, type PatchDialect } from '../../adapter/protocol/patch.ts';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import { decodeSearch } from '../../adapter/protocol/search.ts';
import { shellResult } from '../../adapter/protocol/tool-call.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asciiJson, asObject, asText } from '../../model/json.ts';
import { type DecodeContext, type Reply, STOP_FEEDBACK } from '../../model/protocol.ts';
import { fromDialect, UNDELIVERABLE } from './dialect.ts';
import { pool, sessionDir } from './prompt-pool.ts';
import { storeVariables, withoutVariables, withVariables } from './shell-variables.ts';

export const PATCH_TOOL = 'apply_patch';
export const PATCH_DIALECT: PatchDialect = { trim: (line) => line.trim(), path: (text) => text.trim() };
/** Copilot cuts an MCP tool's name to this length, for hooks too. */
export const MAX_NAME = 64;
const SEARCH_TOOLS = ['grep', 'rg', 'glob'];

export const protocol = protocolWith({
  common(raw) {
    // Inside a subagent, `sessionId` is the subagent's own.
    const session_id = asText(raw.parentAgentId) ?? asText(raw.sessionId) ?? '';
    return { session_id, transcript_path: asText(raw.transcriptPath) ?? `${sessionDir(session_id)}/events.jsonl` };
  },
  events: {
    PostToolUse: toolResult,
    StopFailure: ({ error }) => ({ error: 'unknown', last_assistant_message: asObject(error).message }),
  },
  aliases: (input) => (input.notification_type === 'elicitation_dialog' ? ['agent_needs_input'] : undefined),
  mcpNames,

  toolCall(call) {
    const { base, tool, args: sent, absolute, byTable } = call;
    const { file_path, diff } = asObject(sent);
    const event = base.hook_event_name;
    if (event === 'PermissionRequest' && tool === 'edit' && typeof diff === 'string')
      return { event, parts: [{ input: { ...base, ...callOfDiff(file_path, diff) } }] };
    const args =
      event === 'PreToolUse' ? parsedArguments(sent) : withoutVariables(base.session_id, tool, parsedArguments(sent));
    if (tool === PATCH_TOOL) {
      // To Copilot a lone CR ends a line too, so a header can follow one.
      const patch = (asText(args) ?? asText(asObject(args).input) ?? '').replace(/\r(?!\n)/g, '\n');
      return decodePatch(base, patch, absolute, PATCH_DIALECT);
    }
    // A search also takes its folders as `path`, which Copilot does not declare.
    const { path, paths = path, ...rest } = asObject(args);
    if (SEARCH_TOOLS.includes(tool) && Array.isArray(paths)) return decodeSearch(call, { ...rest, paths }, 'paths');
    const decoded = byTable(args);
    if (tool.length === MAX_NAME) for (const part of decoded.parts) part.cutShort = true;
    return decoded;
  },

  encode(native, reply, raw) {
    const { context, message } = reply;
    const additionalContext = context && raw && native === 'userPromptSubmitted' ? pool(context, raw) : context;
    const answer = asciiJson({ ...decision(native, reply), additionalContext });
    const notice = message === undefined ? [] : [asciiJson({ type: 'progress', message })];
    return [...notice, ...(answer === '{}' ? [] : [answer])].join('\n');
  },

  // A call that failed outright comes with an `error` and no result, and its text cannot be changed.
  takesOutput: (raw) => 'toolResult' in raw,
  storeEnv: (env, sessionId) => storeVariables(sessionId, env),
  prefixEnv: ({ toolName, toolArgs }, sessionId) => withVariables(sessionId, toolName, parsedArguments(toolArgs)),

  undeliverable: UNDELIVERABLE,
  fromDialect,
});

/** Some versions send the arguments as a string of JSON. */
const parsedArguments = (sent: unknown): unknown =>
  typeof sent === 'string' && /^\s*[{"]/.test(sent) ? JSON.parse(sent) : sent;

/** Copilot counts a non-zero exit as a success, and says so only in the text. */
function toolResult(raw: JsonObject, isShell: boolean): JsonObject {
  const text = asText(asObject(raw.toolResult).textResultForLlm) ?? '';
  if (!isShell) return { tool_response: text, output: text };
  const trailer = /\n?<(?:shellId: [^<>\n]* completed|exited) with exit code (-?\d+)>\s*$/.exec(text);
  return { ...shellResult(text.slice(0, trailer?.index), Number(trailer?.[1])), output: text };
}

/** In a permission request every write is `edit` with a diff, so the diff tells which Claude tool it is. */
function callOfDiff(file_path: unknown, diff: string): JsonObject {
  const start = diff.search(/^@@/m);
  const header = start < 0 ? diff : diff.slice(0, start);
  const rows = diff.slice(header.length).split('\n');
  const side = (sign: string) => rows.filter((row) => row[0] === ' ' || row[0] === sign).map((row) => row.slice(1));
  const call = (tool_name: string, input: JsonObject) => ({ tool_name, tool_input: { file_path, ...input } });
  if (/^(create|new) file mode/m.test(header)) {
    const lines = side('+').map((row) => `${row}\n`);
    return call('Write', { content: lines.join('') });
  }
  if (/^deleted? file mode/m.test(header)) return call('Write', { content: '', deleted: true });
  return call('Edit', { old_string: side('-').join('\n'), new_string: side('+').join('\n') });
}

/** Copilot calls an MCP tool `<server>-<tool>`, and both halves can hold hyphens, so each hyphen may be the seam. */
function mcpNames(native: string, { plugin, mcpServers }: DecodeContext): string[] {
  const separators = native.includes('/')
    ? [native.indexOf('/')]
    : [...native.matchAll(/-/g)].map(({ index }) => index);
  // A snake_case tool name most likely starts after the last hyphen, and any other after the first.
  if (native.slice(separators.at(-1)).includes('_')) separators.reverse();
  const own: string[] = [];
  const other: string[] = [];
  for (const at of separators) {
    const [server, tool] = [native.slice(0, at), native.slice(at + 1)];
    const mine = mcpServers.find((name) => name === server || name.replace(/[^\w-]/g, '-') === server);
    if (mine) own.push(`mcp__plugin_${plugin}_${mine.replace(/[^\w-]/g, '_')}__${tool}`);
    other.push(`mcp__${server}__${tool}`);
  }
  return [...own, ...other];
}

function decision(native: string, { deny, ask, allow, input, halt, output }: Reply): JsonObject {
  if (output !== undefined) return { modifiedResult: { resultType: 'success', textResultForLlm: output } };
  if (native === 'preToolUse') {
    // Beside `ask`, Copilot drops a rewrite and would run the original, which the later guards never saw.
    const refusal = deny ?? (input === undefined ? undefined : ask);
    if (refusal !== undefined) return { permissionDecision: 'deny', permissionDecisionReason: refusal };
    if (ask !== undefined) return { permissionDecision: 'ask', permissionDecisionReason: ask };
    return { permissionDecision: allow ? 'allow' : undefined, modifiedArgs: input };
  }
  if (native === 'permissionRequest') {
    const refusal = deny ?? halt;
    if (refusal !== undefined)
      return { behavior: 'deny', message: refusal, interrupt: halt === undefined ? undefined : true };
    return { behavior: allow ? 'allow' : undefined };
  }
  if (deny === undefined) return {};
  return { decision: 'block', reason: native === 'agentStop' ? STOP_FEEDBACK + deny : deny };
}
