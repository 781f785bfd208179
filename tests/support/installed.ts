import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { onTestFinished, vi } from 'vitest';
import { handlersOf } from '../../build/adapter/harness/replay/commands.ts';
import { hosts } from '../../build/hosts/index.ts';
import { ownRow, SHELL_HOSTS } from './host-lists.ts';
import { scratch } from './project.ts';

const replays = Object.fromEntries(
  await Promise.all(Object.values(hosts).map(async (host) => [host.name, (await host.harness()).replay])),
);

/** Captured payloads that say the same thing on each host, in the order of SHELL_HOSTS. */
const SAMPLES = {
  start: ['SessionStart', 'sessionStart.new'],
  prompt: ['UserPromptSubmit', 'userPromptSubmitted', 'UserPromptSubmit', 'BeforeAgent'],
  bash: ['PreToolUse', 'preToolUse.bash', 'PreToolUse', 'BeforeTool.run_shell_command'],
  write: ['PreToolUse.Write', 'preToolUse.create'],
  read: ['PreToolUse.Read', 'preToolUse.view'],
  ran: ['PostToolUse', 'postToolUse.bash', 'PostToolUse', 'AfterTool.run_shell_command'],
  permission: ['PermissionRequest', 'permissionRequest.bash'],
  stop: ['Stop', 'agentStop', 'Stop', 'AfterAgent'],
  compact: ['PreCompact', 'preCompact.auto'],
  notify: ['Notification', 'notification.permission_prompt'],
  end: ['SessionEnd', 'sessionEnd.complete'],
};

const withoutNames = (value) => (typeof value === 'string' ? value.replace(/\[acme\/[\w.-]+\] /g, '') : value);

export const BOTH = ['claude', 'copilot'];

/**
 * Copies a built plugin to an awkward path, with no exec bits, and runs its manifest's own commands. The host's replay
 * says which of them match, how they are started and what their answers mean.
 */
export function install(project, host, name = 'acme') {
  const base = scratch();
  const [root, data, cwd, home] = [`App Support/o'x $y \`z\` "é"`, 'data', 'project', 'home'].map((dir) =>
    path.join(base, dir),
  );
  fs.copySync(project.path(`dist/${host}/${name}`), root);
  spawnSync('chmod', ['-R', 'a-x+X', root]);
  for (const dir of [cwd, home]) fs.ensureDirSync(dir);
  const { hooks } = fs.readJsonSync(path.join(root, hosts[host].spec.hooksPath));
  const { matches, launch, read } = replays[host].commands;
  const launchOf = (handler) => launch(handler, { id: 'session', home, project: cwd, data });
  const inherited = { PATH: process.env.PATH, HOME: home };
  // For tests that start a command themselves. Some hosts take variables from the manifest's entry.
  const typical = launchOf({ type: 'command', command: 'true', env: handlersOf(hooks)[0]?.env, root });
  const variables = { ...inherited, ...typical.env };

  /** A captured payload, with these fields changed. `command` stands for the shell call's. */
  function payload(sample, { command, ...fields } = {}) {
    const own = ownRow(host, 'sample payloads');
    const file = sample in SAMPLES ? (own?.[sample] ?? SAMPLES[sample][SHELL_HOSTS.indexOf(host)]) : sample;
    if (!file) throw new Error(`Add "${sample}" to the 'sample payloads' of per-host/${host}.ts.`);
    const value = {
      ...fs.readJsonSync(path.join(import.meta.dirname, '../../build/hosts', host, 'payloads', `${file}.json`)),
      cwd,
      ...fields,
    };
    if (command !== undefined) (value.tool_input ?? value.toolArgs ?? value.toolInput).command = command;
    const entries = handlersOf(hooks, root)
      .filter((handler) => handler.event === file.split('.')[0] && matches(handler, value))
      .map((handler) => {
        const { argv, env } = launchOf(handler);
        return { handler, argv, env, posix: argv.at(-1), windows: handler.powershell ?? handler.command };
      });
    return { value, entries };
  }

  const usualExits = ownRow(host, 'exit codes') ?? [0];

  /** What the host would take from the answers. An exit code that we do not mean to use could block, so it fails the test. */
  function fire(
    sample,
    fields?,
    { env = {}, pwsh = '', shell = undefined, text = undefined, exits = usualExits } = {},
  ) {
    const { value, entries } = payload(sample, fields);
    const runs = entries.map((entry) => {
      const posix = shell ? [...shell, entry.posix] : entry.argv;
      const [program, ...args] = pwsh ? [pwsh, '-NoProfile', '-Command', entry.windows] : posix;
      const input = text?.(value) ?? `${JSON.stringify(value)}\n`;
      const run = spawnSync(program, args, {
        cwd: home,
        env: { ...inherited, ...entry.env, ...env },
        input,
        encoding: 'utf8',
        maxBuffer: 1 << 28,
        timeout: 40_000,
      });
      if (run.signal) throw new Error(`The command was ended by ${run.signal}: ${run.stderr}`, { cause: run.error });
      if (!exits.includes(run.status)) throw new Error(`The command exited with ${run.status}: ${run.stderr}`);
      // A host passes over stray output, so the replay would not show it.
      for (const line of run.stdout.split('\n')) if (line.trim()) JSON.parse(line);
      return run;
    });
    const answer = {};
    for (const [index, { status, stdout, stderr }] of runs.entries()) {
      const { handler } = entries[index];
      const reading = read(handler.event, { exitCode: status, stdout, stderr, payload: value }, handler);
      for (const [key, said] of Object.entries(reading)) {
        if (said) answer[key] = key in answer ? `${answer[key]}\n\n${said}` : said;
      }
    }
    // `named` is the refusal as the host gets it. The other keys hold the hooks' own words.
    const named = answer.deny;
    for (const key of Object.keys(answer)) answer[key] = withoutNames(answer[key]);
    return Object.defineProperties(answer, { runs: { value: runs }, named: { value: named } });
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
  return { root, data, cwd, home, variables, hooks, shell: typical.argv.slice(0, -1), payload, fire, log };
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
    return { message, deny: withoutNames(result?.reason), input: event.input, output: result?.content?.[0].text };
  }
  return {
    root,
    prompt: (text) => fire({ type: 'input', text, source: 'interactive' }),
    call: (toolName, input) => fire({ type: 'tool_call', toolName, toolCallId: 'call_0', input }),
    result: async (toolName, input, text) =>
      (await fire({ type: 'tool_result', toolName, input, content: [{ type: 'text', text }] })).output,
  };
}

/** A PATH with nothing but these stand-in programs, each a shell script's body. */
export function pathWith(programs = {}) {
  const dir = scratch();
  for (const [name, body] of Object.entries(programs))
    fs.writeFileSync(path.join(dir, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return dir;
}
