import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { onTestFinished, vi } from 'vitest';
import { scratch } from './project.ts';

const parsed = (text) => (text.trim() ? JSON.parse(text) : {});

// How each host runs a manifest and reads the answer, written from its measured behaviour and not from our adapters.
const claude = {
  shell: ['/bin/sh', '-c'],
  env: (root, data, project) => ({ CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project }),
  entries(groups, { tool_name, source, notification_type, trigger }) {
    const subject = tool_name ?? source ?? notification_type ?? trigger;
    const hit = (matcher) =>
      /^[\w|]+$/.test(matcher) ? matcher.split('|').includes(subject) : new RegExp(matcher).test(subject);
    return groups
      .filter(({ matcher }) => !matcher || hit(matcher))
      .flatMap(({ hooks }) => hooks.map(({ command }) => ({ posix: command, windows: command })));
  },
  read(stdout) {
    const { hookSpecificOutput: own = {}, ...top } = parsed(stdout);
    const verdict = own.permissionDecision ?? own.decision?.behavior;
    const reason = own.permissionDecisionReason ?? own.decision?.message;
    return {
      context: own.additionalContext,
      message: top.systemMessage,
      terminal: top.terminalSequence,
      deny: verdict === 'deny' ? reason : top.reason,
      ask: verdict === 'ask' ? reason : undefined,
      allow: verdict === 'allow' || undefined,
      input: own.updatedInput ?? own.decision?.updatedInput,
      halt: top.stopReason,
    };
  },
};
const BASH = ['/bin/bash', '-c'];
const HOSTS = {
  claude,
  codex: { ...claude, shell: BASH, env: (root, data) => ({ PLUGIN_ROOT: root, PLUGIN_DATA: data }) },
  gemini: {
    ...claude,
    shell: BASH,
    env: (root, _, project) => ({ HOOKWRIGHT_ROOT: root, GEMINI_PROJECT_DIR: project }),
    read(stdout) {
      const { hookSpecificOutput: own = {}, decision, reason, systemMessage, stopReason } = parsed(stdout);
      const deny = decision === 'deny' ? reason : undefined;
      return { context: own.additionalContext, message: systemMessage, deny, input: own.tool_input, halt: stopReason };
    },
  },
  copilot: {
    shell: ['/bin/bash', '--norc', '--noprofile', '-c'],
    env: (root, data, project) => ({
      COPILOT_PLUGIN_ROOT: root,
      COPILOT_PLUGIN_DATA: data,
      COPILOT_PROJECT_DIR: project,
    }),
    entries: (entries, { toolName }) =>
      entries
        .filter(({ matcher }) => !matcher || new RegExp(`^(?:${matcher})$`).test(toolName))
        .map(({ bash, powershell }) => ({ posix: bash, windows: powershell })),
    read(stdout) {
      const lines = stdout.split('\n').filter(Boolean);
      const notice = lines[0]?.startsWith('{"type":"progress"') ? parsed(lines.shift()) : {};
      const answer = parsed(lines.join('\n'));
      const verdict = answer.permissionDecision ?? answer.behavior;
      const reason = answer.permissionDecisionReason ?? answer.message;
      return {
        context: answer.additionalContext,
        message: notice.message,
        deny: verdict === 'deny' ? reason : answer.reason,
        ask: verdict === 'ask' ? reason : undefined,
        allow: verdict === 'allow' || undefined,
        input: answer.modifiedArgs,
      };
    },
  },
};

/** Captured payloads that say the same thing on each host, in the order of SHELL_HOSTS. */
const SAMPLES = {
  start: ['SessionStart.startup', 'sessionStart.new'],
  prompt: ['UserPromptSubmit', 'userPromptSubmitted', 'UserPromptSubmit', 'BeforeAgent'],
  bash: ['PreToolUse.Bash', 'preToolUse.bash', 'PreToolUse.Bash', 'BeforeTool.run_shell_command'],
  write: ['PreToolUse.Write', 'preToolUse.create'],
  read: ['PreToolUse.Read', 'preToolUse.view'],
  ran: ['PostToolUse.Bash', 'postToolUse.bash', 'PostToolUse.Bash', 'AfterTool.run_shell_command'],
  permission: ['PermissionRequest.Bash', 'permissionRequest.bash'],
  stop: ['Stop', 'agentStop', 'Stop', 'AfterAgent'],
  compact: ['PreCompact.manual', 'preCompact.auto'],
  notify: ['Notification.permission_prompt', 'notification.permission_prompt'],
  end: ['SessionEnd.other', 'sessionEnd.complete'],
};

