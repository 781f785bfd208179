import path from 'node:path';
import { FOR_THE_USER } from '../../adapter/borrowing.ts';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import type { NativeToolCall } from '../../adapter/protocol/quirks.ts';
import { replyText } from '../../adapter/protocol/reply.ts';
import { claudeArguments, ownValue, shellResult } from '../../adapter/protocol/tool-call.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, parseObject } from '../../model/json.ts';
import {
  type AnyInput,
  type DecodedEvent,
  type Decoding,
  type Protocol,
  type Reply,
  STOP_FEEDBACK,
} from '../../model/protocol.ts';
import { asEdit } from './edits.ts';

export const MCP_PREFIX = 'MCP:';
export const BEFORE_MCP = 'beforeMCPExecution';
/** The `failure_type` of a call that a hook or the user refused, for which Claude fires nothing. */
export const REFUSED_CALL = 'permission_denied';
/** Past this length Cursor drops a tool event's context whole, counting all hooks together. */
export const TOOL_CONTEXT_CAP = 10_000;
/** Stands for the server after a call, where Cursor does not name it. */
const UNKNOWN_SERVER = 'unknown';

/** By tool, the arguments that Cursor takes from a rewrite. It would run the call with the others as they were. */
const REWRITABLE: Record<string, string[]> = {
  Shell: ['command', 'cwd', 'timeout'],
  Write: ['file_path'],
  Delete: ['file_path'],
  Read: ['file_path'],
  List: ['file_path'],
  Grep: ['pattern', 'file_path'],
  Fetch: ['url'],
};

const stopHookActive = ({ loop_count }: JsonObject) => ({ stop_hook_active: Number(loop_count) > 0 });
const isMcp = (tool: unknown) => String(tool).startsWith(MCP_PREFIX);

const protocolOf = protocolWith({
  common({ cwd, workspace_roots, tool_name, tool_input }) {
    // `cwd` is empty or absent on most events. On Windows a root may be written as /c:/project.
    const root = (asText([workspace_roots].flat()[0]) ?? '').replace(/^\/(?=[a-z]:\/)/i, '');
    const own = tool_name === 'Shell' && asText(asObject(tool_input).cwd);
    return { cwd: path.resolve(root, own || asText(cwd) || '') };
  },
  events: { PostToolUse: toolResult, Stop: stopHookActive, SubagentStop: stopHookActive },

  mcpNames(native, { plugin, mcpServers }, raw) {
    if (!isMcp(native)) return [];
    const given = asText(raw.mcp_server_name) ?? UNKNOWN_SERVER;
    // Cursor may put the place where a server is configured in front of its name.
    const own = mcpServers.filter((name) => given === name || given === `plugin-${plugin}-${name}`);
    const servers = [
      ...own.map((name) => `plugin_${plugin}_${name}`),
      ...own,
      given,
      given.replace(/^(user|project-\d+-[^-]+)-/, ''),
    ];
    return servers.map((server) => `mcp__${server}__${native.slice(MCP_PREFIX.length)}`.replace(/[^\w-]/g, '_'));
  },

  toolCall,
  encode,
  fromDialect,
  takesOutput: ({ tool_name }) => isMcp(tool_name),
});

export function protocol(decoding: Decoding): Protocol {
  const { decode, ...rest } = protocolOf(decoding);
  return {
    ...rest,
    decode(native, raw, context) {
      if (native === BEFORE_MCP) {
        const call = { tool_name: `${MCP_PREFIX}${raw.tool_name}`, tool_input: JSON.parse(String(raw.tool_input)) };
        return decode('preToolUse', { ...raw, ...call }, context);
      }
      const comesAgain = native === 'preToolUse' && isMcp(raw.tool_name);
      return comesAgain || raw.failure_type === REFUSED_CALL ? [] : decode(native, raw, context);
    },
  };
}

