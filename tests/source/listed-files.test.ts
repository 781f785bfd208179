import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { check, generate } from '../../build/index.ts';
import { buildInMemory } from '../../build/project/build.ts';
import { makeRepository } from '../release/support.ts';
import { makeProject } from '../support/project.ts';
import { isolateGit, mirroredPaths, named } from './support.ts';

isolateGit();

/** A plugin that is its repository's root. */
const atRoot = (registry, files) => ({
  'src-hooks/registry.yaml': JSON.stringify({
    name: 'acme',
    version: '1.0.0',
    root: '..',
    out: 'plugins',
    ...registry,
  }),
  ...files,
});
const shipped = (registry, files) => mirroredPaths(makeProject(atRoot(registry, files)));
const warningsOf = async (registry, files) =>
  (await buildInMemory(makeProject(atRoot(registry, files)).dir)).diagnostics.map(
    ({ code, message }) => `${code} ${message}`,
  );

const TREE = named('a.md', 'b.txt', 'data/one.json', 'data/deep/two.json', 'data/two.test.js', 'data/.env', '[id]/x');

test.each([
  [['data'], ['data/deep/two.json', 'data/one.json']],
  [['./data/', '!/data/deep'], ['data/one.json']],
  [
    ['*.md', 'data/*.json'],
    ['a.md', 'data/one.json'],
  ],
  [['**/two.json'], ['data/deep/two.json']],
  [['{b.txt,data/deep}'], ['b.txt', 'data/deep/two.json']],
  [['[id]'], ['[id]/x']],
  [[], []],
])('files: %j ships %j', async (files, expected) => {
  expect(await shipped({ files }, TREE)).toEqual(expected);
});

test('include adds to the list, and exclude takes from it', async () => {
  const registry = { files: ['data'], include: ['data/two.test.js', 'a.md'], exclude: ['data/deep'] };
  expect(await shipped(registry, TREE)).toEqual(['a.md', 'data/one.json', 'data/two.test.js']);
});

test("what hooks use ships unlisted, but not a handler's modules, a secret or a contributor's notes", async () => {
  const hooks = {
    script: { event: 'Stop', script: 'run/main.js' },
    line: { event: 'Stop', command: 'cat "$CLAUDE_PLUGIN_ROOT/banner.txt"' },
    handler: { event: 'Stop', handler: 'code/handler.ts' },
  };
  const files = {
    ...named('LICENSE', 'README.md', 'GEMINI.md', '.env', 'banner.txt', 'rules.csv', 'policy.md', 'run/unused.js'),
    'package.json': '{}',
    '.claude-plugin/plugin.json': '{}',
    'run/main.js': "require('../shared/util.js'); ['GEMINI.md', '.env', '.claude-plugin/plugin.json'];",
    'shared/util.js': "const rules = __dirname + '/../' + 'rules.csv';",
    'code/handler.ts': "import { name } from './name.ts';\nexport default () => ({ message: name });",
    'code/name.ts': "export const name = 'policy.md';",
  };
  expect(await shipped({ files: [], hooks }, files)).toEqual(
    'LICENSE banner.txt package.json policy.md rules.csv run/main.js shared/util.js'.split(' '),
  );
});

test('components ship unlisted, with what they and the manifests name', async () => {
  const files = {
    ...named('agents/a.md', 'more/b.md', 'forms/x', 'tools/helper.py', 'server.sh', 'GEMINI.md', 'other/x'),
    'skills/s/SKILL.md': 'Run ${CLAUDE_PLUGIN_ROOT}/tools/go.py on ${CLAUDE_PLUGIN_ROOT}/forms/.',
    'tools/go.py': 'import helper\n',
    '.mcp.json': JSON.stringify({ mcpServers: { s: { command: '${CLAUDE_PLUGIN_ROOT}/server.sh' } } }),
  };
  const manifest = { claude: { commands: ['./more'] }, gemini: { contextFileName: 'GEMINI.md' } };
  expect(await shipped({ files: [], manifest }, files)).toEqual(
    '.mcp.json GEMINI.md agents/a.md forms/x more/b.md server.sh skills/s/SKILL.md tools/go.py tools/helper.py'.split(
      ' ',
    ),
  );
});

