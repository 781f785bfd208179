// A commit's files are read from the checkout where their hash allows it, and few of them are written to disk.
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { pluginFiles } from '../support/project.ts';
import { committed, guard, states } from './support.ts';

const registry = {
  name: 'acme',
  version: '1.0.0',
  root: '..',
  files: ['data'],
  hooks: { start: { event: 'SessionStart', script: 'scripts/start.js' } },
};
const atRoot = {
  'src-hooks/registry.yaml': registry,
  'scripts/start.js': "require('../unlisted/used.js');\nconst home = '/home/ada/notes';\n",
  'unlisted/used.js': 'module.exports = 1;\n',
  'unlisted/unused.js': 'module.exports = 2;\n',
  'data/a.txt': 'one\n',
  'data/deep/b.txt': 'two\n',
};

test('no state of the checkout changes the verdict on a commit with `files`', () => {
  const repository = committed(atRoot);
  const verdict = repository.run('check');
  expect(repository.has('dist/claude/acme/unlisted/used.js')).toBe(true);
  expect(verdict.codes).toEqual(['home-path']);

  // Git is told not to look at this file, and its size stays the same.
  repository.git('update-index', '--assume-unchanged', 'data/a.txt');
  repository.write({ 'data/a.txt': 'ONE\n', 'data/new.txt': 'new', 'unlisted/used.js': 'module.exports = 1;\r\n' });
  repository.remove('scripts');
  repository.remove('data/deep');
  repository.write({ 'data/deep': 'a file in place of the folder' });
  expect(repository.run('check', '--rev', 'HEAD')).toMatchObject({
    status: 0,
    problems: [],
    diagnostics: verdict.diagnostics,
  });
});

test('a checkout that fits the output does not excuse a commit that does not', () => {
  const repository = committed(atRoot);
  repository.write({ 'data/a.txt': 'ONE\n', 'unlisted/used.js': "require('./unused.js');\n" }).commit();
  repository.write(atRoot);
  expect(repository.run('check').problems).toEqual([]);
  expect(states(repository.run('check', '--rev', 'HEAD'))).toEqual(
    expect.arrayContaining([
      'stale dist/claude/acme/data/a.txt',
      'stale dist/claude/acme/unlisted/used.js',
      'missing dist/claude/acme/unlisted/unused.js',
    ]),
  );
});

test.each([
  ['a computed name', "require('../words/word-' + process.argv[2] + '.js')"],
  ['a main file, where a failure is caught', "(() => { try { return require('../words'); } catch {} })()"],
  ['a link', "require('../linked/word-a.js')"],
])('a handler is bundled with what it loads by %s', (_, expression) => {
  const repository = committed({
    ...pluginFiles(guard('')),
    'src-hooks/words/package.json': '{ "main": "word-a.js" }',
    'src-hooks/words/word-a.js': "module.exports = 'FOUND';\n",
  });
  if (expression.includes('linked')) fs.symlinkSync('words', repository.path('src-hooks/linked'));
  repository.write({ 'src-hooks/hooks/guard.ts': `export default () => ({ deny: ${expression} });\n` });
  repository.generate().commit();
  expect(repository.read('dist/claude/acme/hookwright/handlers/PreToolUse.cjs')).toContain('FOUND');
  expect(repository.run('check', '--rev', 'HEAD')).toMatchObject({ status: 0, problems: [] });
});

test('an edit far into a large file of the output is found, although its size is the same', () => {
  const text = 'row\n'.repeat(200_000);
  const repository = committed(pluginFiles({}, { files: { 'big.txt': text } }));
  repository.write({ 'dist/claude/acme/big.txt': `${text.slice(0, -2)}X\n` });
  expect(states(repository.run('check'))).toEqual(['edited dist/claude/acme/big.txt']);
});
