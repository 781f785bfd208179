import { spawnSync } from 'node:child_process';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { failuresOf } from '../support/faults.ts';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';
import { slowTest } from '../support/sampling.ts';
import { examplesIn, repository, under } from './support.ts';

const REGISTRY = ['docs/scripts.md', 'docs/handlers.md', 'docs/registry.md'];

const projectOf = (...pages) => makeProject(under('src-hooks', examplesIn(...pages)));

/** Builds with no warning, and gives the status of each written case on each host. */
function statusesOf(project) {
  expect(project.run('generate')).toMatchObject({ status: 0, codes: [] });
  const result = project.run('test', 'cases.yaml');
  expect(failuresOf(result)).toBe('');
  return result.cases.map(({ status }) => status);
}

test.each([
  [['README.md'], 'cd app && npm publish', 'git commit -m "npm publish"'],
  [['docs/handlers.md'], 'git push -f', 'git push'],
  [REGISTRY, 'git push --force', 'git push'],
])('%j builds with no warning, refuses `%s` and lets `%s` by', (pages, refused, other) => {
  const project = projectOf(...pages);
  expect(project.run('generate')).toMatchObject({ status: 0, codes: [] });
  const plugin = install(project, 'copilot');
  expect(plugin.fire('bash', { command: refused }).deny).toMatch(/Releases|Force pushes/);
  expect(plugin.fire('bash', { command: other })).toEqual({});
});

test('the hook and case of "getting started" pass when they are added to the scaffold', () => {
  const project = makeProject();
  project.run('init');
  for (const [file, more] of Object.entries(under('src-hooks', examplesIn('docs/getting-started.md'))))
    project.write({ [file]: project.read(file) + more });
  expect(statusesOf(project)).toEqual(Array(6).fill('passed'));
});

test("the options example has its default, and takes the user's or the repository's value", () => {
  const settings = examplesIn('docs/options.md')['config.json'];
  const start = (branches) => [{ start: 'startup', expect: { context: `Never push to ${branches}.` } }];
  const cases = {
    default: { steps: start('main') },
    user: { config: JSON.parse(settings), steps: start('main or next') },
    team: { files: { '.agents/acme.json': settings }, steps: start('main or next') },
  };
  const project = projectOf('docs/options.md').write({ 'src-hooks/cases.yaml': { cases } });
  expect(statusesOf(project)).toEqual(Array(6).fill('passed'));
});

test('the transcript example refuses a stop until the tests have run', () => {
  const steps = [
    { tool: 'Write', input: { file_path: 'a.js', content: '' } },
    { stop: true, expect: { denied: true } },
    { tool: 'Bash', input: { command: 'npm test' } },
    { stop: true, expect: { denied: false } },
  ];
  const project = projectOf('docs/transcript.md').write({ 'src-hooks/cases.yaml': { cases: { gate: { steps } } } });
  expect(statusesOf(project)).toEqual(['passed', 'passed']);
});

test('the example command reaches each host in the form that the page says', () => {
  const registry = { name: 'acme', version: '1.0.0', hosts: ['claude', 'gemini', 'codex'] };
  const project = projectOf('docs/components.md').write({ 'src-hooks/registry.yaml': registry }).generate();
  expect(project.read('dist/claude/acme/commands/explain.md')).toBe(project.read('src-hooks/commands/explain.md'));
  expect(project.read('dist/gemini/acme/commands/explain.toml')).toContain('Read {{args}}, and explain');
  expect(project.read('dist/codex/acme/skills/explain/SKILL.md')).toContain('in five sentences');
});

slowTest('every handler in the manual compiles under the settings that `init` writes', () => {
  const project = makeProject();
  fs.ensureSymlinkSync(repository.path('node_modules/@types/node'), project.path('node_modules/@types/node'));
  project.run('init');
  const pages = ['recipes', 'handlers', 'guards', 'transcript', 'api', 'options'].map((name) => `docs/${name}.md`);
  const files = Object.entries(examplesIn(...pages)).filter(([file]) => !file.includes('.test.'));
  project.write(under('src-hooks', Object.fromEntries(files))).generate();
  const tsc = repository.path('node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', project.path('src-hooks')], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test("the cases pass on the registry's example", () => {
  const result = projectOf(...REGISTRY, 'docs/testing.md')
    .generate()
    .run('test');
  expect(failuresOf(result)).toBe('');
  const written = result.cases.filter(({ file, host }) => file && host === 'claude');
  expect(written.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed']);
});

test('the script and the command do their work on both hosts', () => {
  const works = {
    programs: { prettier: 'echo "$@" > ran' },
    steps: [
      { start: 'startup', expect: { context: 'On branch main' } },
      { tool: 'Write', input: { file_path: 'app.js', content: '' } },
    ],
    after: { ran: { matches: '^--config /.+/prettier.json --write /.+/app.js' } },
  };
  const project = projectOf('docs/scripts.md').write({ 'src-hooks/cases.yaml': { cases: { works } } });
  expect(project.run('generate')).toMatchObject({ status: 0, codes: [] });
  expect(project.run('test', 'works').cases).toMatchObject([{ status: 'passed' }, { status: 'passed' }]);
});

slowTest("the API's examples run against the package", () => {
  const project = projectOf(...REGISTRY, 'docs/api.md');
  fs.ensureSymlinkSync(repository.dir, project.path('node_modules/hookwright'));
  fs.ensureSymlinkSync(repository.path('node_modules/vitest'), project.path('node_modules/vitest'));
  const node = (...args) =>
    spawnSync(process.execPath, args, { cwd: project.dir, env: { PATH: process.env.PATH }, encoding: 'utf8' });
  expect(node('src-hooks/build.mjs')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^[1-9]\d* written/) });
  const { stdout } = node('node_modules/vitest/vitest.mjs', 'run', '--reporter=json');
  expect(JSON.parse(stdout)).toMatchObject({ success: true, numPassedTests: 2 });
});
