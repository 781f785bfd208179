// Codex logs a call twice: as the model's request and its output, and as an item once the tool has run. A refused call
// has no item, and a call from a script (code mode) has nothing else. So both are read, and they share their id.
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import {
  type CallRecord,
  type SessionRecord,
  type TranscriptFormat,
  textOf,
  textRecord,
  usageOf,
} from '../../transcript/format.ts';
import { PATCH_TOOL } from './quirks.ts';

/** In code mode the model's only tool. Hooks see the calls that its script makes, and not the script. */
const SCRIPT_TOOL = 'exec';
const STILL_RUNNING = /^Chunk ID: .*\nWall time: .*\nProcess running with session ID/;
/** Only its text tells that a call with no item failed. */
const FAILURE = /^(.{0,20} blocked by PreToolUse hook|\w+ (verification )?failed\b|aborted\b|unsupported call)/;

export const format: TranscriptFormat = {
  recordsOf({ type, payload }) {
    const fields = asObject(payload);
    if (type === 'token_usage_record') return [usageRecord(fields)];
    if (type === 'response_item') return requestRecords(fields);
    return type === 'event_msg' && fields.type === 'item_completed' ? itemRecords(asObject(fields.item)) : [];
  },
};

function requestRecords({
  type,
  call_id,
  name,
  namespace,
  input,
  arguments: json,
  output,
}: JsonObject): SessionRecord[] {
  const id = String(call_id);
  if (type === 'function_call') return [functionCall(id, String(name), asText(namespace) ?? '', parsed(json))];
  if (type === 'custom_tool_call')
    return name === SCRIPT_TOOL ? [] : [{ type: 'call', id, tool: String(name), args: { command: input } }];
  if (type !== 'function_call_output' && type !== 'custom_tool_call_output') return [];
  const text = textOf(output);
  return STILL_RUNNING.test(text) ? [] : [{ type: 'result', id, output: text, failed: FAILURE.test(text) }];
}

/** By the name and arguments that Codex gives its hooks. */
function functionCall(id: string, name: string, namespace: string, args: JsonObject): CallRecord {
  if (name === 'exec_command') return { type: 'call', id, tool: 'Bash', args: { command: args.cmd } };
  if (namespace.startsWith('mcp__')) return { type: 'call', id, tool: `${namespace}__${name}`, args };
  return { type: 'call', id, tool: namespace === 'collaboration' ? namespace + name : name, args };
}

function itemRecords(item: JsonObject): SessionRecord[] {
  const id = String(item.id);
  const finished = (tool: string, args: unknown, output: string): SessionRecord[] => [
    { type: 'call', id, tool, args },
    { type: 'result', id, output, failed: item.status !== 'completed' },
  ];
  switch (item.type) {
    case 'UserMessage':
      return textRecord('prompt', textOf(item.content));
    case 'AgentMessage':
      return textRecord('answer', textOf(item.content));
    case 'HookPrompt':
      return textRecord('stop-feedback', textOf(item.fragments));
    case 'CommandExecution':
      // The shell and its options come before the model's line.
      return finished('Bash', { command: [item.command].flat().at(-1) }, textOf(item.aggregated_output));
    case 'FileChange':
      return finished(PATCH_TOOL, { command: patchOf(item.changes) }, textOf(item.stdout) + textOf(item.stderr));
    case 'McpToolCall': {
      const output = textOf(asObject(item.result).content ?? asObject(item.error).message);
      return finished(`mcp__${item.server}__${item.tool}`.replace(/\W/g, '_'), item.arguments, output);
    }
    default:
      return [];
  }
}

/** The patch that makes these changes, so that it is split into calls as a hook's input is. */
function patchOf(changes: unknown): string {
  const linesOf = (text: unknown) => (textOf(text) ? textOf(text).replace(/\n$/, '').split('\n') : []);
  const sections = Object.entries(asObject(changes)).flatMap(([file, change]) => {
    const { type, content, unified_diff, move_path } = asObject(change);
    if (type === 'add') return [`*** Add File: ${file}`, ...linesOf(content).map((line) => `+${line}`)];
    if (type === 'delete') return [`*** Delete File: ${file}`];
    const hunks = linesOf(unified_diff).filter((line) => /^[ +@-]/.test(line));
    return [`*** Update File: ${file}`, ...(move_path ? [`*** Move to: ${move_path}`] : []), ...hunks];
  });
  return ['*** Begin Patch', ...sections, '*** End Patch'].join('\n');
}

function usageRecord({ model, usage }: JsonObject): SessionRecord {
  const counts = asObject(usage);
  return {
    type: 'usage',
    model: asText(model),
    usage: usageOf({
      input: counts.input_tokens,
      output: counts.output_tokens,
      cacheRead: counts.cached_input_tokens,
      cacheWrite: counts.cache_write_input_tokens,
    }),
  };
}

/** The model writes the arguments, so they may not be JSON. */
function parsed(json: unknown): JsonObject {
  try {
    return asObject(JSON.parse(String(json)));
  } catch {
    return {};
  }
}
