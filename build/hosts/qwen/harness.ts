import { join } from 'node:path';
import fs from 'fs-extra';
import { openAiChat } from '../../adapter/harness/model-apis/openai-chat.ts';
import { connectAcp, lonePrompt, oneShot } from '../../adapter/harness/real/connections.ts';
import { installByCopy } from '../../adapter/harness/real/install.ts';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { captures } from '../../adapter/harness/real/process.ts';
import { toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Connection, Driver, Json, ModelApi, Run } from '../../adapter/harness/real/types.ts';
import { claudePayload, readClaudeAnswer } from '../../adapter/harness/replay/claude-like.ts';
import {
  commandReplay,
  mcpServersIn,
  paste,
  readJson,
  regexMatches,
  serverLaunch,
} from '../../adapter/harness/replay/commands.ts';
import { jsonObject } from '../../adapter/harness/replay/effects.ts';
import { callsOf } from '../../adapter/harness/replay/inputs.ts';
import type { Exchange, Reading } from '../../adapter/harness/replay/types.ts';
import { eventInfo } from '../../model/events.ts';
import * as captured from './payloads/index.ts';
import { transcriptLines } from './replayed-transcript.ts';

const MANIFEST = 'qwen-extension.json';
const SETTINGS_FILE = '.qwen/settings.json';
const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  // Each of these would make model requests of its own.
  ui: { enableFollowupSuggestions: false },
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
  tools: {
    // Its own ripgrep is made executable by an install script.
    useRipgrep: false,
    // The default in its terminal UI. `--prompt` would use pipes, and at times lose what a quick command printed.
    shell: { enableInteractiveShell: true },
  },
};

const chat = openAiChat(/<state_snapshot>/);
/** Just enough to set off a compaction. With more, Qwen Code would compact again at once, or refuse to go on. */
const FULL_CONTEXT = 168_000;
const api: ModelApi = {
  ...chat,
  write(reply, body, path) {
    // It drops a summary unless the reported usage shows that it saves tokens.
    const tokens = Math.max(reply.tokens, Math.ceil(JSON.stringify(body).length / 4));
    return chat.write({ ...reply, tokens: Math.min(tokens, FULL_CONTEXT) }, body, path);
  },
};

export const driver: Driver = {
  name: 'qwen',
  package: '@qwen-code/qwen-code',
  version: '0.24.4',
  executable: 'qwen',
  node: '22.19.0',
  api,
  needsRead: true,
  tools: {
    Bash: ({ run_in_background, ...input }) => ({
      name: 'run_shell_command',
      input: { ...input, is_background: run_in_background },
    }),
    Write: toolNamed('write_file'),
    Edit: toolNamed('edit'),
    Read: toolNamed('read_file'),
    Glob: toolNamed('glob'),
    Grep: toolNamed('grep_search'),
    Agent: ({ prompt, description = 'A task', subagent_type = 'general-purpose' }) => ({
      name: 'agent',
      input: { description, prompt, subagent_type, run_in_background: false },
    }),
    mcp: ({ server, tool }, input) => ({ name: `mcp__${server}__${tool}`, input }),
  },

  async configure({ home, modelUrl }) {
    await fs.outputJson(join(home, SETTINGS_FILE), SETTINGS);
    return {
      OPENAI_API_KEY: 'dummy',
      OPENAI_BASE_URL: `${modelUrl}/v1`,
      OPENAI_MODEL: 'scripted',
      QWEN_CODE_NO_RELAUNCH: 'true',
      QWEN_CODE_SUPPRESS_YOLO_WARNING: '1',
    };
  },

  // The copy that `extensions install` makes, without the seconds that it takes.
  install: (run) => installByCopy(run, '.qwen/extensions', MANIFEST),

  async connect(run, actions, resume) {
    const args = ['--auth-type', 'openai', '--approval-mode', run.permissions === 'granted' ? 'yolo' : 'default'];
    const prompt = run.permissions === 'granted' && !run.watchesEnd && !resume ? lonePrompt(actions) : undefined;
    if (prompt === undefined) return overAcp(run, args, resume);
    return oneShot(async () => {
      const { stderr } = await run.start([`--prompt=${prompt}`, ...args]).finish();
      run.report.notices.push(...captures(stderr, /^(.+)$/gm));
    });
  },

  async inspect({ report }, body) {
    const text = textsOf(body?.messages).join('\n');
    report.skills.push(...captures(text, /<skill>\s*<name>\s*(\S+)/g));
    const agent = body?.tools.find((tool: Json) => tool.function.name === 'agent');
    report.agents.push(...captures(agent?.function.description ?? '', /^- \*\*(\S+)\*\*: /gm));
  },
};

/** Unlike `--prompt`, this takes several prompts, asks for permission, and ends the session. */
async function overAcp(run: Run, args: string[], resume: boolean): Promise<Connection> {
  const host = run.start(['--acp', ...args]);
  // The model's own words arrive in the same kind of update as a hook's message.
  const connection = await connectAcp(host, run, resume, /^(.+)$/s);
  return {
    act: (action) =>
      connection.act('prompt' in action ? action : { prompt: 'compact' in action ? '/compress' : '/clear' }),
    close: () => host.finish(),
  };
}

