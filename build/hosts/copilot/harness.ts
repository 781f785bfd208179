import fs from 'node:fs';
import path from 'node:path';
import glob from 'fast-glob';
import { openAiChat } from '../../adapter/harness/model-apis/openai-chat.ts';
import { connectAcp, lonePrompt, oneShot } from '../../adapter/harness/real/connections.ts';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { captures, jsonLines } from '../../adapter/harness/real/process.ts';
import { callsAny, everyStep, toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Driver, Json, Run, ScriptedStep } from '../../adapter/harness/real/types.ts';
import {
  commandReplay,
  mcpServersIn,
  paste,
  readJson,
  regexMatches,
  serverLaunch,
} from '../../adapter/harness/replay/commands.ts';
import { jsonObject, mergeEffects } from '../../adapter/harness/replay/effects.ts';
import { callsOf } from '../../adapter/harness/replay/inputs.ts';
import type { PayloadRecipe, Reading } from '../../adapter/harness/replay/types.ts';
import type { EventName } from '../../model/events.ts';
import * as captured from './payloads/index.ts';
import { shellOutput, transcriptLines } from './replayed-transcript.ts';

const ABOUT_PLUGINS = /plugin|hook|skill|agent|mcp|matcher/i;
/** Warnings that are no problem: a clean run logs them too, or they only record what a hook decided. */
const ROUTINE = /reload managed hooks|no configured processor|blocked by hook|Loading repo hooks/;

