// The mistakes that a newcomer makes between `init` and a release, and what the product says to each.
import { expect, test } from 'vitest';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';

const fixesOf = (project, ...args) => project.run(...args).diagnostics.map(({ fix }) => fix);

test.each(['src-hooks/hooks/one.ts', 'hooks/one'])('the path %s is pointed to the file that was meant', (handler) => {
  const files = { 'hooks/one.ts': 'export default () => {};' };
  const project = makeProject(pluginFiles({ one: { event: 'Stop', handler } }, { files }));
  expect(fixesOf(project, 'generate')).toEqual([expect.stringContaining('Did you mean hooks/one.ts?')]);
});

test('a hook at the top of the registry is told to move under `hooks`', () => {
  const project = makeProject(pluginFiles({}, { hello: { event: 'SessionStart', context: 'Hello.' } }));
  expect(fixesOf(project, 'generate')).toContain('It looks like a hook: indent it under `hooks:`.');
});

test.each([
  [{}, ['denies-everything']],
  [{ matcher: '*' }, []],
  [{ if: 'Bash(rm *)' }, []],
])('a fixed deny with the filter %j gives the warnings %j', (filter, codes) => {
  const project = makeProject(pluginFiles({ no: { event: 'PreToolUse', deny: 'No.', ...filter } }));
  expect(project.run('generate')).toMatchObject({ status: 0, codes });
});

test.each([
  [['build'], 'hookwright generate'],
  [['install'], 'hookwright doctor'],
  [['run', 'guard', 'git push'], 'Pipe the call in as JSON'],
])('the guess %j leads to the right command', (args, fix) => {
  expect(fixesOf(makeProject(), ...args)).toEqual([expect.stringContaining(fix)]);
});

test('a guard function that is imported from the main entry is pointed to its own', () => {
  const files = { 'one.ts': `import { commands } from 'hookwright';\nexport default (input) => void commands(input);` };
  const project = makeProject(pluginFiles({ one: { event: 'PreToolUse', handler: 'one.ts' } }, { files }));
  expect(fixesOf(project, 'generate')).toEqual([expect.stringContaining("from 'hookwright/guard'")]);
});

test('`run` shows what the hook logged', () => {
  const project = buildPlugin({ note: { event: 'Stop', code: `(_, ctx) => ctx.log('got this far')` } });
  expect(project.cli('run', 'note').stdout).toContain('Log\n  got this far');
});

test('`doctor` says how to install on a host that is not on PATH', () => {
  const project = buildPlugin({ hello: { event: 'SessionStart', context: 'Hello.' } }, { hosts: ['droid'] });
  expect(project.cli('doctor', '--host', 'droid').stdout).toContain('droid plugin install acme@');
});

test('a commit made with `-a`, which leaves out new output, is told to add it', () => {
  const saying = (context) => pluginFiles({ hello: { event: 'SessionStart', context } });
  const project = makeProject(saying('Hello.')).generate();
  project.git('init');
  project.git('add', '.');
  project.git('commit', '-m', 'first');
  project.write(saying('Good day.')).generate().git('commit', '-am', 'second');
  expect(project.cli('check', '--rev', 'HEAD')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('`git add`'),
  });
});