export const replay = commandReplay({
  owns: ({ transcript_path = '', tool_call_id }) => transcript_path.includes('/.qwen/') || tool_call_id !== undefined,
  refusal: /^(\[[\w.-]+\/[\w.-]+\] |The hook \S+ |(Permission denied|Tool execution blocked) by hook)/,
  ownRefusal: /^File .* has not been read in this session/,
  declined: /canceled by the user/,
  unknownTool: /^Tool "\S+" not found/,
  serverFiles: [MANIFEST],
  addMcpServers: mcpServersIn(SETTINGS_FILE),
  projectFile: SETTINGS_FILE,
  transcript: (id) => `.qwen/projects/project/chats/${id}.jsonl`,
  transcriptLines,
  captured,
  call: callsOf(driver, {
    WebFetch: ({ url, prompt = '' }) => ({ name: 'web_fetch', input: { url, prompt } }),
    WebSearch: toolNamed('web_search'),
    TodoWrite: toolNamed('todo_write'),
    Skill: toolNamed('skill'),
    NotebookEdit: toolNamed('notebook_edit'),
    Monitor: toolNamed('monitor'),
  }),

  hooksFile(root) {
    const { name, hooks } = readJson(root, MANIFEST);
    if (!/^[\w.-]+$/.test(name ?? '')) throw new Error('its manifest lacks a valid name');
    return join(root, hooks ? MANIFEST : 'hooks/hooks.json');
  },

  translate(event, { tool_response, error, ...fields }, stage) {
    if (!(event in captured) || fields.source === 'fork') return undefined;
    const failed = event === 'PostToolUseFailure';
    const text =
      fields.call?.name === 'run_shell_command'
        ? shellReport(fields.call.input.command, fields.output, failed)
        : fields.output;
    if (event === 'PostToolUse') fields.tool_response = { llmContent: text, returnDisplay: fields.output };
    if (failed || event === 'StopFailure') fields.error = failed ? text : error;
    if (event === 'UserPromptSubmit') fields.submitted_prompt = fields.prompt;
    if (event === 'SessionEnd' && fields.reason !== 'clear') fields.reason = 'prompt_input_exit';
    return claudePayload(event, fields, stage);
  },

  matches({ event, matcher }, payload) {
    const key = eventInfo(event).subject;
    return !key || !matcher || matcher === '*' || regexMatches(matcher, String(payload[key]));
  },

  launch({ type, command, env = {}, timeout = 60, root }, { id, project }) {
    if (type !== 'command') return undefined;
    const inExtension = (text: string) => paste(text, { extensionPath: root, CLAUDE_PLUGIN_ROOT: root });
    const own = Object.entries<string>(env).map(([name, value]) => [name, inExtension(value)]);
    const folders = { QWEN_PROJECT_DIR: project, GEMINI_PROJECT_DIR: project, CLAUDE_PROJECT_DIR: project };
    return {
      argv: ['/bin/bash', '-c', inExtension(command)],
      env: { ...folders, QWEN_CODE_SESSION_ID: id, ...Object.fromEntries(own) },
      timeoutMs: timeout < 1000 ? timeout * 1000 : timeout,
    };
  },

  launchServer: (server, { root, project, env }) =>
    serverLaunch(server, server.cwd ?? project, { extensionPath: root, workspacePath: project }, env),

  toolOutput: ({ tool_response, error }) => error ?? textsOf(tool_response.llmContent).join('\n'),
  read,
});

const shellReport = (command: string, output: string, failed: boolean) =>
  [
    `Command: ${command}`,
    'Directory: (root)',
    `Output: ${output || '(empty)'}`,
    'Error: (none)',
    `Exit Code: ${Number(failed)}`,
    'Signal: (none)',
    'Process Group PGID: (none)',
  ].join('\n');

function read(event: string, { exitCode, stdout, stderr }: Exchange): Reading {
  const isPlainContext = exitCode === 0 && /^(SessionStart|UserPromptSubmit)$/.test(event);
  const plain = exitCode === 2 && stderr.trim() ? { decision: 'block', reason: stderr.trim() } : {};
  const answer =
    jsonObject(stdout) ?? (isPlainContext ? { hookSpecificOutput: { additionalContext: stdout.trim() } } : plain);
  const { context, message, deny, ask, halt, allow, input } = readClaudeAnswer(event, answer);
  switch (event) {
    case 'SessionStart':
    case 'UserPromptExpansion':
    case 'PostToolUseFailure':
      return { context };
    case 'UserPromptSubmit':
      return { context, deny, halt };
    case 'PreToolUse':
      return { deny: deny || halt, ask };
    case 'PermissionRequest':
      return { deny, allow, input };
    case 'PostToolUse':
      return halt ? { output: String(halt) } : { context };
    // `continue: false` keeps the agent going too.
    case 'Stop':
    case 'SubagentStop':
      return { deny: deny || halt, message: event === 'Stop' ? message : undefined };
    default:
      return {};
  }
}
