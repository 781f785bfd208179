// Cursor cannot be run, so it has no driver, and this replay follows the hook runner in @cursor/sdk 1.5.3.
import fs from 'node:fs';
import path from 'node:path';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import { commandReplay, paste, readJson, regexMatches, serverLaunch } from '../../adapter/harness/replay/commands.ts';
import { jsonObject } from '../../adapter/harness/replay/effects.ts';
import type { HostCall, Json, PayloadRecipe, Reading, Replay } from '../../adapter/harness/replay/types.ts';
import type { EventName } from '../../model/events.ts';
import * as captured from './payloads/index.ts';

const NATIVES: Partial<Record<EventName, string>> = {
  SessionStart: 'sessionStart',
  UserPromptSubmit: 'beforeSubmitPrompt',
  PreToolUse: 'preToolUse',
  PostToolUse: 'postToolUse',
  PostToolUseFailure: 'postToolUseFailure',
  SubagentStart: 'subagentStart',
  SubagentStop: 'subagentStop',
  Stop: 'stop',
  PreCompact: 'preCompact',
  SessionEnd: 'sessionEnd',
};
const OTHER_EVENTS =
  /^(before(ShellExecution|(Tab)?FileRead|ReadFile)|after((Shell|MCP)Execution|(Tab)?FileEdit|Agent(Response|Thought))|workspaceOpen)$/;
/** On these events, output that is not JSON blocks the action. */
const PERMISSION_EVENTS = ['preToolUse', 'beforeMCPExecution', 'subagentStart'];
const TAKES_CONTEXT = /^(sessionStart|beforeSubmitPrompt|preToolUse|postToolUse(Failure)?|subagentStart)$/;
const TOOL_CONTEXT_CAP = 10_000;
const MANIFEST_KEYS =
  `name displayName description version minClientVersions author publisher homepage repository license
  logo keywords category tags commands agents skills rules hooks variables mcpServers`.split(/\s+/);
const REWRITABLE = ['command', 'cwd', 'timeout', 'file_path', 'pattern', 'url'];

/** A call as hooks get it. An MCP call's server, and the text that an edit replaces, are in no tool event. */
type CursorCall = HostCall & { server?: string; replaces?: string };

const CALLS: Record<string, (input: Json) => CursorCall> = {
  Bash: ({ command }) => ({ name: 'Shell', input: { command, cwd: '' } }),
  Write: ({ file_path, content }) => ({ name: 'Write', input: { file_path, content } }),
  Edit: ({ file_path, old_string, new_string }) => ({
    name: 'Write',
    input: { file_path, content: new_string },
    replaces: old_string,
  }),
  Read: ({ file_path }) => ({ name: 'Read', input: { file_path } }),
  Grep: ({ pattern, path, glob }) => ({ name: 'Grep', input: { pattern, file_path: path, glob } }),
  WebFetch: ({ url }) => ({ name: 'Fetch', input: { url } }),
  WebSearch: (input) => ({ name: 'WebSearch', input }),
  Agent: (input) => ({ name: 'Task', input }),
};

const transcriptLines: Replay['transcriptLines'] = (note) => {
  const line = (role: string, block: object) => [{ role, message: { content: [block] } }];
  if (note.kind === 'start' || note.kind === 'result') return [];
  if (note.kind === 'answer') return line('assistant', { type: 'text', text: note.text });
  if (note.kind !== 'call') return line('user', { type: 'text', text: `<user_query>\n${note.text}\n</user_query>` });
  const { name, input } = note.asClaude.name === 'Edit' ? { ...note.asClaude, name: 'StrReplace' } : note.call;
  const { file_path, content, ...rest } = input;
  return line('assistant', { type: 'tool_use', name, input: { path: file_path, contents: content, ...rest } });
};

