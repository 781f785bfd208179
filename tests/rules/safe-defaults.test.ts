// What a hook protects with no further setting.
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { matchesAnyRule } from '../../build/guard/rules/index.ts';
import { parseRule } from '../../build/source/rules/parse.ts';
import { install } from '../support/installed.ts';
import { buildPlugin, makeProject } from '../support/project.ts';

test.each([
  ['Write(db/migrations/**)', ['rm -rf db', 'mv db old', 'git rm -r db', 'rm -rf *'], ['rm -rf app', 'cp -r db copy']],
  ['Write(.env)', ['rm -r app', 'cd db && rm -rf ..'], ['rm -rf db', "find . -name '*.pyc' -delete", 'git clean -f .']],
  ['Write(*.pem)', [], ['rm -rf vendor', 'rm -rf vendor/node_modules']],
])('%s matches the removal of a folder that holds such a file', (text, matching, others) => {
  const project = makeProject({ 'db/migrations/1.sql': '', 'app/api/.env': '', 'vendor/node_modules/a/test.pem': '' });
  fs.symlinkSync(project.path('app'), project.path('db/link'), 'junction');
  const context = { projectDir: project.dir, launchDir: project.dir, hasCode: false };
  const isMatch = (command) =>
    matchesAnyRule([parseRule(text)], { cwd: project.dir, tool_name: 'Bash', tool_input: { command } }, context);
  expect([...matching, ...others].filter(isMatch)).toEqual(matching);
});

test.each([
  ['returns output', '({ output }) => ({ output: output.missing() })', undefined, true],
  [
    'returns it by name',
    '(input) => { const output = input.missing(); return { message: "m", output }; }',
    undefined,
    true,
  ],
  [
    'has a helper with an output',
    '() => { const run = (status, output) => ({ status, output }); run().missing(); }',
    undefined,
    false,
  ],
  ['opts out', '({ output }) => ({ output: output.missing() })', 'continue', false],
  ['only reads output', '({ output }) => { return { context: output.missing() }; }', undefined, false],
])('when a handler that %s crashes, the output is withheld or not', (_, code, onError, isWithheld) => {
  const project = buildPlugin({ one: { event: 'PostToolUse', code, onError } }, { hosts: ['copilot'] });
  const { runs, message } = install(project, 'copilot').fire('ran');
  expect(message).toContain('acme/one failed');
  expect(runs.some(({ stdout }) => stdout.includes('output is withheld'))).toBe(isWithheld);
});
