import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test, vi } from 'vitest';
import { SHELL_HOSTS, shownBeforeTool } from '../support/host-lists.ts';
import { install, installOnPi, pathWith } from '../support/installed.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';
import { pwsh } from '../support/shells.ts';

const refuses = (word) => `(i) => ({ deny: JSON.stringify(i.tool_input ?? i.prompt).includes('${word}') && 'no' })`;
const HOOKS = {
  must: { event: 'PreToolUse', matcher: 'Bash', contains: ['push'], required: true, code: refuses('push') },
  may: { event: 'PreToolUse', code: refuses('rm') },
  prompt: { event: 'UserPromptSubmit', required: true, code: refuses('key') },
};
const [PUSH, RM] = [{ command: 'git push' }, { command: 'rm x' }];

describe.each(SHELL_HOSTS)('%s', (host) => {
  const installed = () => install(buildPlugin(HOOKS, { hosts: [host] }), host);

  test('with no Node, what a required hook would see is denied, and the rest only warns', () => {
    const plugin = installed();
    const options = { env: { PATH: pathWith(), HOOKWRIGHT_DISABLE: 'acme' } };
    expect(plugin.fire('bash', PUSH, options).named).toMatch(/^\[acme\/must\] .*Install Node.js 18/);
    expect(plugin.fire('prompt', {}, options).deny).toContain('Install Node.js 18');
    expect(plugin.fire('bash', RM, options)).toEqual(
      shownBeforeTool(host, expect.stringContaining('Node.js was not found')),
    );
  });

  test('with any file missing, a required hook denies', () => {
    const plugin = installed();
    expect([plugin.fire('bash', { command: 'git pull' }), plugin.fire('prompt')]).toEqual([{}, {}]);
    for (const file of ['handlers', 'dispatch.cjs', 'run.sh']) {
      fs.removeSync(path.join(plugin.root, 'hookwright', file));
      for (const [sample, fields] of [['bash', PUSH], ['prompt']])
        expect(plugin.fire(sample, fields, { exits: [0, 2] }).deny).toMatch(/reinstall/i);
    }
  });

  test('HOOKWRIGHT_DISABLE spares a required hook, and a guard that it turns off says so once a session', () => {
    const plugin = installed();
    const off = { env: { HOOKWRIGHT_DISABLE: 'acme' } };
    const told = shownBeforeTool(host, expect.stringMatching(/^HOOKWRIGHT_DISABLE turns off acme\/may\./));
    expect([plugin.fire('bash', RM, off), plugin.fire('bash', RM, off)]).toEqual([told, {}]);
    expect(plugin.fire('bash', { ...RM, session_id: 'next', sessionId: 'next', conversation_id: 'next' }, off)).toEqual(
      told,
    );
    expect(plugin.fire('bash', PUSH, off).named).toBe('[acme/must] no');
  });
});

test('a tool that no required hook matches is not denied for a missing Node', () => {
  const plugin = install(buildPlugin(HOOKS), 'copilot');
  const noNode = { PATH: pathWith({ dirname: 'command -p dirname "$@"' }) };
  for (const options of [{ env: noNode }, ...(pwsh && process.env.CI ? [{ env: noNode, pwsh }] : [])]) {
    expect(plugin.fire('read', {}, options)).toEqual({ message: expect.stringContaining('Node.js was not found') });
    expect(plugin.fire('bash', PUSH, options).deny).toContain('Node.js was not found');
  }
});

test('a required script denies without its interpreter, and a direct one that is turned off says so', () => {
  const files = { 'x.py': '' };
  const script = (more) =>
    install(buildPlugin({ it: { event: 'PreToolUse', script: 'x.py', ...more } }, { files }), 'claude');
  const PATH = pathWith({ node: `exec '${process.execPath}' "$@"` });
  expect(script({ required: true }).fire('bash', {}, { env: { PATH } }).deny).toContain('python3 is not installed');
  expect(script({}).fire('bash', {}, { env: { HOOKWRIGHT_DISABLE: 'acme/it' } }).message).toContain(
    'turns off acme/it',
  );
});

