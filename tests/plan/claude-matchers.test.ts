import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';

const hosts = ['claude'];
const hook = (event, matcher, more = {}) => ({ event, matcher, code: '() => {}', ...more });

test('each FileChanged matcher reaches Claude as the list of names that it was written as', () => {
  const hooks = {
    env: hook('FileChanged', '.env|.envrc'),
    make: hook('FileChanged', 'Makefile', { background: true }),
    lock: hook('FileChanged', 'yarn.lock', { background: true }),
    any: hook('FileChanged', undefined),
  };
  const groups = buildPlugin(hooks, { hosts }).json('dist/claude/acme/hooks/hooks.json').hooks.FileChanged;
  expect(groups.map(({ matcher }) => matcher)).toEqual(['.env|.envrc', 'Makefile', 'yarn.lock', undefined]);
});

test('a guard on a model refuses it under every name that Claude matches', () => {
  const guard = { event: 'PreModelSwitch', matcher: 'claude-opus-4-6', code: `() => ({ deny: 'No.' })` };
  const { fire } = install(buildPlugin({ guard }, { hosts }), 'claude');
  const models = ['claude-opus-4-6[1m]', 'us.anthropic.claude-opus-4-6-v1:0', 'my-gateway', 'claude-sonnet-4-5'];
  expect(models.map((to_model) => fire('PreModelSwitch', { to_model }).deny)).toEqual(['No.', 'No.', 'No.', undefined]);
});

test.each([
  ['FileChanged', '.*\\.json', 'unwatched-file'],
  ['FileChanged', 'config/app.yaml', 'unwatched-file'],
  ['PreModelSwitch', 'opus', 'unknown-model'],
  ['PreModelSwitch', 'claude-sonnet-4-5-20250929', 'unknown-model'],
  ['SessionEnd', 'bypass_permissions_disabled', 'dead-matcher'],
])('%s with the matcher %s is reported as %s', (event, matcher, code) => {
  expect(makeProject(pluginFiles({ one: hook(event, matcher) }, { hosts })).run('generate').codes).toEqual([code]);
});

test('audit says that a hook on Glob or Grep misses the searches that use the shell', () => {
  const hooks = { alone: hook('PostToolUse', 'Glob|Grep'), withShell: hook('PostToolUse', 'Grep|Bash') };
  const [alone, withShell] = buildPlugin(hooks, { hosts }).run('audit').plugins[0].hooks;
  expect(alone.hosts.claude).toMatchObject({ level: 'degraded', reasons: [expect.stringContaining('use the shell')] });
  expect(withShell.hosts.claude.level).toBe('native');
});
