import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { keepingExit } from '../../build/runtime/script/launch.ts';
import { shQuote } from '../../build/util/quote.ts';
import { BOTH, install, pathWith } from '../support/installed.ts';
import { buildPlugin, scratch } from '../support/project.ts';
import { sampled, slowTest } from '../support/sampling.ts';
import { isRunning, pwsh } from '../support/shells.ts';

const python = execSync('python3 -c "import sys; print(sys.executable)"', { encoding: 'utf8' }).trim();
const node = `exec ${shQuote(process.execPath)} "$@"`;

const one = (host, hook, files = {}) => install(buildPlugin({ it: { event: 'PreToolUse', ...hook } }, { files }), host);
const CONTEXT = (expression) =>
  `import json, os, sys\nprint(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": ${expression}}}))\n`;

describe.each(sampled(BOTH))('on %s', (host) => {
  test("a script gets Claude's payload, its variables and its arguments", () => {
    const names = '[os.environ["CLAUDE_" + name] for name in ("PLUGIN_ROOT", "PLUGIN_DATA", "PROJECT_DIR")]';
    const files = {
      'a b.py': CONTEXT(`json.dumps([json.load(sys.stdin)["tool_input"]["command"], ${names}, sys.argv[1:]])`),
    };
    const plugin = one(host, { script: 'a b.py', args: ["it's $HOME", '${CLAUDE_PLUGIN_ROOT}/x', '', 7] }, files);
    const command = 'é'.repeat(200_000);
    expect(JSON.parse(plugin.fire('bash', { command }).context)).toEqual([
      command,
      [plugin.root, plugin.data, plugin.cwd],
      ["it's $HOME", `${plugin.root}/x`, '', '7'],
    ]);
  });

  test.each([
    [
      'CRLF and a BOM',
      'x',
      '\ufeff#!/usr/bin/env bash\r\nif true; then\r\n  echo \'{"systemMessage":"ran"}\'\r\nfi\r\n',
    ],
    ['a shebang from another system', 'x', '#!/opt/nowhere/bash -e\necho \'{"systemMessage":"ran"}\''],
    ['options for env', 'x', '#!/usr/bin/env -S A=ran sh\necho "{\\"systemMessage\\":\\"$A\\"}"'],
    ['only an extension', 'x.mjs', 'console.log(JSON.stringify({ systemMessage: "ran" }))'],
  ])('a script with %s runs, with no exec bit', (_, script, text) => {
    expect(one(host, { script }, { [script]: text }).fire('bash')).toEqual({ message: 'ran' });
  });

  test.each([
    ['a stub', { python3: 'read -r line; echo "Install Python"; exit 9' }],
    ['an absent', {}],
  ])('%s python3 is passed over, and the script runs once with all its input', (_, stub) => {
    const plugin = one(host, { script: 'x.py' }, { 'x.py': CONTEXT('json.load(sys.stdin)["tool_name"]') });
    const PATH = pathWith({
      node,
      ...stub,
      python: `exec ${shQuote(python)} "$@"`,
    });
    for (const _ of [1, 2]) expect(plugin.fire('bash', {}, { env: { PATH } })).toEqual({ context: 'Bash' });
  });

  test.each([{}, { onError: 'deny' }])('a missing interpreter or file warns, and denies nothing (%j)', (more) => {
    const plugin = one(host, { script: 'x.py', ...more }, { 'x.py': 'raise SystemExit(2)' });
    expect(plugin.fire('bash', {}, { env: { PATH: pathWith({ node }) } })).toEqual({
      message: expect.stringContaining('python3'),
    });
    fs.rmSync(`${plugin.root}/x.py`);
    expect(plugin.fire('bash')).toEqual({ message: expect.stringMatching(/reinstall/i) });
  });

  test('a background script outlives the call, and its answer is only logged', async () => {
    const files = { 'x.sh': 'until [ -e go ]; do sleep 0.05; done; echo refused >&2; exit 2' };
    const plugin = one(host, { script: 'x.sh', background: true }, files);
    expect(plugin.fire('bash')).toEqual({});
    fs.writeFileSync(`${plugin.cwd}/go`, '');
    await vi.waitFor(() => expect(JSON.stringify(plugin.log())).toContain('refused'), 10_000);
  });

  slowTest.skipIf(!pwsh)('under PowerShell a script denies, and a .ps1 runs', () => {
    const hooks = { sh: { event: 'PreToolUse', script: 'x.sh' }, ps: { event: 'SessionStart', script: 'x.ps1' } };
    const files = { 'x.sh': 'echo "nö" >&2; exit 2', 'x.ps1': '([Console]::In.ReadToEnd() | ConvertFrom-Json).source' };
    const plugin = install(buildPlugin(hooks, { files }), host);
    expect(plugin.fire('bash', {}, { pwsh })).toEqual({ deny: 'nö' });
    expect(plugin.fire('start', {}, { pwsh })).toEqual({ context: 'startup' });
  });
});