export const driver: Driver = {
  name: 'copilot',
  package: '@github/copilot',
  version: '1.0.102',
  executable: 'copilot',
  api: openAiChat(/^Please create a detailed summary of the conversation/),
  tools: {
    Bash: ({ command, description = 'Run a command' }) => ({ name: 'bash', input: { command, description } }),
    Write: ({ file_path, content }) => ({ name: 'create', input: { path: file_path, file_text: content } }),
    Edit: ({ file_path, old_string, new_string }) => ({
      name: 'edit',
      input: { path: file_path, old_str: old_string, new_str: new_string },
    }),
    Read: ({ file_path }) => ({ name: 'view', input: { path: file_path } }),
    Glob: ({ pattern, path }) => ({ name: 'glob', input: { pattern, paths: path } }),
    Grep: ({ pattern, path, glob }) => ({ name: 'grep', input: { pattern, paths: path, glob } }),
    Agent: ({ prompt, description = 'Subtask', subagent_type = 'general-purpose' }) => ({
      name: 'task',
      input: { prompt, description, agent_type: subagent_type, name: 'subtask', mode: 'sync' },
    }),
    mcp: ({ server, tool }, input) => ({ name: `${server}-${tool}`.replace(/[^\w-]/g, '-'), input }),
    patch: toolNamed('apply_patch'),
  },

  conflict(steps) {
    const replaced = callsAny(steps, ['Write', 'Edit', 'Grep']);
    return replaced && steps.some(isPatch) ? 'no Copilot model has a patch tool beside Write, Edit or Grep' : undefined;
  },

  configure: async ({ modelUrl, cache }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'scripted',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    // Without it, each fresh HOME gets its own 235 MB unpack.
    COPILOT_PKG_CACHE_HOME: cache,
  }),

  async connect(run, actions, resume) {
    const args = [
      ...run.plugins.flatMap((folder) => ['--plugin-dir', folder]),
      ...(run.permissions === 'granted' ? ['--allow-all'] : []),
    ];
    const env = {
      // The model's name picks the tools: this one has apply_patch in place of create and edit.
      ...(everyStep(run.steps).some(isPatch) && { COPILOT_MODEL: 'gpt-5.4' }),
      ...(run.trustProject && { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' }),
    };
    const prompt = lonePrompt(actions);
    if (prompt === undefined) {
      // Unlike `-p` and the terminal UI, ACP fires sessionEnd after every prompt, and runs a project's hooks untrusted.
      run.report.hidesMessages = 'Copilot CLI shows no messages in a headless session of several turns';
      return connectAcp(run.start(['--acp', ...args], env), run, resume, /^(?:Info|Warning|Error): (.*)/s);
    }
    if (resume) args.push('--continue');
    return oneShot(async () => {
      const { stdout } = await run.start([`--prompt=${prompt}`, ...args], env).finish();
      run.report.notices.push(...captures(stdout, /^[●!] (.*)/gm));
    });
  },

  async inspect(run, body) {
    const { report } = run;
    // Earlier sessions of this HOME are in the same files.
    const isOurs = (time = '') => Date.parse(time) >= run.began;
    const log = readAll(run, 'logs/*.log');
    for (const [, time, line = ''] of log.matchAll(/^(\S+) \[(?:ERROR|WARNING)\] (.*)/gm)) {
      if (isOurs(time) && ABOUT_PLUGINS.test(line) && !ROUTINE.test(line)) report.problems.push(line);
    }
    for (const { type, data, timestamp } of jsonLines(readAll(run, 'session-state/*/events.jsonl'))) {
      if (isOurs(timestamp) && /^session\.(info|warning|error)$/.test(type)) report.notices.push(data.message);
    }
    const task = body?.tools.find((tool: Json) => tool.function?.name === 'task');
    report.agents.push(...(task?.function.parameters.properties.agent_type.enum ?? []));
    report.skills.push(...captures(textsOf(body?.messages).join('\n'), /<skill>\s*<name>(.*?)<\/name>/g));
  },
};

const isPatch = (step: ScriptedStep) => 'patch' in step || ('native' in step && step.native === 'apply_patch');

function readAll({ home }: Run, pattern: string): string {
  const files = glob.sync(pattern, { cwd: path.join(home, '.copilot'), absolute: true }).sort();
  return files.map((file) => fs.readFileSync(file, 'utf8')).join('\n');
}

const MANIFESTS = ['.plugin/plugin.json', 'plugin.json', '.github/plugin/plugin.json', '.claude-plugin/plugin.json'];
const SUBJECTS: Record<string, string> = {
  preToolUse: 'toolName',
  postToolUse: 'toolName',
  permissionRequest: 'toolName',
  subagentStart: 'agentName',
  notification: 'notification_type',
  preCompact: 'trigger',
};
const TAKES_CONTEXT =
  /^(sessionStart|userPromptSubmitted|preToolUse|postToolUse(Failure)?|subagentStart|notification)$/;
const POST_CONTEXT_CAP = 10_240;

export const replay = commandReplay({
  owns: (payload) => ['sessionId', 'toolName', 'toolArgs'].some((key) => key in payload),
  refusal: /^(Denied|Permission denied) by (a )?\w+ hook/,
  declined: /^(The user rejected|Denied by user|Permission denied because no interactive)/,
  ownRefusal: /^(Path .* already exists as a file|Parent directory .*does not exist)/,
  unknownTool: /^Tool '\S+' does not exist/,
  mereWarning: /: unknown fields? ignored/,
  serverFiles: ['.mcp.json', 'plugin.json'],
  addMcpServers: mcpServersIn('.copilot/mcp-config.json'),
  projectFile: '.github/hooks/hookwright.json',
  transcript: (id) => `.copilot/session-state/${id}/events.jsonl`,
  transcriptLines,
  hooksStartLine: (hookType, input) => ({
    type: 'hook.start',
    data: { hookType, input },
    timestamp: new Date(input.timestamp).toISOString(),
  }),
  dataDir: (plugin) => `.copilot/plugin-data/scratch/${plugin}`,
  call: callsOf(driver, {
    WebFetch: ({ url }) => ({ name: 'web_fetch', input: { url } }),
    WebSearch: toolNamed('web_search'),
    Skill: toolNamed('skill'),
  }),
  captured,
  translate,

  hooksFile(root) {
    const first = (files: unknown[]) => files.map((file) => path.join(root, String(file))).find(fs.existsSync);
    const manifest = first(MANIFESTS);
    if (!manifest) throw new Error('it has no plugin.json');
    return first([readJson(manifest).hooks, 'hooks.json', 'hooks/hooks.json']) ?? '';
  },

  check({ version = 1 }, handlers) {
    if (version !== 1) throw new Error(`the file has version ${version}`);
    const bad = handlers.find(({ type = 'command', bash, command, exec, powershell, matcher, timeoutSec = 30 }) => {
      const runnable = type === 'command' ? bash || command || exec || powershell : type !== 'agent';
      return !runnable || matcher === '' || typeof timeoutSec !== 'number' || timeoutSec <= 0;
    });
    if (bad) throw new Error(`a ${bad.event} entry is not valid`);
  },

  matches({ event, matcher }, payload) {
    const key = SUBJECTS[event];
    return !key || matcher === undefined || regexMatches(`^(?:${matcher})$`, payload[key]);
  },

  launch(handler, { project, data }) {
    const { bash, command, powershell = command, exec, args = [], cwd, env, root } = handler;
    const { timeout = 30, timeoutSec = timeout } = handler;
    const line = bash ?? command;
    if (!line && !exec) return undefined;
    const pasted = { PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PROJECT_DIR: project };
    const words = line ? ['/bin/bash', '--norc', '--noprofile', '-c', line] : [exec, ...args];
    return {
      argv: words.map((word) => paste(word, pasted)),
      powershell: powershell && paste(powershell, pasted),
      cwd: cwd ? path.resolve(project, paste(cwd, pasted)) : root,
      env: {
        ...pasted,
        COPILOT_PLUGIN_ROOT: root,
        COPILOT_PLUGIN_DATA: data,
        CLAUDE_PLUGIN_DATA: data,
        COPILOT_PROJECT_DIR: project,
        COPILOT_CLI: '1',
        ...env,
      },
      timeoutMs: timeoutSec * 1000,
    };
  },

  launchServer(server, { root, data, env }) {
    const own = { PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root, COPILOT_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data };
    return serverLaunch(server, server.cwd ?? root, own, env);
  },

  toolOutput: ({ toolResult, error }) => toolResult?.textResultForLlm ?? error,
  blockedOutput: (reason) => `Tool result blocked: ${reason}`,

  read(event, { exitCode, stdout, stderr }) {
    const lines = stdout.split('\n');
    const progress = lines.filter((line) => jsonObject(line)?.type === 'progress');
    const rest = lines.filter((line) => !progress.includes(line)).join('\n');
    const answer = jsonObject(rest);
    const message = progress.map((line) => jsonObject(line).message).join('\n');
    const gate = event === 'preToolUse' || event === 'permissionRequest';
    if (exitCode !== 0 && gate) return { deny: answer?.permissionDecisionReason || `(hook errored) ${stderr}` };
    if (exitCode !== 0) return exitCode === 2 ? { message: stderr } : {};
    if (!answer) return { message, deny: event === 'permissionRequest' && rest.trim() !== '' };
    return { message, context: TAKES_CONTEXT.test(event) && answer.additionalContext, ...readDecision(event, answer) };
  },

  inTurn(event, before, next, payload) {
    // Only the last context of a prompt is kept.
    const replaces = event === 'userPromptSubmitted' && next.model.length;
    const effects = mergeEffects(replaces ? { ...before, model: [] } : before, next);
    if (event.startsWith('postToolUse')) effects.model = [effects.model.join('\n').slice(0, POST_CONTEXT_CAP)];
    if (event === 'permissionRequest' && next.allowed) effects.refused = false;
    if (next.input) payload.toolArgs = next.input;
    if (next.output !== undefined) payload.toolResult = { ...payload.toolResult, textResultForLlm: next.output };
    return { ...effects, done: event === 'preToolUse' && next.refused };
  },
});

function readDecision(event: string, answer: Json): Reading {
  if (event === 'preToolUse') {
    const { permissionDecision: verdict, permissionDecisionReason: reason, modifiedArgs } = answer;
    if (verdict === 'deny' || verdict === 'ask') return { [verdict]: reason || true };
    return { allow: verdict === 'allow', input: modifiedArgs };
  }
  if (event === 'permissionRequest') {
    if (answer.behavior !== 'deny') return { allow: answer.behavior === 'allow' };
    return { deny: answer.message || true, halt: Boolean(answer.interrupt) };
  }
  const canBlock = /^(userPromptSubmitted|postToolUse|agentStop|subagentStop)$/.test(event);
  if (canBlock && answer.decision === 'block') return { deny: answer.reason };
  return event === 'postToolUse' ? { output: answer.modifiedResult?.textResultForLlm } : {};
}

const SOURCES: Record<string, string> = { startup: 'new', clear: 'new', resume: 'resume' };
const NOTIFICATIONS: Record<string, string> = {
  permission_prompt: 'permission_prompt',
  agent_completed: 'agent_idle',
  agent_needs_input: 'elicitation_dialog',
  elicitation_dialog: 'elicitation_dialog',
  shell_completed: 'shell_completed',
};
let lastStamp = 0;

function translate(event: EventName, fields: Json): PayloadRecipe | undefined {
  const { call, output, session_id, agent_id, agent_type, last_assistant_message: said } = fields;
  // Real events are never in the same millisecond.
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  const session = { sessionId: session_id, timestamp: lastStamp, transcriptPath: fields.transcript_path };
  const agent = { agentName: agent_type, agentId: agent_id, agentType: agent_type, parentAgentId: session_id };
  const common = { ...fields, ...session, ...agent, toolName: call?.name, toolArgs: call?.input };
  const from = (native: keyof typeof captured, more?: Json) => ({ native, values: { ...common, ...more } });
  const result = (text: string) =>
    from('postToolUse', { toolResult: { resultType: 'success', textResultForLlm: text } });
  const shellResult = (code: number) => result(shellOutput(output, code));
  const source = SOURCES[fields.source];
  const notification_type = NOTIFICATIONS[fields.notification_type];
  const request = event === 'PermissionRequest' ? permissionRequest(call) : undefined;

  const recipes: Partial<Record<EventName, PayloadRecipe>> = {
    SessionStart: source ? from('sessionStart', { source }) : undefined,
    UserPromptSubmit: from('userPromptSubmitted'),
    PreToolUse: from('preToolUse'),
    PermissionRequest: request && from('permissionRequest', request),
    PostToolUse: call?.name === 'bash' ? shellResult(0) : result(output),
    PostToolUseFailure: call?.name === 'bash' ? shellResult(1) : from('postToolUseFailure', { error: output }),
    Stop: from('agentStop'),
    SubagentStart: from('subagentStart'),
    SubagentStop: from('subagentStop', { response: said }),
    StopFailure: from('errorOccurred', { error: said ? { message: said, name: 'Error' } : undefined }),
    PreCompact: from('preCompact'),
    Notification: notification_type ? from('notification', { notification_type }) : undefined,
    SessionEnd: from('sessionEnd', { reason: fields.reason === 'other' ? 'complete' : 'user_exit' }),
  };
  return recipes[event];
}

/** Copilot asks its hooks about every command, write and MCP call, approved or not, and about nothing else. */
function permissionRequest({ name, input }: Json): Json {
  if (name === 'bash') return { toolName: name, toolInput: { command: input.command } };
  if (name.includes('-')) return { toolName: name.replace('-', '/'), toolInput: input };
  if (name !== 'create' && name !== 'edit') return undefined;
  const rows = (sign: string, text = '') => (text ? `${text.replace(/\n$/, '').replace(/^/gm, sign)}\n` : '');
  const header = `\ndiff --git a${input.path} b${input.path}\n${name === 'create' ? 'create file mode 100644\n' : ''}`;
  const diff = `${header}@@ -1 +1 @@\n${rows('-', input.old_str)}${rows('+', input.new_str ?? input.file_text)}`;
  return { toolName: 'edit', toolInput: { file_path: input.path, diff } };
}
