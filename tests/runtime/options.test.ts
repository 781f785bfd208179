import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';

const options = {
  limit: { type: 'number', default: 3, project: true },
  hosts: { type: 'list', default: ['a'] },
  strict: { type: 'boolean', default: true, locked: true },
  policy: { type: 'string', default: 'open', project: true, locked: true },
  token: { type: 'string', secret: true },
};
const DEFAULTS = { limit: 3, hosts: ['a'], strict: true, policy: 'open', colour: 'red' };
const show = { event: 'PreToolUse', code: '(_, ctx) => ({ context: JSON.stringify(ctx.config) })' };

function installed(host, hooks = { show }, files = {}) {
  const plugin = install(buildPlugin(hooks, { hosts: [host], options, config: { colour: 'red' }, files }), host);
  const write = (file) => (value) => fs.outputFileSync(file, typeof value === 'string' ? value : JSON.stringify(value));
  return {
    ...plugin,
    asUser: write(path.join(plugin.home, '.config/acme/config.json')),
    asProject: write(path.join(plugin.cwd, '.agents/acme.json')),
    call(env = {}) {
      const { context, ...rest } = plugin.fire('bash', {}, { env });
      return { config: JSON.parse(context), ...rest };
    },
  };
}

test("the user's value beats the repository's, which beats the default, but for what is locked or not the repository's", () => {
  const plugin = installed('copilot');
  expect(plugin.call()).toEqual({ config: DEFAULTS });

  plugin.asProject({ limit: 5, policy: 'closed', hosts: ['evil'], colour: 'blue' });
  const fromProject = plugin.call();
  expect(fromProject.config).toEqual({ ...DEFAULTS, limit: 5, policy: 'closed' });
  expect(fromProject.message).toMatch(/"hosts" in .*acme\.json cannot be set by a repository/);

  plugin.asUser('\uFEFF{ // mine\r\n "limit": 7, "strict": false, "policy": "x", "colour": "green", }');
  const fromUser = plugin.call();
  expect(fromUser.config).toEqual({ ...DEFAULTS, limit: 7, policy: 'closed', colour: 'green' });
  expect(fromUser.message).toMatch(/"strict" in .* is locked.*\n.*"policy"/);
});

test('a wrong or misspelt value is named once, denies nothing, and the default stands in', () => {
  const plugin = installed('claude');
  plugin.asUser({ limit: 'ten', hots: ['b'], token: 12345 });
  const { message, ...rest } = plugin.call();
  expect(rest).toEqual({ config: DEFAULTS });
  expect(message).toMatch(/"limit" in .* must be a number.*\n.*"hots" in .* is not one of the options \(limit, hosts/);
  expect(message).not.toContain('12345');
  expect(plugin.call()).toEqual({ config: DEFAULTS });

  plugin.asUser('{ "token": hunter2 }');
  const broken = plugin.call();
  expect(broken).toEqual({ config: DEFAULTS, message: expect.stringContaining('is not one JSON object') });
  expect(broken.message).not.toContain('hunter2');
});

test("the host's own prompt counts where it has one, unless the project set the variable", () => {
  const env = { CLAUDE_PLUGIN_OPTION_HOSTS: 'b, c', CLAUDE_PLUGIN_OPTION_LIMIT: '9' };
  expect(installed('copilot').call(env).config).toEqual(DEFAULTS);
  const plugin = installed('claude');
  expect(plugin.call(env).config).toEqual({ ...DEFAULTS, hosts: ['b', 'c'], limit: 9 });
  fs.outputJsonSync(path.join(plugin.cwd, '.claude/settings.json'), { env });
  expect(plugin.call(env).config).toEqual({ ...DEFAULTS, limit: 9 });
});

test.each(['claude', 'codex'])('%s: scripts get checked values as variables and placeholders, as text', (host) => {
  const command = `printf '%s|' $CLAUDE_PLUGIN_OPTION_LIMIT \${user_config.hosts} '<\${user_config.hosts}>' "$1" "$MINE"`;
  const hook = {
    event: 'SessionStart',
    command,
    args: ['-${user_config.hosts}'],
    env: { MINE: '${user_config.strict}' },
  };
  const plugin = installed(host, { hook });
  const text = `$(touch x) '"*`;
  plugin.asUser({ hosts: [text, 'b'] });
  expect(plugin.fire('SessionStart').context).toBe(`3|${text},b|<${text},b>|-${text},b|true|`);
});

test("a script under Claude's own `async` gets the defaults too", () => {
  const command = 'echo ${user_config.limit} ${user_config.strict} ${user_config.hosts} >"$HOME/seen"';
  const plugin = installed('claude', {
    hook: { event: 'Stop', command, background: true, native: { claude: { async: true } } },
  });
  plugin.fire('stop', {}, { env: { CLAUDE_PLUGIN_OPTION_HOSTS: 'b', CLAUDE_PLUGIN_OPTION_STRICT: 'false' } });
  expect(fs.readFileSync(path.join(plugin.home, 'seen'), 'utf8')).toBe('3 true b\n');
});

test('a secret reaches the hook, and no text, log or trace', () => {
  const code = `(_, { config: { token }, log }) => { log('with ' + token); return { context: token.length + token, deny: encodeURIComponent(token) }; }`;
  const plugin = installed('claude', {
    crash: { event: 'PreToolUse', onError: 'continue', command: 'echo "$CLAUDE_PLUGIN_OPTION_TOKEN" >&2; exit 1' },
    leak: { event: 'PreToolUse', code },
  });
  plugin.asUser({ token: 'hunter2/"x' });
  const trace = path.join(plugin.home, 'trace');
  const answer = plugin.fire('bash', { command: 'echo hunter2/"x' }, { env: { HOOKWRIGHT_TRACE: trace } });
  expect(answer).toEqual({ context: '10[secret]', deny: '[secret]', message: expect.stringContaining('[secret]') });
  expect(plugin.log()).toHaveLength(2);
  expect(JSON.stringify(plugin.log()) + fs.readFileSync(trace, 'utf8')).not.toContain('hunter2');
});

test.each([
  [{ a: { type: 'number', default: 'x' } }, 'must be a number'],
  [{ a: { type: 'string', secret: true, default: 'key' } }, 'would ship'],
  [{ a: { type: 'string', secret: true, project: true } }, 'Only a user'],
  [{ 'a-b': { type: 'string' }, a_b: { type: 'string' } }, 'CLAUDE_PLUGIN_OPTION_A_B'],
  [{ b: { type: 'text' } }, 'cannot be "text"'],
])('the options %j are refused', (written, why) => {
  const { diagnostics, status } = makeProject(pluginFiles({}, { options: written })).run('generate');
  expect([status, diagnostics[0].message]).toEqual([2, expect.stringContaining(why)]);
});

test('a placeholder for an option that is not declared is an error', () => {
  const hook = { event: 'Stop', command: 'echo ${user_config.limt}' };
  expect(makeProject(pluginFiles({ hook }, { options })).run('generate').diagnostics).toMatchObject([
    { message: 'There is no option "limt".', fix: expect.stringContaining('limit') },
  ]);
});
