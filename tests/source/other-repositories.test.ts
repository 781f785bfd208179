import path from 'node:path';
import { expect, test } from 'vitest';
import { check, generate } from '../../build/index.ts';
import { makeRepository, under } from '../release/support.ts';
import { pluginFiles } from '../support/project.ts';
import { isolateGit, mirroredPaths, named } from './support.ts';

isolateGit();

const TRACKED = ['a.gen', 'built/b.js', 'secrets.yaml'];
const LIBRARY = { '.gitignore': '*.gen\nbuilt/\n', ...named(...TRACKED, 'mine.gen', 'built/mine.js') };
const inFolder = (folder) => TRACKED.map((file) => `${folder}/${file}`);

function library() {
  const repository = makeRepository(LIBRARY);
  repository.git('add', '-f', ...TRACKED);
  repository.commit();
  return repository;
}

async function expectCommitPasses(repository, dir = repository.dir) {
  await generate({ dir });
  repository.git('add', '-f', path.join(dir, 'dist'));
  repository.commit();
  expect((await check({ dir, rev: 'HEAD' })).problems).toEqual([]);
}

test('a lib in another repository ships what that one tracks, though it matches an ignore rule', async () => {
  const project = makeRepository({});
  project.write(pluginFiles({}, { libs: { l: path.relative(project.path('src-hooks'), library().dir) } }));
  expect(await mirroredPaths(project)).toEqual(inFolder('lib/l'));
});

test('so does a lib beside the project, in the working tree and in a commit', async () => {
  const source = pluginFiles({}, { hosts: ['claude'], libs: { l: '../../shared' } });
  const repository = makeRepository({ ...under('app', source), ...under('shared', LIBRARY) });
  repository.git('add', '-f', ...inFolder('shared'));
  expect(await mirroredPaths({ dir: repository.path('app') })).toEqual(inFolder('lib/l'));
  await expectCommitPasses(repository, repository.path('app'));
});

test.each([
  ['src-hooks/vendor', {}, 'vendor'],
  ['vendor', { libs: { l: '../vendor' } }, 'lib/l'],
])("so does a submodule at %s, whatever the project's own rules say", async (folder, registry, shippedAs) => {
  const project = makeRepository(pluginFiles({}, { hosts: ['claude'], ...registry }));
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library().dir, folder);
  project.write({ '.gitignore': 'vendor\n*.js\n', ...under(folder, named('mine.gen', 'built/mine.js')) });
  expect(await mirroredPaths(project)).toEqual(inFolder(shippedAs));
  await expectCommitPasses(project);
});
