import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { pluginFiles } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';
import { build, built, editJsonFile, freshSnapshot, problems } from './support.ts';

const SETTINGS = '.claude/settings.json';
const MARKET = '.claude-plugin/marketplace.json';
const LOCK = 'dist/hookwright.lock';
const LIST = 'dist/claude/acme/hookwright/index.json';
const QUOTED = '<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> side\n';
const hook = (more = {}) => ({ event: 'PreToolUse', matcher: 'Bash', scope: 'project', command: 'true', ...more });
const source = (hooks = { a: hook() }, registry = {}) => pluginFiles(hooks, { hosts: ['claude'], ...registry });
const firstHook = ({ hooks }) => hooks.PreToolUse[0].hooks[0];

async function expectRefusal(project, file) {
  const before = project.snapshot();
  expect(await build(project)).toEqual([`error edited-output ${file}`]);
  expect(project.snapshot()).toEqual(before);
  expect(await problems(project)).toContain(`edited ${file}`);
}

test.each([
  ['a changed field', SETTINGS, (json) => Object.assign(firstHook(json), { timeout: 999 })],
  ['an added field', SETTINGS, (json) => Object.assign(firstHook(json), { async: true })],
  [
    'a longer command',
    SETTINGS,
    (json) => Object.assign(firstHook(json), { command: `A=1 ${firstHook(json).command}` }),
  ],
  ['a changed matcher', SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Read' })],
  ['a removed matcher', SETTINGS, ({ hooks }) => delete hooks.PreToolUse[0].matcher],
  ['another event', SETTINGS, (json) => Object.assign(json, { hooks: { PostToolUse: json.hooks.PreToolUse } })],
  ['a changed version', MARKET, ({ plugins }) => Object.assign(plugins[0], { version: '9.0.0' })],
  ['an added description', MARKET, ({ plugins }) => Object.assign(plugins[0], { description: 'Mine' })],
  ['a changed owner', MARKET, ({ owner }) => Object.assign(owner, { name: 'Me' })],
])('%s in %s is refused until forced', async (_, file, edit) => {
  const project = editJsonFile(await built(source()), file, edit);
  await expectRefusal(project, file);
  expect(await build(project, true)).toEqual([]);
  expect([await problems(project), project.json(file)]).toEqual([[], (await built(source())).json(file)]);
});

test.each(['.github/hooks/hookwright.json', '.codex/hooks.json', '.gemini/settings.json'])(
  'an edited entry in %s is refused too',
  async (file) => {
    const project = await built(source({ a: hook() }, { hosts: HOST_NAMES }));
    project.write({ [file]: project.read(file).replace(/("timeout\w*": )\d+/, '$1999') });
    await expectRefusal(project, file);
  },
);

test.each([
  ['its hook changes', source({ a: hook({ matcher: 'Read' }) })],
  ['its hook leaves', source({})],
  ['the output moves', source({ a: hook() }, { out: 'plugins' })],
  ['the hooks move to another file', source({ a: hook() }, { projectSettings: { claude: '.claude/work.json' } })],
])('when %s, an entry is replaced unless it was edited', async (_, next) => {
  expect(await build((await built(source())).write(next))).toEqual([]);
  const project = editJsonFile(await built(source()), SETTINGS, (json) =>
    Object.assign(firstHook(json), { timeout: 9 }),
  );
  await expectRefusal(project.write(next), SETTINGS);
});

test("an entry cannot borrow another's value", async () => {
  const project = await built(source({ a: hook({ timeout: '5s' }), b: hook({ timeout: '7s', matcher: 'Read' }) }));
  editJsonFile(project, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Read' }));
  await expectRefusal(project, SETTINGS);
});

test('another layout is no edit, and neither is one that the source now asks for', async () => {
  const project = await built(source({ a: hook({ timeout: '5s' }) }));
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  project.write({ [SETTINGS]: JSON.stringify(project.json(SETTINGS), reversed) });
  expect(await build(project.write(source({ a: hook({ timeout: '5s', matcher: 'Read' }) })))).toEqual([]);
  editJsonFile(project, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Grep' }));
  expect(
    await build(project.write(source({ a: hook({ timeout: '5s', matcher: 'Grep' }), b: hook({ command: 'false' }) }))),
  ).toEqual([]);
});

test('an entry that names no file of ours is still known, so it is replaced and not repeated', async () => {
  const running = (command) => source({ a: hook({ native: { claude: { command } } }) });
  const project = await built(running('one'));
  project.remove(LOCK);
  for (const command of ['one', 'two']) {
    expect(await build(project.write(running(command)))).toEqual([]);
    expect(project.json(SETTINGS).hooks.PreToolUse).toMatchObject([{ hooks: [{ command }] }]);
  }
});

test.each([
  ['at an edited file', LIST],
  ['before it wrote the settings', SETTINGS],
  ['after it wrote the settings', MARKET],
])('a forced build that failed %s leaves nothing that looks edited', async (_, failsAt) => {
  const project = await built(source());
  editJsonFile(project, SETTINGS, (json) => Object.assign(firstHook(json), { timeout: 999 }));
  project.write({ ...source({ a: hook({ matcher: 'Read' }) }, { version: '2.0.0' }), [LIST]: 'mine' });
  const { renameSync } = fs;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (to === project.path(failsAt)) throw new Error('The disk failed.');
    renameSync(from, to);
  });
  await expect(build(project, true).finally(() => spy.mockRestore())).rejects.toThrow('The disk failed.');
  expect(await build(project.write(source({ a: hook({ matcher: 'Grep' }) })))).toEqual([]);
  expect(project.snapshot()).toEqual(await freshSnapshot(project));
});

test('with the output folder deleted, the build names the file whose entries it replaced', async () => {
  const project = await built(source());
  project.remove('dist');
  expect(await build(project)).toEqual([]);
  project.remove('dist');
  expect(await build(project.write(source({ a: hook({ matcher: 'Read' }) })))).toEqual([
    `warning unverified-entry ${SETTINGS}`,
  ]);
  expect(project.snapshot()).toEqual(await freshSnapshot(project));
});

test("a plain build follows one that took over the user's marketplace entry", async () => {
  const project = await built({
    ...source(),
    [MARKET]: '{ "name": "shop", "plugins": [{ "name": "acme", "source": "./" }] }',
  });
  await build(project, true);
  expect([await problems(project), await build(project)]).toEqual([[], []]);
});

test('conflict markers excuse no edit, and are no edit where the source has them', async () => {
  const file = 'dist/claude/acme/git.md';
  const project = await built(source({}, { files: { 'git.md': QUOTED } }));
  expect(await build(project.write({ 'src-hooks/git.md': `${QUOTED}more\n` }))).toEqual([]);
  await expectRefusal(project.write({ [file]: `${QUOTED}mine\n` }), file);
});

test('nor does a lock with a conflict, even in the line of that file', async () => {
  const file = 'dist/claude/acme/a.md';
  const project = await built(source({}, { files: { 'a.md': 'one' } }));
  const ours = project.read(LOCK);
  await build(project.write({ 'src-hooks/a.md': 'two' }));
  project.write({ [LOCK]: `<<<<<<< HEAD\n${ours}=======\n${project.read(LOCK)}>>>>>>> side\n` });
  await expectRefusal(project.write({ [file]: 'mine' }), file);
  expect(await build(project.write({ [file]: 'one' }))).toEqual([]);
  expect(project.read(file)).toBe('two');
});

test('a comment in the settings may quote conflict markers', async () => {
  const project = await built({ ...source(), [SETTINGS]: `/*\n${QUOTED}*/\n{ "model": "opus" }\n` });
  expect(project.read(SETTINGS)).toContain(QUOTED);
});

test.each(
  sampled([
    ['a small', 10],
    ['a large', 3_000_000],
  ]),
)('in %s file, line endings that git changed are no edit, and one other byte is', async (_, lines) => {
  const [file, text] = ['dist/claude/acme/a.txt', 'ab\n'.repeat(lines)];
  const project = await built(source({}, { files: { 'a.txt': `x${text}` } }));
  // With the extra byte, a CRLF lies across the end of each chunk that is read.
  project.write({ [file]: `x${text.replaceAll('\n', '\r\n')}` });
  expect(await problems(project)).toEqual([`stale ${file}`]);
  expect(await problems(project.write({ [file]: `x${text}` }))).toEqual([]);
  expect(await problems(project.write({ [file]: `x${text.slice(0, -1)}!` }))).toEqual([`edited ${file}`]);
  fs.writeFileSync(project.path(file), `x${text}\r`);
  expect(await problems(project)).toEqual([`edited ${file}`]);
});
