import path from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { readLock } from '../../build/output/lock.ts';
import { check } from '../../build/project/check.ts';
import { generate } from '../../build/project/generate.ts';
import { pack } from '../../build/release/pack.ts';
import briefing from '../../src-hooks/memory/hooks/briefing.ts';
import recall from '../../src-hooks/memory/hooks/recall.ts';
import { build, freshSnapshot, problems } from '../output/support.ts';
import { recalledIn } from '../plugins/grading.ts';
import { at, git, openSession, repository, useScratchHome, VAULT } from '../plugins/support.ts';
import { makeRepository } from '../release/support.ts';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';

const stored = (file) => path.join(import.meta.dirname, 'v1', file);
const USERS_SETTINGS = {
  '.claude/settings.json': JSON.stringify(
    { model: 'opus', hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: './mine.sh' }] }] } },
    null,
    2,
  ).concat('\n'),
};
const COPILOT_SETTINGS = '.github/hooks/hookwright.json';

function storedProject(project = makeProject()) {
  fs.copySync(stored('project'), project.dir);
  return project;
}
const editRegistry = (project, edit) =>
  project.write({ 'src-hooks/registry.yaml': edit(project.read('src-hooks/registry.yaml')) });

test('the lock opens with every path', () => {
  const lock = readLock(stored('project'), 'dist');
  const rows = lock.text.split('\n').filter((line) => line.startsWith('dist/'));
  expect(Array.from(lock.hashes, ([file, [hash]]) => `${file} ${hash}`)).toEqual(rows);
  expect(rows).toHaveLength(87);
});

test.each([
  ['as it is', (text) => text],
  [
    'with other hooks and version',
    (text) => text.replace('20s', '7s').replace('Bash', 'Bash|Write').replace('1.2.0', '2.0.0'),
  ],
  ['with another output folder', (text) => `${text}out: plugins\n`],
])('the project regenerates %s, and its settings entries are replaced', async (_, edit) => {
  const project = editRegistry(storedProject(), edit);
  expect((await problems(project)).filter((problem) => !/^(stale|missing|stray) /.test(problem))).toEqual([]);
  const settings = ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json', COPILOT_SETTINGS];
  expect(await build(project)).toEqual(settings.map((file) => `warning unverified-entry ${file}`));
  expect(project.snapshot()).toEqual(await freshSnapshot(project, USERS_SETTINGS));
  expect(await build(project)).toEqual([]);
});

test.each([
  ['.claude/settings.json', 'echo `#', 'DEBUG=1; echo `#'],
  ['.claude/settings.json', '"timeout": 23', '"timeout": 23, "async": true'],
  ['.claude/settings.json', '"UserPromptSubmit": [', '"Stop": ['],
  ['.codex/hooks.json', '-NoProfile', '-NoLogo'],
  ['.gemini/settings.json', 'acme/BeforeTool', 'acme/mine'],
  [COPILOT_SETTINGS, '"cwd": "."', '"cwd": "src"'],
])('an entry in %s is refused once %s is changed to %s', async (file, written, edited) => {
  const project = storedProject();
  project.write({ [file]: project.read(file).replace(written, edited) });
  const before = project.snapshot();
  expect(await build(project)).toEqual([`error edited-output ${file}`]);
  expect(project.snapshot()).toEqual(before);
});

test.each([
  ['.claude/settings.json', '"timeout": 23', '"timeout":999'],
  [COPILOT_SETTINGS, '"matcher": "bash|powershell"', '"matcher":"view"'],
  ['.claude-plugin/marketplace.json', '"version": "1.2.0"', '"version":"9.0.0"'],
  ['.claude-plugin/marketplace.json', '"name": "Acme"', '"name":"Me"'],
])('a value in %s that could be an edit is shown when it is replaced: %s', async (file, written, edited) => {
  const project = storedProject();
  project.write({ [file]: project.read(file).replace(written, edited) });
  const { diagnostics } = await generate({ dir: project.dir });
  expect(diagnostics.find((each) => each.file === file).message).toContain(edited);
});

test('its lock still tells a hand edit', async () => {
  const file = 'dist/claude/acme/hooks/hooks.json';
  expect(await build(storedProject().write({ [file]: '{}' }))).toEqual([`error edited-output ${file}`]);
});

test('the cases pass, and are held to the golden results', () => {
  const project = storedProject().generate();
  const golden = 'src-hooks/cases.golden.json';
  const statuses = () => project.run('test', '--host', 'claude,copilot', 'refuses').cases.map(({ status }) => status);
  expect(statuses()).toEqual(['passed', 'passed']);
  project.write({ [golden]: project.read(golden).replace('"hello"', '"goodbye"') });
  expect(statuses()).toEqual(['failed', 'passed']);
});

test("a release's hook list gives its version and its hooks", async () => {
  const repository = storedProject(makeRepository({}));
  repository.commit();
  repository.git('tag', 'v1.2.0');
  await build(editRegistry(repository, (text) => text.replace('  rules:', '  house-rules:')));
  expect((await check({ dir: repository.dir, since: 'v1.2.0' })).problems).toMatchObject([{ state: 'version' }]);
  await build(editRegistry(repository, (text) => text.replace('1.2.0', '1.3.0')));
  expect((await pack({ dir: repository.dir })).plugins).toMatchObject([
    { since: 'v1.2.0', hooks: { added: ['house-rules'], removed: ['rules'] } },
  ]);
});

test("a hook goes on from the session's state, with the user's config", async () => {
  const project = storedProject();
  await build(project);
  const { data, home, fire } = install(project, 'claude');
  // Written afresh, since state expires by its file's date.
  fs.outputFileSync(path.join(data, 'state/stored.json'), fs.readFileSync(stored('state.json')));
  fs.copySync(stored('config.json'), path.join(home, '.config/acme/config.json'));
  expect(fire('bash', { session_id: 'stored', command: 'git rebase' })).toEqual({
    deny: 'Call 3 of 9 calls has rebase.',
  });
});

describe('the memory plugin', () => {
  useScratchHome();

  test("the vault gives its pinned note, journal, project's note and record of use", async () => {
    fs.copySync(path.join(import.meta.dirname, 'v1/vault'), at(VAULT));
    git(repository('shop'), 'remote', 'add', 'origin', 'git@example.invalid:acme/shop.git');
    const ask = async (prompt, project = at('shop')) =>
      recalledIn(await openSession('memory', project).call('UserPromptSubmit', recall, { prompt }));

    const { context } = await openSession('memory', at('shop')).call('SessionStart', briefing);
    expect(context).toMatch(/Deploys stop on Friday.*trunk.*cart\.ts/s);
    expect(await ask('pgbouncer')).toEqual(['pooler']);
    expect(await ask('pgbouncer', repository('other'))).toEqual([]);
    // The two notes are alike, but the second was used.
    expect(await ask('kafka lag')).toEqual(['kafka-b', 'kafka-a']);
  });
});
