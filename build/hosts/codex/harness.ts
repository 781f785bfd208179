import { join, resolve } from 'node:path';
import glob from 'fast-glob';
import fs from 'fs-extra';
import { stringify } from 'smol-toml';
import { watchApprovedFolder } from '../../adapter/harness/approved-folder.ts';
import { openAiResponses } from '../../adapter/harness/model-apis/openai-responses.ts';
import type { RpcCall } from '../../adapter/harness/real/connections.ts';
import { installThroughMarketplace, SCRATCH_MARKETPLACE } from '../../adapter/harness/real/install.ts';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { Driver, HostReport, Json, Run } from '../../adapter/harness/real/types.ts';
import { BLOCKABLE, claudeMatches, claudePayload, readClaudeAnswer } from '../../adapter/harness/replay/claude-like.ts';
import { commandReplay, paste, readJson } from '../../adapter/harness/replay/commands.ts';
import { jsonObject } from '../../adapter/harness/replay/effects.ts';
import { callsOf } from '../../adapter/harness/replay/inputs.ts';
import { approvalOf, listHooks, openAppServer } from './app-server.ts';
import { DIRECT_MODEL, directTools, toolsFor } from './model-calls.ts';
import * as captured from './payloads/index.ts';
import { transcriptLines } from './replayed-transcript.ts';

const CONFIG = '.codex/config.toml';
const config = (modelUrl: string) => ({
  model: DIRECT_MODEL,
  model_provider: 'scripted',
  check_for_update_on_startup: false,
  analytics: { enabled: false },
  model_providers: {
    scripted: { name: 'scripted', base_url: `${modelUrl}/v1`, wire_api: 'responses', env_key: 'SCRIPTED_API_KEY' },
  },
});

export const driver: Driver = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.4',
  executable: 'codex',
  api: openAiResponses,
  tools: directTools,
  toolsFor,

  install: (run) =>
    installThroughMarketplace(run, {
      folder: '.codex/scratch-marketplace',
      file: '.agents/plugins/marketplace.json',
      manifests: ['.codex-plugin/plugin.json', '.claude-plugin/plugin.json', 'plugin.json'],
      verb: 'add',
    }),

  async configure({ home, modelUrl }) {
    await fs.outputFile(join(home, CONFIG), stringify(config(modelUrl)));
    return { SCRIPTED_API_KEY: 'dummy' };
  },

  // The app server is what Codex's own interfaces run on. Unlike `exec`, it shows notices and takes several prompts.
  async connect(run, _actions, resume) {
    const host = run.start(['app-server']);
    host.listen((message) => note(message, run.report));
    const call = await openAppServer(host, run.report.notices);
    // A user approves hooks once. To do it again would hide a plugin that voids its own approval.
    if (!resume && !run.returning) await trustHooks(call, run);
    const approved = glob.sync('.codex/plugins/cache/*/*/*', { cwd: run.home, absolute: true, onlyDirectories: true });
    const watches = approved
      .filter((folder) => fs.existsSync(join(folder, 'hooks/hooks.json')))
      .map(watchApprovedFolder);
    const skills = (await call('skills/list', { cwds: [run.cwd] }))?.data[0];
    run.report.skills.push(...(skills?.skills ?? []).map((skill: Json) => skill.name));
    run.report.problems.push(...(skills?.errors ?? []).map((error: Json) => `${error.path}: ${error.message}`));

    const approvalPolicy = run.permissions === 'ask' ? 'untrusted' : 'never';
    // The isolation around the whole host stands in for Codex's own sandbox.
    const settings = { cwd: run.cwd, approvalPolicy, sandbox: 'danger-full-access' };
    if (run.defaultModel) await writeSetting(call, 'model', null);
    const open = async (method: string, more = {}) => (await call(method, { ...settings, ...more }))?.thread.id;
    let threadId = resume
      ? await open('thread/resume', { threadId: (await call('thread/list'))?.data[0]?.id })
      : await open('thread/start');
    return {
      async act(action) {
        if ('clear' in action) {
          await call('thread/unsubscribe', { threadId });
          threadId = await open('thread/start', { sessionStartSource: 'clear' });
          return;
        }
        const done = host.until(({ method, params }) => method === 'turn/completed' && params.threadId === threadId);
        const started = await ('prompt' in action
          ? call('turn/start', { threadId, input: [{ type: 'text', text: action.prompt }] })
          : call('thread/compact/start', { threadId }));
        if (started) await done;
      },
      async close() {
        await host.finish();
        run.report.problems.push(...watches.flatMap((lostApproval) => lostApproval() ?? []));
      },
    };
  },
};

