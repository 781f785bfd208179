import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { SHELL_HOSTS } from '../support/host-lists.ts';
import { install, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';

const installed = (host, hooks, files?) => install(buildPlugin(hooks, { hosts: [host], files }), host);
const pre = (more) => ({ event: 'PreToolUse', ...more });
const noted = (plugin, file = 'seen') => fs.readFileSync(path.join(plugin.home, file), 'utf8');

test.each(['claude', 'codex'])('%s: arguments and variables may differ by host, and stay text', (host) => {
  const settings = {
    event: 'SessionStart',
    args: { all: ['$HOME', 'all'], claude: ['$HOME', 'claude'] },
    env: { all: { A: `it's \${CLAUDE_PROJECT_DIR}`, B: 'all' }, claude: { B: 'claude' } },
  };
  const line = 'echo >>"$HOME/seen" "$HOOKWRIGHT_HOST $B $A"';
  const plugin = installed(
    host,
    { script: { ...settings, script: 'a.sh' }, command: { ...settings, command: `${line} command` } },
    { 'a.sh': `${line} "$@"` },
  );
  const own = host === 'claude' ? 'claude' : 'all';
  const start = `${host} ${own} it's ${host === 'claude' ? plugin.cwd : plugin.home}`;
  plugin.fire('SessionStart');
  expect(noted(plugin).trim().split('\n').sort()).toEqual([`${start} $HOME ${own}`, `${start} command $HOME ${own}`]);
});

test.each(SHELL_HOSTS)('%s: one script under overlapping matchers runs once', (host) => {
  const hooks = { a: pre({ matcher: 'Bash', script: 'a.sh' }), b: pre({ matcher: 'Bash|Write', script: 'a.sh' }) };
  const plugin = installed(host, hooks, { 'a.sh': 'echo ran >>"$HOME/seen"' });
  plugin.fire('bash');
  expect(noted(plugin)).toBe('ran\n');
  if (host !== 'claude' && host !== 'copilot') return;
  plugin.fire('write');
  expect(noted(plugin)).toBe('ran\nran\n');
});

test('one script under matchers that cannot overlap keeps both timeouts', () => {
  const hooks = {
    a: pre({ matcher: 'Grep', command: 'true', timeout: 5 }),
    b: pre({ matcher: 'Bash', command: 'true' }),
  };
  expect(installed('claude', hooks).hooks.PreToolUse.map((entry) => entry.hooks[0].timeout)).toEqual([5, 30]);
});

test("Claude keeps its own `async` and `if`, with no Node, where other hosts use hookwright's", () => {
  const native = { claude: { async: true, if: 'Bash(git *)' } };
  const hook = pre({ script: 'a.sh', background: true, if: 'Bash(git *)', native });
  const plugin = installed('claude', { hook }, { 'a.sh': 'echo ran >"$HOME/seen"' });
  expect(plugin.hooks.PreToolUse).toMatchObject([{ matcher: 'Bash', hooks: [native.claude] }]);
  plugin.fire('bash', { command: 'git log' }, { env: { PATH: pathWith({ bash: 'exec /bin/sh "$@"' }) } });
  expect(noted(plugin)).toBe('ran\n');
});

const DIALECT_GUARDS = {
  copilot: `const { toolName, toolArgs, sessionId } = payload;
    if (toolName === 'bash' && sessionId && toolArgs.command === 'forbidden') { console.log('Not here.'); process.exit(1); }
    if (toolArgs.command === 'swap') console.log(JSON.stringify({ modifiedArgs: { command: 'swapped' } }));`,
  gemini: `const { tool_name, tool_input, hook_event_name } = payload;
    if (tool_name === 'run_shell_command' && hook_event_name === 'BeforeTool' && tool_input.command === 'forbidden')
      console.error(JSON.stringify({ decision: 'deny', reason: 'Not here.' }));
    else if (tool_input.command === 'swap') console.log(JSON.stringify({ hookSpecificOutput: { tool_input: { command: 'swapped' } } }));
    else console.log('{"decision":"allow"}');`,
};

test.each(SHELL_HOSTS.flatMap((host) => Object.keys(DIALECT_GUARDS).map((dialect) => [host, dialect])))(
  '%s runs a guard in the dialect of %s',
  (host, dialect) => {
    const script = `const payload = JSON.parse(require('fs').readFileSync(0, 'utf8'));\n${DIALECT_GUARDS[dialect]}`;
    const plugin = installed(host, { guard: pre({ matcher: 'Bash', script: 'g.cjs', dialect }) }, { 'g.cjs': script });
    expect(plugin.fire('bash', { command: 'forbidden' })).toEqual({ deny: 'Not here.' });
    const { input, deny } = plugin.fire('bash', { command: 'swap' });
    // Qwen Code takes no rewrite, so the model is told what to send.
    expect(host === 'qwen' ? deny : JSON.stringify(input)).toContain('"command":"swapped"');
    expect(plugin.fire('bash', { command: 'ls' })).toEqual({});
  },
);

test.each([
  ['copilot', 'write', 'preToolUse.create', 'PreToolUse'],
  ['copilot', 'ran', 'postToolUse.bash', 'PostToolUse'],
  ['copilot', 'stop', 'agentStop', 'Stop'],
  ['copilot', 'prompt', 'userPromptSubmitted', 'UserPromptSubmit'],
  ['gemini', 'ran', 'AfterTool.run_shell_command', 'PostToolUse'],
  ['gemini', 'stop', 'AfterAgent', 'Stop'],
  ['gemini', 'prompt', 'BeforeAgent', 'UserPromptSubmit'],
])('on Claude, a script for %s gets on %s every key that the real host sends', (dialect, sample, captured, event) => {
  const plugin = installed('claude', { note: { event, dialect, command: 'cat >"$HOME/seen"' } });
  plugin.fire(sample);
  const real = fs.readJsonSync(
    path.join(import.meta.dirname, '../../build/hosts', dialect, `payloads/${captured}.json`),
  );
  const shapeOf = (value) =>
    typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shapeOf(item)]))
      : typeof value;
  const { description, ...args } = real.toolArgs ?? {};
  expect(shapeOf(JSON.parse(noted(plugin)))).toMatchObject(shapeOf(real.toolArgs ? { ...real, toolArgs: args } : real));
});

