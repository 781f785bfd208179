import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import sampleCall from '../../build/hosts/cursor/payloads/preToolUse.json';
import { install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';
import { pwsh } from '../support/shells.ts';
import { outline, readerOf } from '../transcript/support.ts';

const onCursor = (hooks, registry = {}) => install(buildPlugin(hooks, { hosts: ['cursor'], ...registry }), 'cursor');
const shows = (what) => `(input) => ({ deny: JSON.stringify(${what}) })`;

test('a command is seen in the folder where it runs, which Cursor leaves empty or relative', () => {
  const { fire } = onCursor({
    see: { event: 'PreToolUse', matcher: 'Bash', code: shows('[input.cwd, input.tool_input]') },
  });
  const seen = (cwd) =>
    JSON.parse(fire('bash', { cwd: '', workspace_roots: ['/repo'], tool_input: { command: 'ls', cwd } }).deny);
  expect(seen('')).toEqual(['/repo', { command: 'ls' }]);
  expect(seen('sub')[0]).toBe('/repo/sub');
});

test('an edit arrives as a Write of the whole file, and reaches a hook on Edit as the lines that change', () => {
  const { fire, cwd } = onCursor({
    see: { event: 'PreToolUse', matcher: 'Write|Edit', code: shows('[input.tool_name, input.tool_input]') },
  });
  const file_path = path.join(cwd, 'a.txt');
  const seen = (content) => JSON.parse(fire('write', { tool_input: { file_path, content } }).deny);
  expect(seen('a\n')).toEqual(['Write', { file_path, content: 'a\n' }]);
  fs.writeFileSync(file_path, 'a\nb\nc\n');
  expect(seen('a\nB\nc\n')).toEqual(['Edit', { file_path, old_string: 'b\n', new_string: 'B\n' }]);
  expect(JSON.parse(fire('write', { tool_name: 'Delete', tool_input: { file_path } }).deny)[1].deleted).toBe(true);
});

test.each([
  [{ permission: 'deny', user_message: 'No.' }, { deny: expect.stringContaining('No.') }],
  [{ permission: 'ask', agent_message: 'Sure?' }, { deny: expect.stringContaining('Sure?') }],
  [{ permission: 'allow', additional_context: 'A fact.' }, { context: 'A fact.' }],
  [{ updated_input: { command: 'true' } }, { input: { command: 'true' } }],
])("a script may answer with Cursor's own keys: %j", (answer, effect) => {
  const { fire } = onCursor({ own: { event: 'PreToolUse', command: `echo '${JSON.stringify(answer)}'` } });
  expect(fire('bash')).toMatchObject(effect);
});

test('a rewrite that Cursor would ignore is an error, so the original does not run as if changed', () => {
  const rewrites = (input) => ({
    event: 'PreToolUse',
    onError: 'deny',
    code: `() => ({ input: ${JSON.stringify(input)} })`,
  });
  const { fire } = onCursor({
    text: { ...rewrites({ content: 'safe' }), matcher: 'Write' },
    line: { ...rewrites({ command: 'true' }), matcher: 'Bash' },
  });
  expect(fire('write').deny).toContain('Cursor cannot change the content of a Write call');
  expect(fire('bash').input.command).toBe('true');
});

test("a guard on an MCP server judges each of that server's calls once, and no other server's", () => {
  const { fire, hooks } = onCursor({
    see: { event: 'PreToolUse', matcher: 'mcp__demo__.*', code: shows('[input.tool_name, input.tool_input]') },
  });
  expect(JSON.parse(fire('beforeMCPExecution').deny)).toEqual(['mcp__demo__echo', { text: 'hello' }]);
  expect(fire('beforeMCPExecution', { mcp_server_name: 'other' })).toEqual({});
  expect(fire('bash', { tool_name: 'MCP:echo' })).toEqual({});
  expect(Object.keys(hooks)).toContain('beforeMCPExecution');
  expect(Object.keys(onCursor({ no: { event: 'PreToolUse', matcher: 'Bash', deny: 'No.' } }).hooks)).toEqual([
    'preToolUse',
  ]);
});

test('a failed command is a failure on either of its events, and a refused call or an aborted turn is no event', () => {
  const { fire } = onCursor({
    failed: { event: 'PostToolUseFailure', code: '(input) => ({ context: input.error })' },
    stop: { event: 'Stop', code: shows('input.stop_hook_active') },
  });
  expect(fire('ran', { tool_output: '{"output":"oops","exitCode":1}' }).context).toBe('Exit code 1\noops');
  expect(fire('postToolUseFailure').context).toBe('Command failed with exit code 1');
  expect(fire('postToolUseFailure', { failure_type: 'permission_denied' })).toEqual({});
  expect(fire('stop', { loop_count: 1 }).deny).toMatch(/true$/);
  expect(fire('stop', { status: 'aborted' })).toEqual({});
});

test('a line gets its payload in each way that Cursor sends one, and blocks nothing once its files are gone', () => {
  const { payload, variables, root } = onCursor({
    see: { event: 'PreToolUse', code: shows('input.tool_input.command') },
  });
  const { value, entries } = payload('bash', { command: 'echo "é $HOME"' });
  const [{ posix: line }] = entries;
  const text = JSON.stringify(value);
  const ways = [
    ['/bin/sh', '-c', `${line} <<'CURSOR_HOOK_EOF'\n${text}\nCURSOR_HOOK_EOF`],
    ...(pwsh ? [[pwsh, '-NoProfile', '-Command', `$env:PAYLOAD | & { $input | ${line} }`]] : []),
  ];
  const runAll = () =>
    sampled(ways).map(([program, ...args]) =>
      spawnSync(program, args, { env: { ...variables, PAYLOAD: text }, input: '', encoding: 'utf8' }),
    );
  for (const { stdout } of runAll()) expect(JSON.parse(stdout).user_message).toBe('[acme/see] "echo \\"é $HOME\\""');
  fs.removeSync(path.join(root, 'hookwright'));
  for (const run of runAll()) expect([run.status, run.stdout.includes('deny')]).toEqual([0, false]);
});

test.each(['dist', "o'x y"])(
  'a project hook under %s gets its payload, and its line holds no mark of a comment',
  (out) => {
    const project = buildPlugin(
      { no: { event: 'PreToolUse', scope: 'project', code: shows('input.tool_name') } },
      { hosts: ['cursor'], out },
    );
    const [{ command }] = project.json('.cursor/hooks.json').hooks.preToolUse;
    expect(command).not.toMatch(/\/\/|\/\*/);
    const env = { PATH: process.env.PATH, HOME: project.dir, PAYLOAD: JSON.stringify(sampleCall) };
    const ways = [
      ['/bin/sh', '-c', command],
      ...(pwsh ? [[pwsh, '-NoProfile', '-Command', `$env:PAYLOAD | & { $input | ${command} }`]] : []),
    ];
    for (const [program, ...args] of sampled(ways)) {
      const input = program === pwsh ? '' : env.PAYLOAD;
      expect(spawnSync(program, args, { cwd: project.dir, env, input, encoding: 'utf8' }).stdout).toContain('Bash');
    }
  },
);

test('a message goes to the model to pass on, unless Cursor would then drop the context with it', () => {
  const code = `({ tool_input }) => ({ context: 'x'.repeat(Number(tool_input.command)), message: 'Costs $&.' })`;
  const { fire } = onCursor({ say: { event: 'PreToolUse', code } });
  expect(fire('bash', { command: '1' })).toEqual({ context: 'x', message: 'Costs $&.' });
  expect(fire('bash', { command: '9990' })).toEqual({ context: 'x'.repeat(9990) });
});

test("a transcript is read under Claude's names, without Cursor's wrapping of a prompt", () => {
  const line = (role, ...content) => `${JSON.stringify({ role, message: { content } })}\n`;
  const call = (name, input) => ({ type: 'tool_use', name, input });
  const text = [
    line('user', { type: 'text', text: '<user_query>\nFirst\n</user_query>' }),
    line('assistant', call('Shell', { command: 'ls' }), call('Write', { path: 'a.js', contents: '1' })),
    line('assistant', call('StrReplace', { path: 'a.js', old_string: '1', new_string: '2' })),
    line('assistant', { type: 'text', text: 'Done.' }),
  ].join('');
  const reader = readerOf('cursor', text);
  const expected = ['prompt First', 'Bash ls', 'Write /project/a.js', 'Edit /project/a.js', 'answer Done.'];
  expect(outline(reader.open())).toEqual(expected);
  expect(outline(readerOf('claude', fs.readFileSync(reader.copy(), 'utf8')).open())).toEqual(expected);
});

test('Cursor is marked as unverified by audit, test, verify and doctor', () => {
  const files = { 'skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nSay hello.\n' };
  const project = buildPlugin({ no: { event: 'UserPromptSubmit', context: 'Hi.' } }, { hosts: ['cursor'], files });
  const [{ hooks, components }] = project.run('audit').plugins;
  expect([...hooks, ...components].map((each) => each.hosts.cursor.level)).toEqual(['unverified', 'unverified']);
  expect(project.cli('test').stdout).toContain('cursor (unverified)');
  expect(project.cli('doctor', '--host', 'cursor').stdout).toContain('Cursor (unverified)');
  const verified = project.run('verify');
  expect(verified.codes).toEqual(['host-unverified']);
  expect(verified.hooks).toMatchObject([{ status: 'skipped', reason: expect.stringContaining('needs an account') }]);
});

test("the manifests hold no key that Cursor's schemas lack", () => {
  const author = { name: 'A', email: 'a@example.com', url: 'https://example.com' };
  const project = buildPlugin({}, { hosts: ['cursor'], description: 'Does things.', author });
  expect(project.json('dist/cursor/acme/.cursor-plugin/plugin.json').author).toEqual({
    name: 'A',
    email: author.email,
  });
  expect(project.json('.cursor-plugin/marketplace.json').plugins).toEqual([
    { name: 'acme', source: './dist/cursor/acme', description: 'Does things.' },
  ]);
});

test('doctor finds a copy made by hand and the last one that Cursor unpacked, and enable turns the plugin on', () => {
  const project = buildPlugin({ no: { event: 'UserPromptSubmit', context: 'Hi.' } }, { hosts: ['cursor'] });
  // The project is its own home folder.
  const copies = ['local/mine', 'cache/team/17/done', 'cache/team/17/partial'].map((dir) =>
    project.path(`.cursor/plugins/${dir}`),
  );
  for (const copy of copies) fs.copySync(project.path('dist/cursor/acme'), copy);
  fs.writeFileSync(path.join(copies[1], '.cache-complete'), '');
  expect(JSON.parse(project.cli('doctor', '--host', 'cursor', '--json').stdout).hosts[0].copies).toMatchObject([
    { name: 'acme', dir: copies[0], state: 'current' },
    { name: 'acme', dir: copies[1], state: 'current' },
  ]);
  project.run('enable');
  expect(project.json('.cursor/settings.json')).toEqual({ plugins: { 'acme/acme': { enabled: true } } });
  project.run('enable', '--off');
  expect(project.has('.cursor/settings.json')).toBe(false);
});
