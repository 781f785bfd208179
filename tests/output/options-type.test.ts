import { expect, test } from 'vitest';
import { makeRepository } from '../release/support.ts';
import { makeProject, pluginFiles } from '../support/project.ts';
import { build, built, problems } from './support.ts';

const FILE = 'src-hooks/options.d.ts';
const LIMIT = { limit: { type: 'number', default: 3 } };
const source = (options?, more = {}) => pluginFiles({}, { hosts: ['claude'], options, ...more });

test('options and config get a type beside the registry, which does not ship', async () => {
  const options = { ...LIMIT, words: { type: 'list', description: 'Globs, as in **/*.md\nor src/*/x' } };
  const project = await built(source(options, { config: { 'old-key': 1 } }));
  expect(project.read(FILE).split('\n').slice(2)).toEqual([
    'export interface Options {',
    '  limit: number;',
    '  /** Globs, as in **\\/*.md or src/*\\/x */',
    '  words?: string[];',
    '  "old-key": unknown;',
    '}',
    '',
  ]);
  expect(await problems(project)).toEqual([]);
});

test('it follows the options, and goes with them', async () => {
  const project = await built(source(LIMIT));
  expect(await problems(project.write(source({ limit: { type: 'string' } })))).toContain(`stale ${FILE}`);
  expect(await build(project)).toEqual([]);
  expect(await build(project.write(source()))).toEqual([]);
  expect(project.snapshot()).toEqual((await built(source())).snapshot());
});

test("the user's own file or edit there is kept, and git's line endings are no edit", async () => {
  expect(await build(makeProject({ ...source(LIMIT), [FILE]: '// mine\n' }))).toEqual([`error foreign-output ${FILE}`]);
  const project = await built(source(LIMIT));
  const text = project.read(FILE);
  expect(await problems(project.write({ [FILE]: text.replaceAll('\n', '\r\n') }))).toEqual([]);
  expect(await build(project.write({ ...source(), [FILE]: `${text}// mine\n` }))).toEqual([
    `error edited-output ${FILE}`,
  ]);
});

test('a commit must hold it, under branches too', async () => {
  const repository = makeRepository(source(LIMIT, { branches: true, repository: 'acme/tools' }));
  await build(repository);
  repository.commit();
  expect(await problems(repository, 'HEAD')).toEqual([]);
  repository.remove(FILE);
  repository.commit();
  expect(await problems(repository, 'HEAD')).toEqual([`missing ${FILE}`]);
});
