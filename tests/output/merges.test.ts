import { expect, test } from 'vitest';
import { hashOf } from '../../build/plan/hash.ts';
import firstSettings from '../formats/v1/project/.claude/settings.json' with { type: 'json' };
import { pluginFiles } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';
import { build, built, editJsonFile, freshSnapshot } from './support.ts';

const SETTINGS = '.claude/settings.json';
const LOCK = 'dist/hookwright.lock';
const BUNDLE = 'dist/claude/acme/hookwright/handlers/PreToolUse.cjs';
const APART = '// apart\n'.repeat(8);

/** Each argument lands on lines of its own, in the source and in the output. */
const source = ({ top = 0, bottom = 0, clash = 0, matcher = 'Bash', timeout = '5s', version = '1.0.0', notes = {} }) =>
  pluginFiles(
    {
      guard: {
        event: 'PreToolUse',
        code: `() => {\nconsole.log(${top});\n${'console.log();\n'.repeat(8)}console.log(${clash});\n${'console.log();\n'.repeat(8)}console.log(${bottom});\n}`,
      },
      local: { event: 'PreToolUse', matcher, scope: 'project', command: 'true', timeout },
    },
    {
      hosts: ['claude'],
      version,
      files: { 'a.md': 'a', 'b.md': 'b', 'c.md': `${top}\n${APART}${bottom}\n`, ...notes },
    },
  );
const SIDE = { top: 1, clash: 1, matcher: 'Read', version: '1.1.0', notes: { 'a.md': 'side' } };
const MAIN = { bottom: 2, clash: 2, timeout: '9s', version: '1.2.0', notes: { 'b.md': 'main' } };

/** Two branches that each rebuilt the output. `beforeCommit` may change what was built. */
async function diverged(beforeCommit = (_project, _branch) => {}) {
  const project = await built(source({}));
  const commit = async (branch, files) => {
    await build(project.write(files), true);
    beforeCommit(project, branch);
    project.git('add', '-A');
    project.git('commit', '-m', branch);
  };
  project.git('init', '-b', 'main');
  await commit('base', {});
  project.git('switch', '-c', 'side');
  await commit('side', source(SIDE));
  project.git('switch', 'main');
  await commit('main', source(MAIN));
  return project;
}

/** As hookwright 0.1.0 left the output: its own command line, no rules for merging, and no record of the entries. */
function asFirstRelease(project) {
  const { command } = firstSettings.hooks.PreToolUse[1].hooks[0];
  editJsonFile(project, SETTINGS, ({ hooks }) => {
    for (const event of Object.keys(hooks)) if (event !== 'PreToolUse') delete hooks[event];
    hooks.PreToolUse[0].hooks[0].command = command;
  });
  const attributes = project.read('dist/.gitattributes').replaceAll(/ (-merge|merge=union)/g, '');
  const lock = project.read(LOCK).replace(/(\.gitattributes) \w+/, `$1 ${hashOf(attributes)}`);
  project.write({ 'dist/.gitattributes': attributes, [LOCK]: lock.replaceAll(/^entries .*\n/gm, '') });
}

// The first release's lock cannot show that a matcher or a version is unedited, so the build lists those it replaces.
const DOUBTS = ['.claude-plugin/marketplace.json', SETTINGS].map((file) => `warning unverified-entry ${file}`);

/** The author settles the source, and in a way that neither side had. */
const settle = (project) => project.write(source({ top: 1, bottom: 2, clash: 3, matcher: 'Grep', version: '2.0.0' }));

test.each(
  sampled(
    [
      'merge -X ours side',
      'merge -X theirs side',
      'merge --squash -X theirs side',
      'rebase -X ours side',
      'cherry-pick -X theirs side',
    ],
    2,
  ),
)('after git %s, a plain generate sets things right', async (command) => {
  const project = await diverged();
  project.git(...command.split(' '));
  expect(await build(settle(project))).toEqual([]);
  expect(project.snapshot()).toEqual(await freshSnapshot(project));
});

const conflicts = test.each(
  sampled(
    [
      ['merge', 'this release', undefined],
      ['merge', 'the first release', asFirstRelease],
      ['rebase', 'the first release', asFirstRelease],
    ],
    3,
  ),
);

conflicts('in a %s of output from %s, only a hand edit stops a plain generate', async (command, _, beforeCommit) => {
  const project = await diverged(beforeCommit);
  expect(() => project.git(command, 'side')).toThrow();
  const merged = settle(project).read(BUNDLE);
  expect(merged.includes('<<<<<<<')).toBe(beforeCommit !== undefined);
  expect(await build(project.write({ [BUNDLE]: `${merged}// mine\n` }))).toEqual([`error edited-output ${BUNDLE}`]);
  expect(await build(project.write({ [BUNDLE]: merged }))).toEqual(beforeCommit ? DOUBTS : []);
  expect(project.snapshot()).toEqual(await freshSnapshot(project));
});

test('a branch from the first release can take in one that has upgraded', async () => {
  const project = await diverged((each, branch) => branch !== 'side' && asFirstRelease(each));
  expect(() => project.git('merge', 'side')).toThrow();
  expect(await build(settle(project))).toEqual(DOUBTS);
  expect(project.snapshot()).toEqual(await freshSnapshot(project));
});

test('a hand edit that was committed is still one after a merge', async () => {
  const project = await diverged((each, branch) => {
    asFirstRelease(each);
    if (branch === 'side') each.write({ [BUNDLE]: `// mine\n${each.read(BUNDLE)}` });
  });
  expect(() => project.git('merge', 'side')).toThrow();
  expect(await build(settle(project))).toEqual([`error edited-output ${BUNDLE}`]);
});

test('a merge excuses no edit to a settings entry', async () => {
  const project = await diverged();
  project.git('merge', '-X', 'ours', 'side');
  editJsonFile(project, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0].hooks[0], { timeout: 999 }));
  expect(await build(project)).toEqual([`error edited-output ${SETTINGS}`]);
});

test.each([
  ['our', 0],
  ['their', 1],
])('nor to one on %s side of a conflict', async (_, side) => {
  const project = await built(source({}));
  const text = project.read(SETTINGS);
  const sides = [text, text].with(side, text.replace('"Bash"', '"Mine"'));
  project.write({ [SETTINGS]: `<<<<<<< HEAD\n${sides.join('=======\n')}>>>>>>> side\n` });
  expect(await build(project)).toEqual([`error edited-output ${SETTINGS}`]);
});

test("a conflict in the user's own settings is theirs to settle", async () => {
  const project = await built(source({}));
  const conflict = '{\n<<<<<<< HEAD\n"model": "a",\n=======\n"model": "b",\n>>>>>>> side\n';
  const text = project.read(SETTINGS).replace('{\n', conflict);
  expect(await build(project.write({ [SETTINGS]: text }))).toEqual([`error bad-json ${SETTINGS}`]);
  expect(project.read(SETTINGS)).toBe(text);
});
