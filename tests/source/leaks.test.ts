import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';

const files = (...names) => Object.fromEntries(names.map((name) => [name, 'x']));
const shipped = (project, dir = 'dist/claude/acme') =>
  project.list(dir).filter((file) => !/^(hookwright|\.claude-plugin|hooks)\//.test(file));
const VENDOR = files('v/.env', 'v/a.pem', 'v/b.key', 'v/ok.js', 'v/node_modules/x/i.js', 'v/a.pyc', 'v/.gitignore');

test.each([
  [['v'], ['v/ok.js']],
  [['**'], ['registry.yaml', 'v/ok.js']],
  [['v/*.{pem,js}'], ['v/a.pem', 'v/ok.js']],
  [
    ['v/node_modules', 'v/.env'],
    ['v/.env', 'v/node_modules/x/i.js', 'v/ok.js'],
  ],
  [['../src-hooks/v/b.key'], ['v/b.key', 'v/ok.js']],
])('include: %j ships only the secrets and packages that it names', (include, expected) => {
  const project = buildPlugin({}, { files: VENDOR, include });
  expect(shipped(project)).toEqual(expected);
  expect(project.run('check').status).toBe(0);
});

test('a link does not ship a secret or an ignored file, unless include names the link', () => {
  const project = makeProject(pluginFiles({}, { files: files('.env', 'mine/a', 'v/b'), include: ['v', 'named'] }));
  project.write({ '.gitignore': 'mine/\n' });
  for (const [link, target] of Object.entries({
    conf: '.env',
    a: 'mine/a',
    all: 'mine',
    'v/c': '../.env',
    named: '.env',
  }))
    fs.symlinkSync(target, project.path(`src-hooks/${link}`));
  expect(shipped(project.generate())).toEqual(['named', 'v/b']);
});

test("a lib in another repository follows that one's .gitignore", () => {
  const both = makeProject({
    'other/.gitignore': 'token\n',
    ...files('other/.git/HEAD', 'other/l/token', 'other/l/a'),
  });
  const project = makeProject(pluginFiles({}, { libs: { l: '../../other/l' } }), both.path('repo'));
  project.git('init');
  expect(shipped(project.generate())).toEqual(['lib/l/a']);
});

test('a plugin inside another is no part of it, and a workspace cannot list itself', () => {
  const root = (plugins) => ({ 'registry.yaml': { name: 'all', version: '1.0.0', plugins } });
  const members = { 'a/registry.yaml': 'name: acme', 'a/b/registry.yaml': 'name: inner', ...files('a/f', 'a/b/g') };
  const project = makeProject({ ...root(['a', 'a/b']), ...members }).generate();
  expect([shipped(project), shipped(project, 'dist/claude/inner')]).toEqual([['f'], ['g']]);
  expect(project.write(root(['.'])).cli('generate').stderr).toContain('one of its own plugins');
});

test("the author's own files in release/ ship, and the archives do not", () => {
  const registry = { name: 'acme', version: '1.0.0', hosts: ['claude', 'gemini', 'pi'] };
  const project = makeProject({ 'registry.yaml': registry, 'release/notes.md': 'x' }).generate();
  expect(project.run('pack').status).toBe(0);
  expect(shipped(project.generate())).toEqual(['release/notes.md']);
});

test('a glob after ! is an exception to exclude or include, and a path that exists is no glob', () => {
  const project = buildPlugin(
    {},
    {
      files: files('a.md', 'keep.md', 'b.txt', 'docs/a', 'docs/b', 'tests/a (1).txt', 'test/[x]/a', 'test/[x]/b'),
      exclude: ['*.md', '!keep.md', 'docs', '!docs/b'],
      include: ['tests/a (1).txt', 'test/[x]', '!**/b'],
    },
  );
  expect(shipped(project)).toEqual(['b.txt', 'docs/b', 'keep.md', 'test/[x]/a', 'tests/a (1).txt']);
});
