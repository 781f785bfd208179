import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { anthropicMessages } from '../../adapter/harness/model-apis/anthropic.ts';
import { connectStreamJson, STREAM_JSON } from '../../adapter/harness/real/connections.ts';
import { jsonLines, startProcess } from '../../adapter/harness/real/process.ts';
import { callsAny, everyStep, nativeCall, toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Driver, HostProcess, HostReport, Json, NativeCall, Run } from '../../adapter/harness/real/types.ts';
import { BLOCKABLE, claudeMatches, claudePayload, readClaudeAnswer } from '../../adapter/harness/replay/claude-like.ts';
import {
  commandReplay,
  mcpServersIn,
  paste,
  readJson,
  regexMatches,
  serverLaunch,
} from '../../adapter/harness/replay/commands.ts';
import { jsonObject } from '../../adapter/harness/replay/effects.ts';
import type { ManifestHandler } from '../../adapter/harness/replay/types.ts';
import { isObject } from '../../model/json.ts';
import { findOnWindows } from '../../util/windows-programs.ts';
import * as captured from './payloads/index.ts';
import { transcriptLines } from './replayed-transcript.ts';
import { responseText, toolResponse } from './tool-results.ts';
import { optionPlaceholders, optionVariables, setOptions } from './user-options.ts';

/** Claude sends its notification only once a question has stood for six seconds. */
const NOTIFY_MS = 6500;
/** Claude does not wait for its StopFailure hooks. */
const STOP_FAILURE_MS = 1500;
/** What Claude passes over at the start of a command, before it tries a rule. */
const RULE_SKIPS = /^(?:(?:\w+=\S*|do|then|else|if|env|time|nice|nohup|timeout \S+) +)+/;
const SEARCH_TOOLS = ['Glob', 'Grep'];

export const driver: Driver = {
  name: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  executable: 'claude',
  postinstall: 'install.cjs',
  api: anthropicMessages(/Your task is to create a detailed summary of/),
  plainTools: ['Skill'],
  tools: {
    Bash: toolNamed('Bash'),
    Write: toolNamed('Write'),
    Edit: toolNamed('Edit'),
    Read: toolNamed('Read'),
    Glob: toolNamed('Glob'),
    Grep: toolNamed('Grep'),
    Agent: (input) => ({
      name: 'Agent',
      input: { description: 'Subtask', subagent_type: 'general-purpose', run_in_background: false, ...input },
    }),
    mcp: ({ plugin, server, tool }, input) => ({
      name: `mcp__${plugin ? `plugin_${plugin}_` : ''}${server}__${tool}`.replace(/[^\w-]/g, '_'),
      input,
    }),
  },

  configure: async ({ modelUrl }) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ENABLE_TOOL_SEARCH: 'false',
  }),

  async connect(run, _actions, resume) {
    const args = [
      ...['-p', ...STREAM_JSON, '--verbose', '--include-hook-events', '--permission-mode', 'default'],
      ...run.plugins.flatMap((folder) => ['--plugin-dir', folder]),
      // A headless run never asks for trust, so an untrusted project is one whose settings are left out.
      ...(run.trustProject ? [] : ['--setting-sources', 'user']),
      ...(resume ? ['--continue'] : []),
      ...(run.permissions === 'ask' ? ['--permission-prompt-tool', 'stdio'] : []),
      ...allowedTools(run).flatMap((tool) => ['--allowedTools', tool]),
    ];
    const host = run.start(args, run.tap ? { CLAUDE_CODE_SHELL_PREFIX: run.tap } : {});
    host.listen((event) => note(event, run.report));
    return {
      ...connectStreamJson(host, { refuseAfterMs: run.lingers ? NOTIFY_MS : 0, afterErrorMs: STOP_FAILURE_MS }),
      beforeCall: (call) => markAsRead(host, call),
    };
  },
};

/** Claude changes no file that the model has not read. A real Read would set off hooks that the steps do not mean to. */
async function markAsRead(host: HostProcess, { name, input }: NativeCall): Promise<void> {
  const file = (input as Json).file_path;
  const stats = (name === 'Write' || name === 'Edit') && fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return;
  const request_id = randomUUID();
  const request = { subtype: 'seed_read_state', path: file, mtime: Math.ceil(stats.mtimeMs) };
  host.send({ type: 'control_request', request_id, request });
  await host.until(({ response }) => response?.request_id === request_id);
}

/** Tools are allowed by name, since root may not bypass permissions. Naming a search tool also turns it on. */
function allowedTools({ steps, permissions, cwd }: Run): string[] {
  const searches = SEARCH_TOOLS.filter((tool) => callsAny(everyStep(steps), [tool]));
  if (permissions === 'ask') return searches;
  const usual = Object.keys(driver.tools).filter((tool) => !SEARCH_TOOLS.includes(tool));
  const others = everyStep(steps).filter((step) => 'mcp' in step || 'native' in step);
  return [...usual, ...searches, ...others.map((step) => nativeCall(driver.tools, step, cwd).name)];
}

