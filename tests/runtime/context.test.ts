import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { BOTH, install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { sampled, slowTest } from '../support/sampling.ts';

const show = (expression) => ({
  a: { event: 'UserPromptSubmit', code: `(input, ctx) => ({ context: JSON.stringify(${expression}) })` },
});
const shown = (answer) => JSON.parse(answer.context);

test.each(sampled(BOTH))('%s: ctx names the folders, from wherever the host starts the hook', (host) => {
  const plugin = install(
    buildPlugin(show('[ctx.host, ctx.projectDir, ctx.pluginRoot, ctx.dataDir, process.cwd(), ctx.raw.prompt]')),
    host,
  );
  const { cwd, root, data } = plugin;
  expect(shown(plugin.fire('prompt'))).toEqual([host, cwd, root, data, cwd, 'go']);
  fs.ensureFileSync(path.join(cwd, '../.git/HEAD'));
  expect(shown(plugin.fire('prompt'))[1]).toBe(path.dirname(cwd));
});

test.each([
  '({ ...ctx }).projectDir',
  'Object.create(ctx).projectDir',
  'Object.freeze(ctx).projectDir',
  `'projectDir' in ctx && ctx.projectDir`,
  `Object.assign(ctx, { host: 'mine' }).host === 'mine' && ctx.projectDir`,
])('ctx is an ordinary object to `%s`', (use) => {
  const plugin = install(
    buildPlugin({ hook: { event: 'PreToolUse', code: `(_, ctx) => ({ deny: ${use} })` } }),
    'claude',
  );
  expect(plugin.fire('bash')).toEqual({ deny: plugin.cwd });
});

test("config is the registry's under the user's, however saved, and never the project's", () => {
  const plugin = install(buildPlugin(show('ctx.config'), { config: { a: 1, deep: { b: 2, c: 3 } } }), 'claude');
  fs.outputJsonSync(path.join(plugin.cwd, 'here/acme/config.json'), { a: 'steered' });
  expect(shown(plugin.fire('prompt', {}, { env: { XDG_CONFIG_HOME: 'here' } }))).toEqual({
    a: 1,
    deep: { b: 2, c: 3 },
  });
  const file = path.join(plugin.home, '.config/acme/config.json');
  fs.outputFileSync(file, '\ufeff{\r\n  // mine\r\n  "deep": { "c": "http://x/*,}" /* why */, },\r\n}\r\n');
  expect(shown(plugin.fire('prompt'))).toEqual({ a: 1, deep: { b: 2, c: 'http://x/*,}' } });
  fs.outputFileSync(file, '{ a: 1 }');
  expect(plugin.fire('prompt').message).toContain(`${file} is not a JSON object`);
});

slowTest('50 hooks that update one key at once lose nothing; state is per session, and expires', async () => {
  const plugin = install(buildPlugin(show(`ctx.state.update('count', (before = 0) => before + 1)`)), 'claude');
  const { value, entries } = plugin.payload('prompt');
  const runs = Array.from({ length: 50 }, () => {
    const run = promisify(execFile)('/bin/sh', ['-c', entries[0].posix], { env: plugin.variables });
    run.child.stdin.end(JSON.stringify(value));
    return run;
  });
  const counts = (await Promise.all(runs)).map(({ stdout }) =>
    Number(JSON.parse(stdout).hookSpecificOutput.additionalContext),
  );
  expect(counts.sort((a, b) => a - b)).toEqual(Array.from({ length: 50 }, (_, index) => index + 1));
  expect(shown(plugin.fire('prompt', { session_id: '../other' }))).toBe(1);

  const dir = path.join(plugin.data, 'state');
  const old = new Date(Date.now() - 31 * 24 * 3600_000);
  for (const file of fs.readdirSync(dir)) fs.utimesSync(path.join(dir, file), old, old);
  expect(shown(plugin.fire('prompt', { session_id: 'new' }))).toBe(1);
  expect(fs.readdirSync(dir)).toEqual(['new.json']);
});

test('a hook that is killed while it holds the state leaves no lock behind', () => {
  const plugin = install(
    buildPlugin(
      show(`ctx.state.update('k', () => input.prompt === 'die' ? process.kill(process.pid, 'SIGKILL') : 'fine')`),
    ),
    'claude',
  );
  expect(plugin.fire('prompt', { prompt: 'die' }).context).toBeUndefined();
  expect(shown(plugin.fire('prompt'))).toBe('fine');
});

test('state that is damaged starts anew, and state that cannot be saved lasts for the event', () => {
  const count = `ctx.state.update('count', (before = 0) => before + 1)`;
  const plugin = install(buildPlugin(show(`[${count}, ${count}, ctx.state.get('count')]`)), 'claude');
  const fire = () => shown(plugin.fire('prompt', { session_id: 's' }));
  const dir = path.join(plugin.data, 'state');
  fs.outputFileSync(path.join(dir, 's.json'), '{"format":1,"val');
  expect([fire(), fire()]).toEqual([
    [1, 2, 2],
    [3, 4, 4],
  ]);
  expect(fs.readFileSync(path.join(dir, 's.json.damaged'), 'utf8')).toBe('{"format":1,"val');
  fs.removeSync(dir);
  fs.writeFileSync(dir, '');
  expect(fire()).toEqual([1, 2, 2]);
  expect(plugin.log().map(({ text }) => text)).toEqual(
    [/was damaged/, /could not be saved/].map((text) => expect.stringMatching(text)),
  );
});

test("a nested update loses nothing, and an error inside an update is the hook's own", () => {
  const add = (key, inner = '0') => `ctx.state.update('${key}', (before = 0) => (${inner}, before + 1))`;
  const steps = [add('a', add('b')), add('c', add('c')), `['a', 'b', 'c'].map(ctx.state.get)`];
  const fails = `input.prompt === 'fail' && ${add('d', `require('node:fs').readFileSync('none')`)}`;
  const plugin = install(buildPlugin(show(`(${fails}, ${steps})`)), 'claude');
  expect(shown(plugin.fire('prompt'))).toEqual([1, 1, 2]);
  expect(plugin.fire('prompt', { prompt: 'fail' })).toEqual({ message: expect.stringContaining('ENOENT') });
});

test('the signal is aborted at the timeout', () => {
  const code = `(_, ctx) => new Promise(() => ctx.signal.addEventListener('abort', () => ctx.log('aborted')))`;
  const plugin = install(buildPlugin({ a: { event: 'Stop', timeout: '100ms', code } }), 'claude');
  expect(plugin.fire('stop').message).toContain('timed out after 100 ms');
  expect(plugin.log()[0].text).toBe('aborted');
});

test('terminal takes a notification, and nothing else', () => {
  const plugin = install(
    buildPlugin({ a: { event: 'Notification', code: '(input) => ({ terminal: input.message })' } }),
    'claude',
  );
  expect(plugin.fire('notify', { message: '\x1b]9;done\x07' })).toEqual({ terminal: '\x1b]9;done\x07' });
  expect(plugin.fire('notify', { message: '\x1b]52;c;eA==\x07' })).toEqual({});
});
