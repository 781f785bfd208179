import { expect, test } from 'vitest';
import { pluginFiles } from '../support/project.ts';
import { build, built, editJsonFile, problems } from './support.ts';

const MARKET = '.claude-plugin/marketplace.json';
const OURS = { name: 'acme', source: './dist/claude/acme', version: '1.0.0' };
const source = (registry = {}) => pluginFiles({}, { hosts: ['claude'], ...registry });
const listing = (...plugins) => ({ [MARKET]: JSON.stringify({ name: 'shop', plugins }) });

test.each([
  ['stands in for the manifest', { source: './', strict: false, skills: ['./skills/a'], hooks: {} }],
  ["names the repository's own URL", { source: { source: 'git-subdir', url: 'me/acme', path: 'plugin', sha: 'a' } }],
])("an entry that %s is taken over whole, but for the user's other fields", async (_, fields) => {
  const project = await built({
    ...source({ marketplace: 'shop' }),
    ...listing({ name: 'acme', category: 'x', ...fields }),
  });
  expect(await build(project, true)).toEqual([]);
  expect(project.json(MARKET)).toMatchObject({ name: 'shop' });
  expect(project.json(MARKET).plugins).toEqual([{ ...OURS, category: 'x' }]);
  expect(await problems(project)).toEqual([]);
});

test('such fields in an entry of ours are a hand edit, since Claude would not load the plugin', async () => {
  const project = editJsonFile(await built(source()), MARKET, ({ plugins }) =>
    Object.assign(plugins[0], { strict: false, skills: ['./a'] }),
  );
  expect(await build(project)).toEqual([`error edited-output ${MARKET}`]);
  await build(project, true);
  expect(project.json(MARKET).plugins).toEqual([OURS]);
});

test("another repository's folder or branch is not ours, though hookwright built it too", async () => {
  const url = 'https://example.invalid/other.git';
  const others = [
    { name: 'old', source: { source: 'git-subdir', url, path: 'dist/claude/acme' } },
    { name: 'other', source: { source: 'url', url, ref: 'hookwright/claude/other' } },
  ];
  const project = await built({ ...source(), ...listing(...others) });
  expect(project.json(MARKET).plugins).toEqual([...others, OURS]);
});