export const BOTH = ['claude', 'copilot'];
/** The hosts that run a hook as a shell line. */
export const SHELL_HOSTS = [...BOTH, 'codex', 'gemini'];

/** Copies a built plugin to an awkward path, with no exec bits, and runs its manifest's own commands. */
export function install(project, host, name = 'acme') {
  const base = scratch();
  const [root, data, cwd, home] = [`App Support/o'x $y \`z\` "é"`, 'data', 'project', 'home'].map((dir) =>
    path.join(base, dir),
  );
  fs.copySync(project.path(`dist/${host}/${name}`), root);
  spawnSync('chmod', ['-R', 'a-x+X', root]);
  for (const dir of [cwd, home]) fs.ensureDirSync(dir);
  const { hooks } = fs.readJsonSync(path.join(root, 'hooks/hooks.json'));
  const variables = { PATH: process.env.PATH, HOME: home, ...HOSTS[host].env(root, data, cwd) };

  /** A captured payload, with these fields changed. `command` stands for the shell call's. */
  function payload(sample, { command, ...fields } = {}) {
    const file = SAMPLES[sample]?.[SHELL_HOSTS.indexOf(host)] ?? sample;
    const value = {
      ...fs.readJsonSync(path.join(import.meta.dirname, '../payloads', host, `${file}.json`)),
      cwd,
      ...fields,
    };
    if (command !== undefined) (value.tool_input ?? value.toolArgs ?? value.toolInput).command = command;
    const entries = HOSTS[host].entries(hooks[file.split('.')[0]] ?? [], value);
    return { value, entries };
  }

  /** What the host would take from the answers. A non-zero exit would block on some host, so it fails the test. */
  function fire(
    sample,
    fields?,
    { env = {}, pwsh = '', shell = HOSTS[host].shell, text = undefined, exits = [0] } = {},
  ) {
    const { value, entries } = payload(sample, fields);
    const runs = entries.map((entry) => {
      const [program, ...args] = pwsh ? [pwsh, '-NoProfile', '-Command', entry.windows] : [...shell, entry.posix];
      const input = text?.(value) ?? `${JSON.stringify(value)}\n`;
      const run = spawnSync(program, args, {
        cwd: home,
        env: { ...variables, ...env },
        input,
        encoding: 'utf8',
        maxBuffer: 1 << 28,
        timeout: 40_000,
      });
      if (!exits.includes(run.status)) throw new Error(`The command exited with ${run.status}: ${run.stderr}`);
      return run;
    });
    const answer = {};
    for (const [key, said] of runs.flatMap(({ stdout }) => Object.entries(HOSTS[host].read(stdout)))) {
      if (said !== undefined) answer[key] = key in answer ? `${answer[key]}\n\n${said}` : said;
    }
    return Object.defineProperty(answer, 'runs', { value: runs });
  }

  const logFile = path.join(data, 'hookwright.log');
  const log = () =>
    fs.existsSync(logFile)
      ? fs
          .readFileSync(logFile, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { root, data, cwd, home, variables, hooks, shell: HOSTS[host].shell, payload, fire, log };
}

/** Loads a copy of a built extension into a stand-in for pi's API. */
export async function installOnPi(project, name = 'acme') {
  const [root, cwd] = [scratch(), scratch()];
  fs.copySync(project.path(`dist/pi/${name}`), root);
  vi.stubEnv('XDG_DATA_HOME', scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  const handlers = {};
  const { default: extension } = await import(path.join(root, 'hookwright/extension.mjs'));
  extension({ on: (event, handler) => Object.assign(handlers, { [event]: handler }), sendMessage() {} });

  async function fire(event) {
    let message: string | undefined;
    const sessionManager = { getSessionId: () => 'session', getSessionFile: () => undefined };
    const ui = {
      notify: (text) => {
        message = text;
      },
    };
    const result = await handlers[event.type](event, { cwd, hasUI: true, ui, sessionManager, isIdle: () => true });
    return { message, deny: result?.reason, input: event.input };
  }
  return {
    root,
    prompt: (text) => fire({ type: 'input', text, source: 'interactive' }),
    call: (toolName, input) => fire({ type: 'tool_call', toolName, toolCallId: 'call_0', input }),
  };
}

/** A PATH with nothing but these stand-in programs, each a shell script's body. */
export function pathWith(programs = {}) {
  const dir = scratch();
  for (const [name, body] of Object.entries(programs))
    fs.writeFileSync(path.join(dir, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return dir;
}