function note({ method, params }: Json, { notices }: HostReport): void {
  if (method === 'warning') notices.push(params.message);
  if (method === 'error') notices.push(params.error.message);
  if (method !== 'hook/completed') return;
  for (const { kind, text } of params.run.entries) if (kind !== 'context') notices.push(text);
}

/** Null removes the setting. */
const writeSetting = (call: RpcCall, keyPath: string, value: unknown) =>
  call('config/batchWrite', { edits: [{ keyPath, value, mergeStrategy: 'upsert' }], reloadUserConfig: true });

/** Records what "Trust all" in the terminal UI records, and reports what did not load. */
async function trustHooks(call: RpcCall, run: Run): Promise<void> {
  await writeSetting(call, 'projects', { [run.project]: { trust_level: run.trustProject ? 'trusted' : 'untrusted' } });
  const listed = await listHooks(call, run.cwd);
  if (!listed) return;
  run.report.problems.push(
    ...listed.warnings,
    ...listed.errors.map((error: Json) => `${error.path}: ${error.message}`),
  );
  const states = listed.hooks.map((hook: Json) => [hook.key, approvalOf(hook)]);
  await writeSetting(call, 'hooks.state', Object.fromEntries(states));
}

const ALIASES = { apply_patch: ['Edit', 'Write'], spawn_agent: ['Agent'] };
const TOP_KEYS = ['continue', 'stopReason', 'systemMessage', 'suppressOutput', 'hookSpecificOutput'];
const OWN_KEYS: Record<string, string[]> = {
  SessionStart: ['additionalContext'],
  SubagentStart: ['additionalContext'],
  UserPromptSubmit: ['additionalContext'],
  PostToolUse: ['additionalContext'],
  PreToolUse: ['additionalContext', 'permissionDecision', 'permissionDecisionReason', 'updatedInput'],
  PermissionRequest: ['decision'],
};
const SERVER_VARIABLES = ['HOME', 'PATH', 'LANG', 'TMPDIR'];
const CONTEXT_BYTES = 10_000;
const modelCall = callsOf(driver);

