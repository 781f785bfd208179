import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';

const withHook = (...lines) =>
  makeProject({
    'registry.yaml': `name: acme\nversion: 1.0.0 #new\nhooks:\n  a:\n    event: SessionStart\n    ${lines.join('\n    ')}\n`,
    'args.sh': '#!/bin/sh\necho "got $*"\n',
  });

test.each([
  ['context: Fix issue #12 first', '"#12 first"'],
  ['context: Start comments with # always', '"# always"'],
  ['command: echo "a # b"', '"# b""'],
  ['command: { posix: ! grep -q x y }', '"!"'],
])('refuses %s, which YAML would cut', (line, named) => {
  const { status, diagnostics } = withHook(line).run('generate');
  expect(status).toBe(2);
  expect(diagnostics).toMatchObject([{ code: 'bad-yaml', line: 6, message: expect.stringContaining(named) }]);
});

test.each([
  ['context: "Fix issue #12 first" #why', 'Fix issue #12 first'],
  ['context: Run the tests. # why', 'Run the tests.'],
  ['context: Run the tests  #why', 'Run the tests'],
  ['command: echo "it\'s fine" # why', "it's fine"],
  ['script: args.sh\n    args: [1.10, 007, 0x1f, true, ~, -v, a b]', 'got 1.10 007 0x1f true ~ -v a b'],
])('reads %s as it was meant', (line, context) => {
  expect(install(withHook(line).generate(), 'copilot').fire('start')).toEqual({ context });
});

test('refuses a `contains` that a comment has emptied', () => {
  const registry =
    'name: acme\nversion: 1.0.0\nhooks:\n  a:\n    event: PreToolUse\n    contains: #TODO\n    command: exit 2\n';
  expect(makeProject({ 'registry.yaml': registry }).run('generate').codes).toEqual(['bad-value']);
});