const SETTERS = {
  handler: { event: 'SessionStart', code: `() => ({ env: { A: "it's $(x)" } })` },
  script: { event: 'SessionStart', command: `echo 'export B="$HOME/b"' >>"$CLAUDE_ENV_FILE"` },
};
const PRINT = 'printf "%s|%s" "$A" "$B"';

test('on Claude, result env joins what scripts write to CLAUDE_ENV_FILE', () => {
  const plugin = installed('claude', SETTERS);
  const file = path.join(plugin.home, 'env.sh');
  plugin.fire('start', {}, { env: { CLAUDE_ENV_FILE: file } });
  const options = { env: { HOME: '/h' }, encoding: 'utf8' };
  expect(execFileSync('/bin/sh', ['-c', `. "$0"; ${PRINT}`, file], options)).toBe("it's $(x)|/h/b");
});

test('on Copilot both go in front of each command of that session, once', () => {
  const plugin = installed('copilot', SETTERS);
  expect(plugin.fire('bash')).toEqual({});
  plugin.fire('start');
  const { command } = plugin.fire('bash', { command: PRINT }).input;
  expect(execFileSync('/bin/sh', ['-c', command], { env: {}, encoding: 'utf8' })).toBe(`it's $(x)|${plugin.home}/b`);
  expect(plugin.fire('bash', { command })).toEqual({});
  expect(plugin.fire('bash', { sessionId: 'another' })).toEqual({});
});

test('a variable that the script has itself is passed on if it exports it, and only then', () => {
  const command = `echo "export A=1 B='$B'" >>"$CLAUDE_ENV_FILE"`;
  const plugin = installed('copilot', { script: { event: 'SessionStart', command, env: { B: 'own', C: 'private' } } });
  plugin.fire('start');
  const line = plugin.fire('bash', { command: 'printf %s "$A|$B|$C"' }).input.command;
  expect(execFileSync('/bin/sh', ['-c', line], { env: {}, encoding: 'utf8' })).toBe('1|own|');
});

test.each(['codex', 'gemini'])('%s has no safe route, so no command is changed', (host) => {
  const plugin = installed(host, { handler: SETTERS.handler });
  plugin.fire(host === 'gemini' ? 'SessionStart.startup' : 'SessionStart');
  expect(plugin.fire('bash').runs).toEqual([]);
});