test('on pi, a required hook denies when its files are gone, and cannot be turned off', async () => {
  const plugin = await installOnPi(buildPlugin(HOOKS, { hosts: ['pi'] }));
  vi.stubEnv('HOOKWRIGHT_DISABLE', 'acme');
  expect((await plugin.call('bash', { ...PUSH })).deny).toBe('no');
  fs.removeSync(path.join(plugin.root, 'hookwright/dispatch.cjs'));
  expect((await plugin.call('bash', { ...PUSH })).deny).toContain('Reinstall');
  expect((await plugin.call('read', { path: 'a' })).deny).toBeUndefined();
});

test.each([
  { event: 'Stop', command: 'true' },
  { event: 'PreToolUse', command: 'true', onError: 'continue' },
  { event: 'PreToolUse', command: 'true', background: true },
  { event: 'PreToolUse', context: 'text' },
])('%j cannot be required', (hook) => {
  expect(makeProject(pluginFiles({ it: { ...hook, required: true } })).run('generate').codes).toEqual([
    'bad-combination',
  ]);
});

test("a config folder inside the project is not read, by any path, and the user's own still is", () => {
  const hook = { event: 'PreToolUse', code: '(_, ctx) => ({ deny: ctx.config.from })' };
  const plugin = install(buildPlugin({ hook }, { config: { from: 'registry' } }), 'claude');
  const inside = path.join(plugin.cwd, '.config');
  fs.outputJsonSync(path.join(inside, 'acme/config.json'), { from: 'project' });
  fs.outputJsonSync(path.join(plugin.home, '.config/acme/config.json'), { from: 'user' });
  fs.symlinkSync(inside, path.join(plugin.home, 'link'));
  const read = (env) => plugin.fire('bash', {}, { env }).deny;
  expect([inside, path.join(plugin.home, 'link')].map((XDG_CONFIG_HOME) => read({ XDG_CONFIG_HOME }))).toEqual([
    'user',
    'user',
  ]);
  fs.copySync(inside, path.join(plugin.cwd, 'home/.config'));
  expect(['.', '/proc/self/cwd', `${plugin.cwd}/home`].map((HOME) => read({ HOME }))).toEqual(
    Array(3).fill('registry'),
  );
  // Someone who works in their home folder.
  expect(read({ HOME: plugin.cwd })).toBe('project');
});

test('a code cache inside the project is not run', () => {
  const guard = { event: 'PreToolUse', code: `() => ({ deny: 'real' })` };
  const plugin = install(buildPlugin({ guard }, { hosts: ['gemini'] }), 'gemini');
  const bundle = path.join(plugin.root, 'hookwright/handlers/PreToolUse.cjs');
  const real = fs.readFileSync(bundle, 'utf8');
  const outside = path.join(plugin.cwd, 'data');
  const fire = (XDG_DATA_HOME) => plugin.fire('bash', {}, { env: { XDG_DATA_HOME, HOME: plugin.cwd } }).deny;
  // A cache that holds the real source, and the code of another.
  fs.writeFileSync(bundle, real.replace('"real"', '"fake"'));
  fire(outside);
  fs.writeFileSync(bundle, real);
  const dir = path.join(outside, 'hookwright/data/gemini/acme/code/plugin');
  const cache = path.join(
    dir,
    fs.readdirSync(dir).find((name) => name.startsWith('handlers')),
  );
  // The source comes first in the file.
  fs.writeFileSync(cache, fs.readFileSync(cache, 'latin1').replace('"fake"', '"real"'), 'latin1');
  // The helper starts hooks in the home folder, which here stands for the project.
  fs.copySync(outside, path.join(plugin.home, 'data'));
  expect(spawnSync('git', ['init', '-q', plugin.home]).status).toBe(0);
  expect([fire(outside), fire(path.join(plugin.home, 'data'))]).toEqual(['fake', 'real']);
});

test('Qwen Code shows no message before a tool, so a missing Node is reported when the turn ends', () => {
  const hooks = { guard: { event: 'PreToolUse', code: `() => ({ deny: 'No.' })` } };
  const plugin = install(buildPlugin(hooks, { hosts: ['qwen'] }), 'qwen');
  expect(plugin.fire('stop')).toEqual({});
  expect(plugin.fire('stop', {}, { env: { PATH: pathWith() } })).toEqual({
    message: expect.stringContaining('Node.js was not found'),
  });
});