export const replay = commandReplay({
  owns: (payload) => 'cursor_version' in payload,
  serverFiles: ['.mcp.json'],
  transcriptLines,
  projectFile: '.cursor/hooks.json',
  transcript: (id) => `.cursor/projects/project/agent-transcripts/${id}/${id}.jsonl`,
  captured,

  hooksFile(root) {
    const manifest = readJson(root, '.cursor-plugin/plugin.json');
    const unknown = Object.keys(manifest).find((key) => !MANIFEST_KEYS.includes(key));
    if (unknown) throw new Error(`Cursor's schema does not allow the manifest's key "${unknown}"`);
    return path.join(root, typeof manifest.hooks === 'string' ? manifest.hooks : 'hooks/hooks.json');
  },

  check(_file, handlers) {
    for (const { event, matcher = '', command = '', root } of handlers) {
      if (!(event in captured) && !OTHER_EVENTS.test(event)) throw new Error(`it has the unknown event "${event}"`);
      new RegExp(matcher === '*' ? '' : matcher);
      // Comments are stripped from a project's file with no regard to strings.
      if (!root && /\/\/|\/\*.*\*\//.test(command + matcher)) throw new Error(`a ${event} hook holds a comment's mark`);
    }
  },

  call(tool, input) {
    const mcp = mcpToolOf(tool);
    if (mcp)
      return { name: `MCP:${mcp.tool}`, input, server: mcp.plugin ? `plugin-${mcp.plugin}-${mcp.server}` : mcp.server };
    return Object.hasOwn(CALLS, tool) ? CALLS[tool]?.(input) : undefined;
  },

  translate(event, fields, { project }) {
    const native = NATIVES[event];
    // Only a new chat starts a session.
    if (!native || (event === 'SessionStart' && !/^(startup|clear)$/.test(fields.source))) return undefined;
    const { session_id, transcript_path, prompt, trigger, agent_type } = fields;
    const values = {
      conversation_id: session_id,
      parent_conversation_id: session_id,
      session_id,
      workspace_roots: [project],
      transcript_path,
      prompt,
      trigger,
      subagent_type: agent_type === 'general-purpose' ? 'generalPurpose' : agent_type,
      summary: fields.last_assistant_message,
      loop_count: fields.stop_hook_active ? 1 : 0,
    };
    return fields.call ? withCall({ native, values }, fields, project) : { native, values };
  },

  toolOutput({ tool_output, error_message }) {
    const result = jsonObject(tool_output ?? '');
    return error_message ?? result?.output ?? textsOf(result?.content).join('\n');
  },

  launchServer: (server, { root, project, env }) =>
    serverLaunch(server, server.cwd ?? project, { CLAUDE_PLUGIN_ROOT: root, CURSOR_PLUGIN_ROOT: root }, env),

  matches({ event, matcher }, { tool_name, subagent_type }) {
    const subject = event === 'beforeMCPExecution' ? `MCP:${tool_name}` : (tool_name ?? subagent_type);
    return !matcher || matcher === '*' || subject === undefined || regexMatches(matcher, subject);
  },

  launch({ type = 'command', command, event, timeout = 60, root }, { project }) {
    if (type !== 'command') return undefined;
    const roots = { CURSOR_PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root };
    return {
      argv: ['/bin/bash', '-c', paste(command, roots)],
      cwd: /^(stop|subagentStop)$/.test(event) ? undefined : root,
      env: { ...roots, CURSOR_PROJECT_DIR: project, CLAUDE_PROJECT_DIR: project, CURSOR_VERSION: '1.5.3' },
      timeoutMs: timeout * 1000,
    };
  },

  read(event, { exitCode, stdout, stderr, payload }) {
    const asksPermission = PERMISSION_EVENTS.includes(event);
    if (exitCode === 2 && (asksPermission || event === 'beforeSubmitPrompt')) return { deny: stdout || stderr || true };
    if (exitCode !== 0 || !stdout.trim()) return {};
    const answer = jsonObject(stdout) ?? jsonObject(stdout.trim().split('\n').at(-1) ?? '');
    if (!answer) return asksPermission ? { deny: 'The hook returned invalid JSON.' } : {};
    return readAnswer(event, answer, payload);
  },
});

/** Cursor fires preToolUse for an MCP call too, but only its second event names the server. */
function withCall(
  { native, values }: PayloadRecipe,
  { call, output, originalFile }: Json,
  project: string,
): PayloadRecipe {
  const { name, server, replaces } = call as CursorCall;
  if (server && native === 'preToolUse') {
    const own = {
      tool_name: name.replace('MCP:', ''),
      tool_input: JSON.stringify(call.input),
      mcp_server_name: server,
    };
    return { native: 'beforeMCPExecution', values: { ...values, ...own } };
  }
  const input = { ...call.input };
  if (replaces !== undefined) {
    const file = path.resolve(project, input.file_path);
    const before: string = originalFile ?? (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : replaces);
    input.content = before.replace(replaces, () => input.content);
  }
  const summary = server
    ? { content: [{ type: 'text', text: output }] }
    : { file_path: input.file_path, success: true };
  const tool_output = JSON.stringify(name === 'Shell' ? { output, exitCode: 0 } : summary);
  return {
    native,
    values: { ...values, tool_name: name, tool_input: input, tool_output, error_message: output || undefined },
  };
}

function readAnswer(event: string, answer: Json, payload: Json): Reading {
  const { additional_context: context, user_message, updated_input, updated_mcp_tool_output } = answer;
  const isTooLong = event.includes('ToolUse') && context?.length > TOOL_CONTEXT_CAP;
  const taken: string | undefined = TAKES_CONTEXT.test(event) && !isTooLong ? context : undefined;
  // The replay's model does as it is asked, and passes a message on.
  const [own, message] = taken?.split(/(?:^|\n\n)Tell the user this, once: /) ?? [];
  const reading: Reading = { context: own, message };
  if (PERMISSION_EVENTS.includes(event) && answer.permission === 'deny') reading.deny = user_message || true;
  if (event === 'beforeSubmitPrompt' && answer.continue === false) reading.deny = user_message || true;
  if (event === 'stop' || event === 'subagentStop') reading.deny = answer.followup_message;
  if (event === 'postToolUse' && payload.tool_name.startsWith('MCP:')) reading.output = updated_mcp_tool_output;
  if (event === 'preToolUse' && updated_input) {
    const heeded = Object.entries(updated_input).filter(([key]) => REWRITABLE.includes(key));
    reading.input = { ...payload.tool_input, ...Object.fromEntries(heeded) };
  }
  return reading;
}