test('a package that a script imports ships with what its interpreter needs to load it', async () => {
  const hooks = { js: { event: 'Stop', script: 'a.js' }, py: { event: 'Stop', script: 'a.py' } };
  const packages = ['node_modules/one/index.js', 'node_modules/one/package.json', 'node_modules/two/index.js'];
  const modules = ['pkg/__init__.py', 'pkg/used.py'];
  const files = {
    ...named(...packages, ...modules, 'pkg/idle.py'),
    'a.js': "require('one');",
    'a.py': 'import pkg.used\n',
  };
  const repository = makeRepository(atRoot({ files: [], hooks }, files));
  repository.git('add', '-f', '.');
  expect(await mirroredPaths(repository)).toEqual(['a.js', 'a.py', ...packages, ...modules]);
});

test('a list can choose among components', async () => {
  const files = named('skills/a/SKILL.md', 'skills/b/SKILL.md', 'agents/a.md', 'commands/c.md');
  expect(await shipped({ files: ['skills/a', '!agents'] }, files)).toEqual(['commands/c.md', 'skills/a/SKILL.md']);
});

test('what is left out is neither walked nor read', async () => {
  const hooks = { a: { event: 'Stop', script: 'run.sh' } };
  const project = makeProject(
    atRoot({ files: ['data/*.json', '*.md'], hooks }, { ...TREE, ...named('run.sh', 'big/x') }),
  );
  const spies = [vi.spyOn(fs, 'readdirSync'), vi.spyOn(fs, 'readFileSync')];
  onTestFinished(() => void vi.restoreAllMocks());
  await mirroredPaths(project);
  const opened = spies.flatMap(({ mock }) => mock.calls.map(([file]) => String(file)));
  expect(opened).toContain(project.path('data/one.json'));
  expect(opened.filter((file) => /\/(big|deep|b\.txt)/.test(file))).toEqual([]);
});

test('a tracked folder that git ignores ships without its tests and untracked files, and a commit agrees', async () => {
  const hooks = { a: { event: 'Stop', script: 'run/a.js' } };
  const tracked = ['dist/lib.js', 'dist/lib.test.js'];
  const repository = makeRepository(
    atRoot(
      { hosts: ['claude'], files: ['dist'], hooks },
      {
        ...named(...tracked, 'dist/mine.js', 'forms/x', 'words.txt', 'unused/x', 'LICENSE'),
        '.gitignore': '/dist\n',
        'run/a.js': "require('../shared/b.js');",
        'shared/b.js': "const words = 'words.txt';",
        'commands/c.md': 'Fill in ${CLAUDE_PLUGIN_ROOT}/forms.',
      },
    ),
  );
  repository.git('add', '-f', ...tracked);
  expect(await mirroredPaths(repository)).toEqual(
    'LICENSE commands/c.md dist/lib.js forms/x run/a.js shared/b.js words.txt'.split(' '),
  );
  await generate({ dir: repository.dir });
  repository.commit();
  for (const rev of [undefined, 'HEAD'])
    expect(await check({ dir: repository.dir, rev })).toEqual({ ok: true, problems: [], diagnostics: [] });
});

test('an entry of files or include that brings no file is a warning', async () => {
  const registry = { files: ['data', 'dta', 'data/.env', '!none'], include: { all: ['*.wasm'], claude: ['a.md'] } };
  expect(await warningsOf(registry, TREE)).toEqual([
    'no-match "dta" in `files` brings no file.',
    'no-match "data/.env" in `files` brings no file.',
    'no-match "*.wasm" in `include` brings no file.',
  ]);
});