function note(event: Json, report: HostReport): void {
  if (event.type !== 'system') return;
  if (event.subtype === 'init') {
    report.skills.push(...event.skills);
    report.agents.push(...event.agents);
    const worded = (problems: Json[] = [], label = '') =>
      problems.map(({ plugin, message }) => `${label}${plugin}: ${message}`);
    report.problems.push(...worded(event.plugin_errors), ...worded(event.plugin_warnings, 'warning: '));
  } else if (event.subtype === 'hook_response' && event.hook_event === 'SessionStart') {
    // A headless run shows a start-up message nowhere else.
    report.notices.push(...jsonLines(event.stdout).flatMap((reply) => reply.systemMessage ?? []));
  } else if (typeof (event.content ?? event.text) === 'string') report.notices.push(event.content ?? event.text);
}

const PLAIN_IS_CONTEXT = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];
const NO_CONTEXT = ['PermissionRequest', 'PreCompact', 'PostCompact', 'SessionEnd'];
/** Claude's own events that a hook can refuse, beside those that other hosts took over. */
const ALSO_BLOCKABLE =
  /^(UserPromptExpansion|PreCompact|PreModelSwitch|PreSkillShellCommand|TeammateIdle|TaskCreated|TaskCompleted|ConfigChange)$/;
/** These decide as PreToolUse does. */
const ASKS_PERMISSION = /^(PreModelSwitch|PreSkillShellCommand)$/;
const ENV_FILE = '.claude/session-env.sh';
const ENV_FILE_MS = 60_000;
const TOP_TYPES = { continue: 'boolean', stopReason: 'string', systemMessage: 'string', reason: 'string' };

export const replay = commandReplay({
  owns: () => false,
  refusal: /^PreToolUse:\S+ hook error:/,
  declined: /^The user refused\./,
  ownRefusal: /^<tool_use_error>(File has not been read yet|Unknown skill)/,
  unknownTool: /^<tool_use_error>Error: No such tool available/,
  mereWarning: /^warning: /,
  serverFiles: ['.mcp.json', '.claude-plugin/plugin.json'],
  transcriptLines,
  setOptions,
  addMcpServers: mcpServersIn('.claude.json'),
  projectFile: '.claude/settings.json',
  transcript: (id) => `.claude/projects/project/${id}.jsonl`,
  dataDir: (plugin) => `.claude/plugins/data/${plugin}-scratch`,
  createsDataDir: true,
  call: (name, input) => ({ name, input }),
  captured,

  hooksFile(root) {
    if (fs.existsSync(path.join(root, '.claude-plugin/plugin.json'))) readJson(root, '.claude-plugin/plugin.json');
    return path.join(root, 'hooks/hooks.json');
  },

  check(file, handlers) {
    if (!isObject(file.hooks)) throw new Error('the file lacks its "hooks" wrapper');
    const bad = handlers.find(({ type, command }) => !type || (type === 'command' && typeof command !== 'string'));
    if (bad) throw new Error(`a ${bad.event} handler has no type or no command`);
  },

  translate(event, fields, stage) {
    const { call, output } = fields;
    const id = call && event !== 'PermissionRequest' && { permission_mode: 'default', tool_use_id: 'toolu_1' };
    const response = event === 'PostToolUse' && { tool_response: toolResponse(call, output, fields.originalFile) };
    const error = event === 'PostToolUseFailure' && call.name !== 'Bash' && output && { error: output };
    return claudePayload(event, { ...id, ...response, ...error, ...fields }, stage);
  },

  toolOutput: ({ tool_name, tool_response, error }) => error ?? responseText(tool_name, tool_response) ?? '',

  async shellVariables({ home, env }) {
    const file = path.join(home, ENV_FILE);
    if (!fs.existsSync(file)) return {};
    const line = '. "$0" >/dev/null; exec "$1" -p "JSON.stringify(process.env)"';
    const shell = startProcess(['/bin/bash', '-c', line, file, process.execPath], Date.now() + ENV_FILE_MS, { env });
    return jsonObject((await shell.finish()).stdout) ?? {};
  },

  launchServer(server, { root, data, project, home, plugin, env }) {
    const folders = { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project };
    return serverLaunch(server, project, folders, { ...env, ...optionPlaceholders(home, plugin, root) });
  },

  matches: (handler, payload) => (!handler.if || ruleMatches(handler.if, payload)) && matcherTakes(handler, payload),

  launch({ type, command, args, timeout = 600, event, root }, { id, project, home, plugin, data }) {
    if (type !== 'command') return undefined;
    const folders = { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project };
    const envFile = /^(SessionStart|Setup)$/.test(event) ? path.join(home, ENV_FILE) : undefined;
    const options = root && plugin ? optionVariables(home, plugin) : {};
    return {
      argv: args ? [command, ...args].map((word) => paste(word, folders)) : ['/bin/sh', '-c', command],
      powershell: process.platform !== 'win32' || args || findOnWindows('bash') ? undefined : command,
      env: { ...folders, ...options, CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: id, CLAUDE_ENV_FILE: envFile },
      timeoutMs: event === 'SessionEnd' && root ? 1500 : timeout * 1000,
    };
  },

  read(event, { exitCode, stdout, stderr, payload }, handler) {
    const answer = jsonObject(stdout);
    if (handler.async) return { context: answer?.hookSpecificOutput?.additionalContext };
    if (exitCode === 2) {
      const missingFile = !stdout && /No such file or directory|can't open/.test(stderr);
      const forgiven = missingFile && /^(Stop|UserPromptSubmit)$/.test(event);
      return (BLOCKABLE.test(event) || ALSO_BLOCKABLE.test(event)) && !forgiven ? { deny: stderr || true } : {};
    }
    if (!answer) return exitCode === 0 && PLAIN_IS_CONTEXT.includes(event) ? { context: stdout } : {};
    if (!isValid(event, answer)) return {};
    const reading = readClaudeAnswer(ASKS_PERMISSION.test(event) ? 'PreToolUse' : event, answer);
    if (ALSO_BLOCKABLE.test(event) && answer.decision === 'block') reading.deny = answer.reason || true;
    if (event === 'PostToolUse') {
      const { updatedToolOutput, updatedMCPToolOutput } = answer.hookSpecificOutput ?? {};
      const forMcp = payload.tool_name.startsWith('mcp__') ? updatedMCPToolOutput : undefined;
      reading.output = responseText(payload.tool_name, updatedToolOutput ?? forMcp);
    }
    if (event === 'SessionStart') reading.halt = false;
    // Context after a stop makes the model go on, as a refusal does.
    if (event.endsWith('Stop') && reading.context) reading.deny ||= true;
    return reading;
  },
});