test('on Claude a script needs no Node', () => {
  const plugin = one('claude', { script: 'x' }, { x: '#!/bin/sh\necho \'{"systemMessage":"ran"}\'' });
  expect(plugin.fire('bash', {}, { env: { PATH: pathWith() } })).toEqual({ message: 'ran' });
});

slowTest.skipIf(!pwsh)("a Windows command keeps its program's exit code", () => {
  const status = (line) => spawnSync(pwsh, ['-NoProfile', '-Command', line]).status;
  const line = 'node -e "process.exit(2)" # refuse';
  expect([line, keepingExit(line), keepingExit('echo fine')].map(status)).toEqual([1, 2, 0]);
});

describe('through the dispatcher', () => {
  test.each(['', ': /dev/tty'])('a timeout ends the whole process tree (%j)', async (line) => {
    const escapes = ['sleep 30 &', 'set -m; sleep 30 &'].map((start) => `${start} echo $! >>pids`);
    if (process.platform === 'linux') escapes.push('(setsid sleep 30 & echo $! >>pids)');
    const script = [line, 'trap "" TERM', 'echo $$ >pids', ...escapes, 'wait'].join('\n');
    const plugin = one('copilot', { script: 'x.sh', timeout: '1s' }, { 'x.sh': script });
    expect(plugin.fire('bash').message).toContain('timed out');
    const pids = fs.readFileSync(`${plugin.cwd}/pids`, 'utf8').trim().split('\n');
    expect(pids).toHaveLength(escapes.length + 1);
    await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]));
  });

  test('a child that keeps the pipes is not waited for, and the deny holds', () => {
    const plugin = one('copilot', { command: 'sleep 8 & echo $! >pid; echo no >&2; exit 2', timeout: '5s' });
    expect(plugin.fire('bash')).toEqual({ deny: 'no' });
    process.kill(Number(fs.readFileSync(`${plugin.cwd}/pid`, 'utf8')));
  });

  test('the input can be opened as /dev/stdin, and leaves no file', () => {
    const plugin = one('copilot', { command: 'grep -o \'"Bash"\' /dev/stdin >&2 && exit 2' });
    expect(plugin.fire('bash')).toEqual({ deny: '"Bash"' });
    expect(fs.readdirSync(plugin.data)).toEqual(['code']);
  });

  test('endless output is an error', () => {
    expect(one('copilot', { command: 'yes' }).fire('bash').message).toContain('printed more than');
  });

  test('where order does not matter scripts run side by side, and answer in registry order', () => {
    const meet = (mine, theirs) => ({
      event: 'SessionStart',
      command: `touch ${mine}; until [ -e ${theirs} ]; do sleep 0.02; done; echo ${mine}`,
      timeout: '5s',
    });
    const plugin = install(buildPlugin({ a: meet('a', 'b'), b: meet('b', 'a') }), 'copilot');
    expect(plugin.fire('start')).toEqual({ context: 'a\n\nb' });
  });

  test('Python writes no cache into the plugin', () => {
    const plugin = one(
      'copilot',
      { script: 'x.py' },
      { 'x.py': `import mine\n${CONTEXT('mine.text')}`, 'mine.py': 'text = "ran"' },
    );
    expect(plugin.fire('bash')).toEqual({ context: 'ran' });
    expect(fs.existsSync(`${plugin.root}/__pycache__`)).toBe(false);
  });

  test.runIf(process.platform === 'linux')('a script that writes to /dev/tty reaches the terminal', () => {
    const plugin = one(
      'copilot',
      { script: 'x.sh' },
      { 'x.sh': '. "$(dirname "$0")/ring.sh"', 'ring.sh': 'echo RING >/dev/tty' },
    );
    const { value, entries } = plugin.payload('bash');
    const input = `${scratch()}/input.json`;
    fs.writeFileSync(input, JSON.stringify(value));
    const line = `bash -c ${shQuote(entries[0].posix)} <${shQuote(input)} >/dev/null 2>&1`;
    const { stdout } = spawnSync('script', ['-qec', line, '/dev/null'], { env: plugin.variables, encoding: 'utf8' });
    expect(stdout).toContain('RING');
  });
});
