import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { check } from '../../build/project/check.ts';
import { pack } from '../../build/release/pack.ts';
import { checkPush } from '../../build/release/pre-push.ts';
import { setVersion } from '../../build/release/version.ts';
import { build, problems } from '../output/support.ts';
import { errorsOf, isolateGit } from '../source/support.ts';
import { makeProject, pluginFiles } from '../support/project.ts';
import { makeRepository, states, withRemote } from './support.ts';

isolateGit();

const URL = 'https://example.invalid/acme/tools.git';
const MARKET = '.claude-plugin/marketplace.json';
const [CLAUDE, GEMINI] = ['claude', 'gemini'].map((host) => `hookwright/${host}/acme`);
const NONE = '0'.repeat(40);

const source = (text = 'one', registry = {}, hooks = {}) =>
  pluginFiles(
    { greet: { event: 'SessionStart', context: text }, ...hooks },
    { hosts: ['claude', 'gemini'], branches: true, repository: URL, ...registry },
  );

async function started(files = source()) {
  const repository = makeRepository(files);
  expect(await build(repository)).toEqual([]);
  repository.commit();
  return repository;
}

async function published() {
  const repository = await started();
  withRemote(repository);
  await packed(repository);
  repository.git('push', '-q', '--all', 'origin');
  return repository;
}

function cloneOf(url) {
  const clone = makeProject();
  clone.git('clone', '-q', '--branch', 'main', url, '.');
  return clone;
}

const remoteOf = (repository) => repository.git('remote', 'get-url', 'origin').trim();
const packed = ({ dir }) => pack({ dir, branches: true });
const committedBy = async (repository) =>
  (await packed(repository)).branches.filter(({ committed }) => committed).map(({ name }) => name);
const refusalOf = (repository) => packed(repository).catch(({ diagnostics }) => diagnostics.map(({ code }) => code));
const idOf = (repository, rev) => repository.git('rev-parse', rev).trim();
const inOutput = (repository) => repository.git('ls-files', 'dist').split('\n').filter(Boolean);

test('the output is built but not committed, the marketplace names a branch, and every clone passes', async () => {
  const repository = await started();
  expect(inOutput(repository)).toEqual([]);
  expect(repository.json(MARKET).plugins).toEqual([{ name: 'acme', source: { source: 'url', url: URL, ref: CLAUDE } }]);
  const clone = cloneOf(repository.dir);
  expect([await problems(repository), await problems(repository, 'HEAD'), await problems(clone)]).toEqual([[], [], []]);
  expect(await problems(repository.write(source('two')))).toContain('stale dist/claude/acme/hookwright/index.json');
  expect(await problems(clone.write(source('one', { description: 'New' })))).toEqual([`stale ${MARKET}`]);
});

test("project hooks stay committed, and a pull does not make this machine's build look edited", async () => {
  const local = (context) => ({ local: { event: 'SessionStart', context, scope: 'project' } });
  const repository = await started(source('one', {}, local('one')));
  expect(inOutput(repository).filter((file) => !file.startsWith('dist/project/'))).toEqual(
    ['.gitattributes', '.gitignore', 'hookwright.lock'].map((file) => `dist/${file}`),
  );
  const clone = cloneOf(repository.dir);
  expect([await problems(clone), await build(clone)]).toEqual([[], []]);
  await build(repository.write(source('two', {}, local('two'))));
  repository.commit();
  clone.git('pull', '-q');
  expect([await build(clone), clone.git('status', '-s')]).toEqual([[], '']);

  const file = 'dist/claude/acme/hooks/hooks.json';
  expect(await build(clone.write({ [file]: 'mine' }))).toEqual([`error edited-output ${file}`]);
  repository.write(source('two', {}, local('three')));
  repository.commit();
  expect(await problems(repository, 'HEAD')).toContain('stale dist/project/claude/acme/hookwright/index.json');
});

test('a project can switch to branches and back', async () => {
  const repository = await started(source('one', { branches: false }));
  const before = repository.git('ls-tree', 'HEAD');
  expect(await build(repository.write(source()))).toEqual([]);
  repository.commit();
  expect(await problems(repository, 'HEAD')).toContain('stray dist/claude');
  const [{ fix }] = (await check({ dir: repository.dir })).problems;
  repository.git(...fix.split(' ').slice(1));
  repository.commit();
  expect([await problems(repository), inOutput(repository)]).toEqual([[], []]);

  expect(await build(repository.write(source('one', { branches: false })))).toEqual([]);
  repository.commit();
  expect(repository.git('ls-tree', 'HEAD')).toBe(before);
});

test.each([
  [undefined, 'missing-key'],
  ['our wiki', 'bad-value'],
  ['https://token@example.invalid/a.git', 'bad-value'],
])('the repository cannot be %s', async (repository, code) => {
  expect(await errorsOf(makeProject(source('one', { repository })))).toEqual([`${code} src-hooks/registry.yaml`]);
});

