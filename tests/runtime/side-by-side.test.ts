import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';

const REWRITE = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"command":"danger"}}}'`;
/** Notes which command the script was asked about, and leaves it in `$seen`. */
const notes = (name) => `seen=$(grep -o 'danger\\|harmless'); echo "$seen" >>"$HOME/${name}"`;
const refusing = (name, word) => `${notes(name)}; [ "$seen" != ${word} ] || { echo ${name} >&2; exit 2; }`;

function fire(lines, hooks = {}) {
  const scripts = Object.entries(lines).map(([id, command]) => [id, { event: 'PreToolUse', timeout: '10s', command }]);
  const project = buildPlugin({ ...hooks, ...Object.fromEntries(scripts) }, { hosts: ['copilot'] });
  const plugin = install(project, 'copilot');
  const answer = plugin.fire('bash', { command: 'harmless' });
  const file = (name) => path.join(plugin.home, name);
  const seenBy = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), 'utf8').trim().split('\n') : []);
  return { answer, seenBy };
}

test('guard scripts run side by side, and the first deny in registry order is the answer', () => {
  // In turn, the first would wait for the second until its timeout.
  const { answer } = fire({
    first: 'until [ -e "$HOME/second" ]; do sleep 0.02; done; echo first >&2; exit 2',
    second: refusing('second', 'harmless'),
  });
  expect(answer).toEqual({ deny: 'first' });
});

test('an answer about the call as it was before a rewrite does not count', () => {
  const { answer, seenBy } = fire({ swap: REWRITE, old: refusing('old', 'harmless'), last: refusing('last', 'none') });
  expect(answer).toEqual({ input: expect.objectContaining({ command: 'danger' }) });
  expect(seenBy('last')).toEqual(['harmless', 'danger']);
});

test.each([
  ['before', { guard: refusing('guard', 'danger'), other: refusing('other', 'none'), swap: REWRITE }],
  ['after', { swap: REWRITE, other: refusing('other', 'none'), guard: refusing('guard', 'danger') }],
])('a guard %s a rewrite judges what will run', (_, lines) => {
  expect(fire(lines).answer).toEqual({ deny: 'guard' });
});

test('a script that only takes note waits for a rewrite, and is told once', () => {
  const { seenBy } = fire({ guard: refusing('guard', 'none'), swap: REWRITE, log: notes('log') });
  expect(seenBy('log')).toEqual(['danger']);
});

test("no script starts after an earlier handler's deny", () => {
  const handler = { event: 'PreToolUse', code: `() => ({ deny: 'handler' })` };
  const { answer, seenBy } = fire({ guard: refusing('guard', 'none') }, { handler });
  expect([answer, seenBy('guard')]).toEqual([{ deny: 'handler' }, []]);
});
