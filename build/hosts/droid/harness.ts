import { join } from 'node:path';
import fs from 'fs-extra';
import { openAiChat } from '../../adapter/harness/model-apis/openai-chat.ts';
import { installThroughMarketplace, SCRATCH_MARKETPLACE } from '../../adapter/harness/real/install.ts';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { captures } from '../../adapter/harness/real/process.ts';
import { callsAny, toolNamed } from '../../adapter/harness/real/steps.ts';
import type { Driver, Json } from '../../adapter/harness/real/types.ts';
import { claudePayload } from '../../adapter/harness/replay/claude-like.ts';
import { commandReplay, mcpServersIn, regexMatches, serverLaunch } from '../../adapter/harness/replay/commands.ts';
import { jsonObject } from '../../adapter/harness/replay/effects.ts';
import { callsOf } from '../../adapter/harness/replay/inputs.ts';
import type { Exchange, Reading, ServerSession } from '../../adapter/harness/replay/types.ts';
import { connectRpc, MODELS } from './json-rpc.ts';
import * as captured from './payloads/index.ts';
import { transcriptLines } from './replayed-transcript.ts';

const ENV_FILE = '.factory/temp/env/droid-env.sh';

export const driver: Driver = {
  name: 'droid',
  package: 'droid',
  version: '0.215.0',
  executable: 'droid',
  // It puts the binary in place of a script that would need Node on the PATH.
  postinstall: 'install.js',
  api: openAiChat(),
  tools: {
    Bash: ({ command, description = 'Run the command', timeout, run_in_background }) => ({
      name: 'Execute',
      input: {
        command,
        summary: description,
        timeout: timeout && timeout / 1000,
        fireAndForget: run_in_background,
        riskLevel: 'high',
        riskLevelReason: 'It is scripted.',
      },
    }),
    Write: toolNamed('Create'),
    Edit: ({ file_path, old_string, new_string, replace_all }) => ({
      name: 'Edit',
      input: { file_path, old_str: old_string, new_str: new_string, change_all: replace_all },
    }),
    Read: toolNamed('Read'),
    Glob: ({ pattern, path }) => ({ name: 'Glob', input: { patterns: [pattern], folder: path } }),
    Grep: ({ glob, ...input }) => ({ name: 'Grep', input: { ...input, glob_pattern: glob } }),
    Agent: ({ prompt, description = 'A task', subagent_type = 'worker' }) => ({
      name: 'Task',
      input: { subagent_type, description, prompt },
    }),
    patch: (input) => ({ name: 'ApplyPatch', input: { input } }),
    mcp: ({ server, tool }, input) => ({ name: `${server}___${tool}`, input }),
  },
  conflict: (steps) =>
    steps.some((step) => 'patch' in step) && callsAny(steps, ['Write', 'Edit'])
      ? 'Droid gives a model either ApplyPatch, or Create and Edit'
      : undefined,

  async configure({ home, modelUrl }) {
    const provider = { provider: 'generic-chat-completion-api', baseUrl: `${modelUrl}/v1`, apiKey: 'dummy' };
    await fs.outputJson(join(home, '.factory/settings.json'), {
      customModels: MODELS.map((model) => ({ model, displayName: model, ...provider })),
    });
    return { FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false' };
  },

  // Droid calls a marketplace after its folder.
  install: (run) =>
    installThroughMarketplace(run, {
      folder: `.factory/${SCRATCH_MARKETPLACE}`,
      file: '.factory-plugin/marketplace.json',
      manifests: ['.factory-plugin/plugin.json', '.claude-plugin/plugin.json'],
      verb: 'install',
    }),

  connect: (run, _actions, resume) => connectRpc(run, resume),

  async inspect({ report }, body) {
    const text = textsOf(body?.messages).join('\n');
    const listed = (title: string) => new RegExp(`^${title}.*\\n((?:.+\\n)+)`, 'm').exec(text)?.[1] ?? '';
    report.skills.push(...captures(listed('Available skills'), /^([\w-]+): /gm));
    report.agents.push(...captures(listed('Custom droids available'), /^- ([\w-]+): /gm));
  },
};

export const replay = commandReplay({
  owns: ({ permission_mode = '', tool_name }) =>
    /^(off|spec|auto-\w+)$/.test(permission_mode) || /^(Execute|Create|ApplyPatch)$/.test(tool_name),
  refusal: /^Error: (\[[\w.-]+\/[\w.-]+\] |The hook |Tool execution (denied|blocked) by hook)/,
  declined: /cancelled by user|rejected/i,
  unknownTool: /Unknown tool|not found/i,
  serverFiles: ['mcp.json'],
  addMcpServers: mcpServersIn('.factory/mcp.json'),
  projectFile: '.factory/hooks.json',
  projectHooks: (file) => file,
  hooksFile: (root) => join(root, 'hooks/hooks.json'),
  transcript: (id) => `.factory/sessions/project/${id}.jsonl`,
  transcriptLines,
  captured,
  call: callsOf(driver, {
    WebFetch: ({ url }) => ({ name: 'FetchUrl', input: { url } }),
    WebSearch: toolNamed('WebSearch'),
    Skill: ({ skill }) => ({ name: 'Skill', input: { skill } }),
    TodoWrite: ({ todos = [] }) => ({
      name: 'TodoWrite',
      input: {
        todos: todos.map((todo: Json, index: number) => `${index + 1}. [${todo.status}] ${todo.content}`).join('\n'),
      },
    }),
  }),

  translate(event, { last_assistant_message, tool_response, tool_use_id, ...fields }, stage) {
    if (!(event in captured) || fields.source === 'fork' || fields.trigger === 'auto') return undefined;
    if (fields.source === 'clear') fields.source = 'startup';
    if (event === 'SessionEnd' && !/^(clear|logout)$/.test(fields.reason)) fields.reason = 'other';
    if (event === 'SessionStart') fields.CLAUDE_ENV_FILE = join(stage.home, ENV_FILE);
    if (fields.call?.name === 'Execute' && event === 'PostToolUse') fields.output += '\n\n[Process exited with code 0]';
    return claudePayload(event, fields, stage);
  },

  matches({ matcher }, { tool_name, source }) {
    const subject = tool_name ?? source;
    return !matcher || matcher === '*' || !subject || regexMatches(matcher, subject);
  },

  launch({ type, command, timeout = 60, event, root }, { id, home, project }) {
    if (type !== 'command') return undefined;
    const envFile = event === 'SessionStart' ? join(home, ENV_FILE) : undefined;
    if (envFile) fs.ensureFileSync(envFile);
    const folders = { FACTORY_PROJECT_DIR: project, DROID_PROJECT_DIR: project, CLAUDE_PROJECT_DIR: project };
    const noRoot = '/PLUGIN_ROOT_NOT_EXPANDED_ERROR';
    const line = command.replace(
      /\$\{(CLAUDE|DROID)_PLUGIN_ROOT\}|\$(CLAUDE|DROID)_PLUGIN_ROOT\b/g,
      (text: string) => root ?? text,
    );
    const ofPayload = { session_id: id, hook_event_name: event, CLAUDE_ENV_FILE: envFile };
    return {
      argv: ['/bin/sh', '-c', line],
      env: { ...folders, DROID_PLUGIN_ROOT: noRoot, CLAUDE_PLUGIN_ROOT: noRoot, ...ofPayload },
      timeoutMs: timeout * 1000,
    };
  },

  async shellVariables({ home }) {
    const text = await fs.readFile(join(home, ENV_FILE), 'utf8').catch(() => '');
    const lines = [...text.matchAll(/^\s*export ([^=\n]+)=(?:"(.*)"|'(.*)'|(.*))$/gm)];
    return Object.fromEntries(lines.map(([, name, ...value]) => [name, value.join('')]));
  },

  // Droid fills in variables only in `env`.
  launchServer(server, session) {
    recordInstall(session);
    return {
      ...serverLaunch(server, session.project, {}, session.env),
      argv: [server.command, ...(server.args ?? [])],
    };
  },

  toolOutput: ({ tool_response }) => tool_response,
  read,

  // Droid joins the context of a start. On any other event, it takes only the first hook's.
  heeded(event, readings) {
    const first = readings.find(({ context }) => context);
    return readings.map((each) =>
      event === 'SessionStart' || each === first ? each : { ...each, context: undefined },
    );
  },
});

function read(event: string, { exitCode, stdout, stderr }: Exchange): Reading {
  const answer = jsonObject(stdout) ?? {};
  const own = answer.hookSpecificOutput ?? {};
  const takesPlainText = /^(SessionStart|UserPromptSubmit)$/.test(event);
  const context = takesPlainText
    ? exitCode === 0 && (own.additionalContext ?? (jsonObject(stdout) ? undefined : stdout.trim()))
    : event === 'PostToolUse' && own.additionalContext;
  const canRefuse = /^(UserPromptSubmit|PreToolUse|PostToolUse|Stop)$/.test(event);
  const halts = canRefuse && (answer.continue === false || exitCode === 3) && (answer.stopReason || true);
  const beforeTool = event === 'PreToolUse';
  const denials = [
    beforeTool && own.permissionDecision === 'deny' && (own.permissionDecisionReason || true),
    event === 'Stop' && answer.decision === 'block' && answer.reason,
    canRefuse && exitCode === 2 && (stderr.trim() || true),
    (beforeTool || event === 'UserPromptSubmit') && halts,
  ];
  // A tool call's row has the stderr only of hooks that failed.
  const showsStderr = exitCode !== 2 && (exitCode !== 0 || !event.endsWith('ToolUse'));
  return {
    context,
    message: showsStderr ? stderr.trim() : undefined,
    deny: denials.find(Boolean),
    halt: halts,
    allow: beforeTool && own.permissionDecision === 'allow',
    input: beforeTool ? own.updatedInput : undefined,
  };
}

/** Droid leaves a record of each install, in which a server can look up its plugin's folder. */
function recordInstall({ home, plugin, root }: ServerSession): void {
  const entry = { scope: 'user', installPath: root, lastUpdated: new Date().toISOString() };
  const file = join(home, `.factory/plugins/installed_plugins/${plugin}-${SCRATCH_MARKETPLACE}-user.json`);
  fs.outputJsonSync(file, { schemaVersion: 1, pluginId: `${plugin}@${SCRATCH_MARKETPLACE}`, entry });
}
