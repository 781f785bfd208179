import { expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const before = (matcher, code) => ({ event: 'PreToolUse', matcher, code });
const HOOKS = {
  redact: { event: 'PostToolUse', code: `({ output }) => ({ output: output.trim() })` },
  watch: { event: 'PostToolUse', matcher: 'Bash', code: '() => {}' },
  'advise-mcp': before('mcp__db__query', `() => ({ context: 'a' })`),
  'advise-shell': before('Bash', `() => ({ context: 'a' })`),
  'long-name': before(`mcp__db__${'q'.repeat(60)}`, `() => ({ deny: 'a' })`),
  'rewrite-edit': before('Edit', `() => ({ input: { new_string: 'a' } })`),
  'rewrite-shell': before('Bash', `() => ({ input: { command: 'a' } })`),
  'read-rule': { event: 'PreToolUse', if: 'Read(.env)', deny: 'No.' },
  'read-tool': { event: 'PreToolUse', matcher: 'Read|Bash', deny: 'No.' },
  recap: { event: 'Stop', code: '(_, ctx) => void ctx.transcript()' },
  permit: { event: 'PermissionRequest', command: 'exit 2' },
  reword: { event: 'UserPromptSubmit', command: `echo '{"modifiedPrompt":"a"}'`, dialect: 'copilot' },
};

const projectOf = (hooks) => makeProject(pluginFiles(hooks, { hosts: HOST_NAMES }));
let rows = [];
const rowOf = (id) => {
  if (!rows.length) rows = projectOf(HOOKS).run('audit').plugins[0].hooks;
  return rows.find((row) => row.id === id);
};

test.each([
  ['redact', 'reasons', 'stays on disk', 'claude copilot codex pi opencode qwen'],
  ['redact', 'reasons', 'another plugin replaces', 'claude codex gemini qwen'],
  ['watch', 'reasons', 'stays on disk', ''],
  ['watch', 'notes', 'the user is not told', 'cursor qwen'],
  ['advise-mcp', 'reasons', 'dropped before an MCP call', 'cursor'],
  ['advise-shell', 'reasons', 'dropped before an MCP call', ''],
  ['long-name', 'reasons', 'shortens it', 'droid qwen'],
  ['advise-mcp', 'reasons', 'shortens it', ''],
  ['rewrite-edit', 'reasons', 'edits by patch', 'copilot codex opencode droid'],
  ['rewrite-edit', 'notes', 'a shell command that writes', HOST_NAMES.join(' ')],
  ['rewrite-shell', 'reasons', 'edits by patch', ''],
  ['rewrite-shell', 'notes', 'only one applies', 'claude gemini droid'],
  ['read-rule', 'reasons', 'reads and searches', ''],
  ['read-tool', 'reasons', 'reads and searches', 'codex'],
  ['recap', 'reasons', 'no token counts', 'cursor droid'],
  ['permit', 'reasons', 'ignores exit code 2', 'claude'],
  ['reword', 'reasons', 'modifiedPrompt', HOST_NAMES.join(' ')],
])('%s has among its %s "%s" on: %s', (id, kind, text, hosts) => {
  const told = HOST_NAMES.filter((host) => rowOf(id).hosts[host][kind].some((each) => each.includes(text)));
  expect(told.join(' ')).toBe(hosts);
});

test('a remark that holds on every host is printed once', () => {
  const { stdout } = projectOf({ guard: HOOKS['rewrite-edit'] }).cli('audit');
  expect(stdout.match(/.*\n.*a shell command that writes/g)).toEqual([expect.stringContaining('On every host')]);
});