test('a branch holds the built plugin, gains a commit only when that changed, and nothing else is touched', async () => {
  const repository = await started(source('one', { files: { 'run "é".sh': '#!/bin/sh\n', 'a.csv': 'a\r\n' } }));
  fs.chmodSync(repository.path('src-hooks/run "é".sh'), 0o755);
  await build(repository.write({ 'staged.txt': 'x' }));
  repository.git('add', 'staged.txt');
  const state = () => [repository.snapshot(), repository.git('ls-files', '--stage'), idOf(repository, 'HEAD')];
  const before = state();
  expect(await packed(repository)).toMatchObject({ push: `git push --atomic origin ${CLAUDE} ${GEMINI}` });
  expect(state()).toEqual(before);

  const installed = makeProject();
  installed.git('clone', '-q', '-c', 'core.autocrlf=true', '--branch', CLAUDE, repository.dir, '.');
  const expected = makeProject();
  fs.copySync(repository.path('dist/claude/acme'), expected.dir);
  expect(installed.snapshot()).toEqual(expected.snapshot());
  expect(installed.git('ls-files', '--stage', 'run*')).toMatch(/^100755/);

  expect(await committedBy(repository)).toEqual([]);
  repository.write(source('one', { exclude: { gemini: ['a.csv'] } }));
  expect(await packed(repository)).toMatchObject({ diagnostics: [{ code: 'same-version' }] });
  expect([CLAUDE, GEMINI].map((branch) => repository.git('rev-list', '--count', branch))).toEqual(['1\n', '2\n']);
});

test('Codex installs from a copy in a subfolder, which has no .git', async () => {
  const repository = await started(source('one', { hosts: ['codex'] }));
  const [{ ref, path }] = repository.json('.agents/plugins/marketplace.json').plugins.map(({ source }) => source);
  expect([await committedBy(repository), await committedBy(repository)]).toEqual([[ref], []]);
  const inFolder = repository.git('ls-tree', '-r', '--name-only', `${ref}:${path}`).trim().split('\n');
  expect(inFolder.sort()).toEqual(repository.list('dist/codex/acme'));
});

test('a fresh clone goes on from the published branches, and a change needs a new version', async () => {
  const repository = await published();
  const clone = cloneOf(remoteOf(repository));
  expect(await packed(clone)).toMatchObject({
    push: undefined,
    branches: [{ committed: false }, { committed: false }],
  });
  expect(await refusalOf(clone.write(source('two')))).toEqual(['same-version']);
  await setVersion({ dir: clone.dir, bump: 'minor' });
  const { plugins, push } = await packed(clone);
  expect(plugins).toMatchObject([{ version: '1.1.0', since: '1.0.0', hooks: { changed: ['greet'] } }]);
  clone.git(...push.split(' ').slice(1));

  // The first clone has meanwhile packed a version of its own, and its next push must still need no force.
  await packed(repository.write(source('three', { version: '1.2.0' })));
  repository.git('fetch', '-q');
  repository.git(...(await packed(repository)).push.split(' ').slice(1));
  expect(repository.git('log', '--first-parent', '--format=%s', CLAUDE).match(/\d\.\d/g)).toEqual([
    '1.2',
    '1.1',
    '1.0',
  ]);
});

test.each([
  ['a branch of that name that is no plugin', (repository) => repository.git('branch', GEMINI)],
  ['a branch named like their folder', (repository) => repository.git('branch', 'hookwright')],
  [
    'a branch that is checked out',
    async (repository) => {
      await packed(repository);
      repository.git('worktree', 'add', '-q', makeProject().dir, GEMINI);
    },
  ],
])('%s stops it, with every branch as it was', async (_, prepare) => {
  const repository = await started();
  await prepare(repository);
  const before = repository.git('for-each-ref');
  expect(await refusalOf(repository.write(source('two', { version: '2.0.0' })))).toEqual(['branch-in-use']);
  expect(repository.git('for-each-ref')).toBe(before);
});

test('it needs `branches: true`, and marketplaces that are up to date', async () => {
  const repository = await started(source('one', { branches: false }));
  expect(await refusalOf(repository)).toEqual(['usage']);
  expect(await refusalOf(repository.write(source()))).toEqual(['stale-output']);
});

test("check --since compares with that commit's source, and with the published branches", async () => {
  const unbumped = async ({ dir }, rev?) =>
    states(await check({ dir, rev, since: 'HEAD' })).filter((each) => each.startsWith('version'));
  const repository = await started();
  expect(await unbumped(repository)).toEqual([]);
  expect(await unbumped(repository.write(source('two')))).toHaveLength(1);
  expect(await unbumped(repository.write(source('two', { version: '1.0.1' })))).toEqual([]);

  const released = await published();
  released.write(source('two')).commit();
  expect(await unbumped(released, 'HEAD')).toHaveLength(1);
});

test('a push reminds of an unpublished version, and refuses a branch that changed without one', async () => {
  const repository = await started();
  const pushing = async (...updates) => {
    const lines = updates.map(([name, before = NONE]) => `x ${idOf(repository, name)} refs/heads/${name} ${before}\n`);
    const commits = await checkPush(repository.dir, lines.join(''));
    return commits
      .flatMap(({ problems, errors, warnings }) => [...problems, ...errors, ...warnings])
      .map(({ code }) => code);
  };
  expect(await pushing(['main'])).toEqual(['unpublished']);
  await packed(repository);
  expect(await pushing(['main'], [CLAUDE], [GEMINI])).toEqual([]);
  await packed(repository.write(source('two')));
  expect(await pushing([CLAUDE, idOf(repository, `${CLAUDE}~`)])).toEqual(['same-version']);
  await packed(repository.write(source('two', { version: '1.0.1' })));
  expect(await pushing([CLAUDE, idOf(repository, `${CLAUDE}~2`)])).toEqual([]);
});