export const replay = commandReplay({
  owns: (payload) => 'turn_id' in payload || payload.tool_name === 'apply_patch',
  refusal: /^Command blocked by PreToolUse hook|^exec_command failed: .*Rejected\((?!.*rejected by user)/,
  declined: /rejected by user/,
  ownRefusal: /^exec_command failed: .*` rejected: /,
  unknownTool: /^(TypeError: tools\.\w+ is not a function|unsupported call)/,
  serverFiles: ['.mcp.json'],
  approvesFolder: true,
  transcriptLines,
  addMcpServers: (home, mcp_servers) => fs.appendFileSync(join(home, CONFIG), `\n${stringify({ mcp_servers })}`),
  projectFile: '.codex/hooks.json',
  transcript: (id) => `.codex/sessions/rollout-${id}.jsonl`,
  dataDir: (plugin) => `.codex/plugins/data/${plugin}-${SCRATCH_MARKETPLACE}`,
  captured,

  hooksFile(root) {
    const { hooks } = readJson(root, '.codex-plugin/plugin.json');
    return join(root, typeof hooks === 'string' && hooks.startsWith('./') ? hooks : 'hooks/hooks.json');
  },

  check(file, handlers) {
    const key = Object.keys(file).find((each) => each !== 'hooks' && each !== 'description');
    if (key) throw new Error(`the file has the unknown key "${key}"`);
    const bad = handlers.find(({ type, timeout = 1 }) => !type || type === 'http' || !Number.isInteger(timeout));
    if (bad) throw new Error(`a ${bad.event} handler is not valid`);
  },

  // Hooks see other names and keys than the model does.
  call(tool, input) {
    if (tool === 'Bash') return { name: tool, input: { command: input.command } };
    const mcp = mcpToolOf(tool);
    if (mcp) return { name: mcp.plugin ? `mcp__${mcp.server}__${mcp.tool}`.replace(/\W/g, '_') : tool, input };
    const call = modelCall(tool, input);
    return typeof call?.input === 'string' ? { name: call.name, input: { command: call.input } } : call;
  },

  // Codex has one reason for a session's end, and the response of any tool but a server's is its text.
  translate(claudeEvent, { reason, tool_response, ...fields }, stage) {
    // A shell call that fails looks like any other, and a patch that fails fires nothing.
    const event = claudeEvent === 'PostToolUseFailure' && fields.call.name === 'Bash' ? 'PostToolUse' : claudeEvent;
    if (event === 'PostToolUse' && fields.call.name.startsWith('mcp__'))
      fields.tool_response = { content: [{ type: 'text', text: fields.output }] };
    return event in captured ? claudePayload(event, fields, stage) : undefined;
  },

  toolOutput: ({ tool_response }) => textsOf(tool_response).join('\n'),
  blockedOutput: (reason) => reason,

  // Codex fills in nothing, and passes on only a few variables and those that the server names.
  launchServer({ command, args = [], cwd, env, env_vars = [] }, { root, project, env: session }) {
    const passed = [...SERVER_VARIABLES, ...env_vars].map((name) => [name, session[name]]);
    const folder = cwd === undefined ? project : resolve(root, cwd);
    return { argv: [command, ...args], cwd: folder, env: { ...Object.fromEntries(passed), ...env }, isolated: true };
  },

  matches(handler, payload) {
    if (/^(UserPromptSubmit|Stop)$/.test(handler.event)) return true;
    const hasLookaround = /\(\?<?[=!]/.test(handler.matcher ?? '');
    return !hasLookaround && claudeMatches(handler, payload, { aliases: ALIASES });
  },

  launch(
    { type, command, commandWindows = command, event, timeout = event === 'SessionEnd' ? 1 : 600, root },
    { data },
  ) {
    if (type !== 'command') return undefined;
    const env = { PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root, PLUGIN_DATA: data, CLAUDE_PLUGIN_DATA: data };
    const seconds = event === 'SessionEnd' ? Math.min(timeout, 3) : timeout;
    return {
      argv: ['/bin/bash', '-c', paste(command, env)],
      powershell: paste(commandWindows, env),
      env,
      timeoutMs: seconds * 1000,
    };
  },

  read(event, { exitCode, stdout, stderr }, { additionalContextLimit: limit }) {
    const canRefuse = BLOCKABLE.test(event) || event === 'PermissionRequest';
    if (exitCode !== 0) return exitCode === 2 && stderr.trim() && canRefuse ? { deny: stderr } : {};
    const answer = jsonObject(stdout);
    const fit = (text?: string) => (limit === 0 ? text : text?.slice(0, limit ? limit * 4 : CONTEXT_BYTES));
    const plainIsContext = /^(SessionStart|UserPromptSubmit)$/.test(event) && !/^\s*[{[]/.test(stdout);
    if (!answer) return plainIsContext ? { context: fit(stdout) } : {};
    if (!isValid(event, answer)) return {};
    const reading = readClaudeAnswer(event, answer.continue === false ? { ...answer, decision: undefined } : answer);
    // Before a tool, `allow` only carries a rewrite. After one, a halt's reason goes to the model, which goes on.
    if (event === 'PreToolUse') reading.allow = false;
    if (event === 'PostToolUse' && reading.halt) Object.assign(reading, { deny: reading.halt, halt: false });
    return { ...reading, context: fit(reading.context) };
  },
});

/** Codex's schema is strict, and an answer that fails it is dropped whole. */
function isValid(event: string, answer: Json): boolean {
  const { hookSpecificOutput: own = { hookEventName: event } } = answer;
  const within = (value: Json, keys: string[]) => Object.keys(value ?? {}).every((key) => keys.includes(key));
  if (!within(answer, [...TOP_KEYS, ...(BLOCKABLE.test(event) ? ['decision', 'reason'] : [])])) return false;
  if (own?.hookEventName !== event || !within(own, ['hookEventName', ...(OWN_KEYS[event] ?? [])])) return false;
  if (event === 'PermissionRequest') return within(own.decision, ['behavior', 'message']);
  if (event !== 'PreToolUse') return true;
  const { permissionDecision: verdict, permissionDecisionReason: reason, updatedInput } = own;
  if (answer.continue === false || verdict === 'ask') return false;
  return verdict === 'deny' ? Boolean(reason) && !updatedInput : (verdict === 'allow') === Boolean(updatedInput);
}