function matcherTakes(handler: ManifestHandler, payload: Json): boolean {
  const options = { nameList: /^[\w|, -]+$/, aliases: { Agent: ['Task'] } };
  if (!handler.event.endsWith('ModelSwitch')) return claudeMatches(handler, payload, options);
  // A model goes by its name with no provider, date or `[1m]`, and one that Claude does not know matches everything.
  const to_model = /claude-[a-z]+(-\d{1,2}\b)+/.exec(payload.to_model)?.[0];
  return !to_model || claudeMatches(handler, { to_model }, options);
}

/** One wrong field voids the whole answer. */
function isValid(event: string, answer: Json): boolean {
  const { hookSpecificOutput: own, decision } = answer;
  if (Object.entries(TOP_TYPES).some(([key, type]) => key in answer && typeof answer[key] !== type)) return false;
  if (![undefined, 'block', 'approve'].includes(decision)) return false;
  return own === undefined || (own?.hookEventName === event && !(own.additionalContext && NO_CONTEXT.includes(event)));
}

/** A handler's `if`. A pattern is tried on each command of a line, or on a file's path, and matches nothing else. */
function ruleMatches(rule: string, { tool_name, tool_input = {}, cwd }: Json): boolean {
  const [, tool, pattern = '*'] = /^([^(]+)(?:\((.*)\))?$/.exec(rule) ?? [];
  if (tool !== tool_name || pattern === '*') return tool === tool_name;
  if (tool_input.file_path) {
    const [, start = '', rest = ''] = /^(\/\/|~\/|\.\/)?(.*)$/.exec(pattern) ?? [];
    // The home folder is not in the payload, so a pattern from there is tried at any depth.
    const [base, glob] = start === '//' ? ['/', `/${rest}`] : start === '~/' ? ['/', `**/${rest}`] : [cwd, rest];
    const file = path.relative(base, tool_input.file_path);
    return ignore.isPathValid(file) && ignore({ ignorecase: false }).add(glob).ignores(file);
  }
  const [words = '', ...anyMore] = pattern.split(/[ :]\*$/);
  const regex = `^${words.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}${anyMore.length ? '( |$)' : '$'}`;
  const line = String(tool_input.command ?? '').replace(/['"]/g, '');
  const commands = line.split(/\$\(|[;|&()`\n]/).map((each) => each.trim().replace(RULE_SKIPS, ''));
  return commands.some((command) => regexMatches(regex, command));
}