function toolCall({ base, tool, args: sent, byTable }: NativeToolCall): DecodedEvent {
  const args = asObject(sent);
  const { cwd, ...withoutFolder } = args;
  const decoded = byTable(tool === 'Shell' && !cwd ? withoutFolder : args);
  for (const part of decoded.parts) {
    if (tool === 'Write') part.named = asEdit(asObject(part.input.tool_input), base.hook_event_name === 'PreToolUse');
    if (String(part.input.tool_name).startsWith(`mcp__${UNKNOWN_SERVER}__`))
      part.couldBe = (name) => name.endsWith(`__${tool.slice(MCP_PREFIX.length)}`);
  }
  return {
    ...decoded,
    toNative(inputs) {
      const changed = asObject(decoded.toNative?.(inputs));
      const rewritable = ownValue(REWRITABLE, tool) ?? [];
      const isChanged = (key: string) => JSON.stringify(changed[key]) !== JSON.stringify(args[key]);
      const lost = Object.keys({ ...args, ...changed }).find((key) => !rewritable.includes(key) && isChanged(key));
      if (lost) throw new Error(`Cursor cannot change the ${lost} of a ${tool} call`);
      return changed;
    },
  };
}

/** `tool_output` is JSON text. For most tools it only sums up what the model got. */
function toolResult({ tool_output, tool_name }: JsonObject, isShell: boolean): JsonObject {
  const result = parseObject(asText(tool_output) ?? '');
  if (isShell) return shellResult(asText(result?.output) ?? '', Number(result?.exitCode));
  return { tool_response: (isMcp(tool_name) && result?.content) || result || tool_output };
}

/** A script that finds CURSOR_PLUGIN_ROOT set may answer with Cursor's keys. */
function fromDialect(answer: JsonObject, input: AnyInput, tools: Decoding['tools']): JsonObject {
  const { permission, user_message, agent_message, followup_message, ...more } = answer;
  const { additional_context, updated_input, updated_mcp_tool_output, ...rest } = more;
  const reason = followup_message ?? agent_message ?? user_message;
  if (permission === 'deny' || followup_message) Object.assign(rest, { decision: 'block', reason });
  if (rest.continue === false) rest.stopReason ??= reason;
  // An `allow` is left out, as Cursor's scripts give it to every call that they do not mind.
  const own = {
    additionalContext: additional_context,
    updatedInput: claudeArguments(updated_input, input, tools),
    updatedToolOutput: updated_mcp_tool_output,
    ...(permission === 'ask' && { permissionDecision: permission, permissionDecisionReason: reason }),
  };
  if (Object.values(own).every((value) => value === undefined)) return rest;
  const hookEventName = input.hook_event_name;
  return { ...rest, hookSpecificOutput: { hookEventName, ...own, ...asObject(rest.hookSpecificOutput) } };
}

function encode(native: string, reply: Reply): string {
  const { deny, input, output } = reply;
  if (native === 'stop') return replyText({ followup_message: deny === undefined ? undefined : STOP_FEEDBACK + deny });
  if (native === 'subagentStop') return replyText({ followup_message: deny });
  if (native === 'beforeSubmitPrompt' && deny !== undefined) return replyText({ continue: false, user_message: deny });
  return replyText({
    // Despite its name, `user_message` is the text that the model gets.
    ...(deny !== undefined && { permission: 'deny', user_message: deny }),
    additional_context: native === BEFORE_MCP ? undefined : contextWithMessage(native, reply),
    updated_input: input,
    updated_mcp_tool_output: output,
  });
}

/** A message can reach the user only through the model. It is left out where it would cost the context. */
function contextWithMessage(native: string, { context, message }: Reply): string | undefined {
  if (message === undefined) return context;
  const both = [context, FOR_THE_USER.replace('%s', () => message)].filter(Boolean).join('\n\n');
  return native === 'preToolUse' && both.length > TOOL_CONTEXT_CAP ? context : both;
}
