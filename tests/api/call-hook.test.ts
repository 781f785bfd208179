import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callHook, openTestSession } from '../../build/index.ts';
import { makeProject } from '../support/project.ts';

test('fills in the input, and removes its scratch folders', async () => {
  const hook = vi.fn((input) => ({ context: fs.readFileSync(input.tool_input.file_path, 'utf8') }));
  const input = { tool_name: 'Edit', tool_input: { file_path: 'src/a.txt' } };
  expect(await callHook('PostToolUse', hook, input, { files: { 'src/a.txt': 'text' } })).toEqual({ context: 'text' });
  const [seen, ctx] = hook.mock.calls[0];
  expect(seen).toMatchObject({
    hook_event_name: 'PostToolUse',
    cwd: ctx.projectDir,
    tool_input: { file_path: path.join(ctx.projectDir, 'src/a.txt'), old_string: expect.any(String) },
  });
  expect(fs.existsSync(ctx.projectDir)).toBe(false);
  expect(await callHook('SessionStart', ({ source }) => ({ message: source }))).toEqual({ message: 'startup' });
  expect(await callHook('Stop', () => ({ deny: false }))).toBeUndefined();
});

test("config is the registry's under the given one, and never the user's own", async () => {
  const project = makeProject({
    'registry.yaml': { name: 'acme', config: { limits: { a: 1, b: 2 } } },
    'xdg/acme/config.json': '{"limits":{"a":9}}',
  });
  vi.stubEnv('XDG_CONFIG_HOME', project.path('xdg'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const hook = vi.fn();
  await callHook('Stop', hook, {}, { registry: project.path('registry.yaml'), config: { limits: { b: 3 } } });
  expect(hook.mock.calls[0][1]).toMatchObject({ pluginRoot: project.dir, config: { limits: { a: 1, b: 3 } } });
});

test('a session shares state and logs, and leaves a given project alone', async () => {
  const { dir } = makeProject();
  const count = (_input, ctx) => ctx.log(ctx.state.update('n', (n = 0) => n + 1));
  const [one, other] = [openTestSession({ projectDir: dir }), openTestSession()];
  for (const session of [one, one, other]) await session.call('Stop', count);
  expect([one.logs, one.state.get('n'), other.logs]).toEqual([['1', '2'], 2, ['1']]);
  one.close();
  other.close();
  expect([dir, one.dataDir].map(fs.existsSync)).toEqual([true, false]);
});

test.each([
  ['PreToolUse', { block: true }, 'unknown key "block"'],
  ['PreToolUse', { deny: true }, '"deny" that is not a string'],
  ['PreToolUse', 'no', 'a string, not a result'],
  ['Stop', { context: 'x' }, 'cannot deliver "context" on Stop'],
  ['Notification', { terminal: '\x1b[2J' }, 'takes only BEL'],
])('refuses on %s the result %j', async (event, result, message) => {
  await expect(callHook(event, () => result)).rejects.toThrow(message);
});

test('passes on a throw, and aborts the signal at the timeout', async () => {
  await expect(callHook('Stop', () => JSON.parse('{'))).rejects.toThrow(SyntaxError);
  const hang = vi.fn(() => new Promise(() => {}));
  await expect(callHook('Stop', hang, {}, { timeoutMs: 5 })).rejects.toThrow('timed out after 5 ms');
  expect(hang.mock.calls[0][1].signal.aborted).toBe(true);
});

test('names a mistake in the call', async () => {
  await expect(callHook(() => {}, {})).rejects.toThrow("event's name");
  await expect(callHook('Stop', () => {}, {}, { files: { '../x': '' } })).rejects.toThrow('not in the project');
});
