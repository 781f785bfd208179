import { execFileSync } from 'node:child_process';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { bundledServerPath } from '../../build/adapter/components.ts';
import { buildInMemory } from '../../build/project/build.ts';
import { inputsOf } from '../../build/project/watch-inputs.ts';
import { makeRepository, npmPackage } from '../release/support.ts';
import { makeProject, pluginFiles, scratch } from '../support/project.ts';

const DEP = npmPackage(
  'dep',
  '1.0.0',
  "module.exports = require('fs').readFileSync(__dirname + '/word.txt', 'utf8');",
  { 'word.txt': 'from the package' },
);
const filesWith = (entry, files) => ({
  ...pluginFiles({}, { hosts: ['claude'], mcp: { notes: { entry } }, files }),
  ...DEP,
});

/** What the server prints, in a copy of the plugin that has no node_modules near it. */
function runInstalled(project) {
  const root = `${scratch()}/App Support`;
  fs.copySync(project.path('dist/claude/acme'), root);
  return execFileSync(process.execPath, [`${root}/${bundledServerPath('notes')}`], { encoding: 'utf8' }).trim();
}

test.each([
  ['main.ts', "#!/usr/bin/env node\nimport word from 'dep';\nconsole.log(await Promise.resolve(word as string));"],
  [
    'main.mjs',
    "import word from 'dep';\nif (import.meta.main && process.argv[1] === import.meta.filename) console.log(word);",
  ],
  ['main.cjs', "if (require.main === module) console.log(require('dep'));"],
])('the server %s starts with its packages, their files and their licences', (name, code) => {
  const project = makeProject(filesWith(`server/${name}`, { [`server/${name}`]: code }));
  expect(project.run('generate').diagnostics).toEqual([]);
  expect(runInstalled(project)).toBe('from the package');
  expect(project.read('dist/claude/acme/hookwright/NOTICES.txt')).toContain('dep 1.0.0 (MIT)');
});

test("check --rev builds a server from the commit's files, those outside the plugin too", () => {
  const files = {
    'main.ts': "import 'dep'; import '../shared/start.ts';",
    '../shared/start.ts': "console.log('one');",
  };
  const project = makeRepository(filesWith('main.ts', files)).generate();
  project.git('add', '-A');
  project.git('commit', '-qm', 'Build');
  expect(project.run('check', '--rev', 'HEAD').status).toBe(0);
  project.write({ 'shared/start.ts': "console.log('two');" }).git('commit', '-qam', 'Change');
  expect(project.run('check', '--rev', 'HEAD').status).toBe(1);
});

test.each([
  ['absent.ts', 'missing-file'],
  ['../outside.ts', 'outside-plugin'],
  ['main.py', 'bad-value'],
  ['broken.ts', 'handler-compile'],
])('the entry %s is refused', (entry, code) => {
  const files = { '../outside.ts': '', 'main.py': '', 'broken.ts': "import 'absent';" };
  expect(makeProject(filesWith(entry, files)).run('generate')).toMatchObject({ status: 2, codes: [code] });
});

test('a server in .mcp.json fails lint if it, or a package that it needs, does not ship', () => {
  const node = (file) => ({ command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/${file}`] });
  const mcpServers = {
    needy: node('needy.mjs'),
    absent: node('build/absent.js'),
    whole: node('whole.mjs'),
    fetched: { command: 'uv', args: ['run', '${CLAUDE_PLUGIN_ROOT}/server.py'] },
    remote: { type: 'http', url: 'https://example.com/mcp' },
  };
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers }),
    'needy.mjs': "import './tools.mjs';",
    'tools.mjs': "import word from 'dep';",
    'whole.mjs': "import fs from 'node:fs';",
    'server.py': 'import mcp',
  };
  const project = makeProject({ ...pluginFiles({}, { hosts: ['claude'], files }), ...DEP }).generate();
  expect(project.run('check', '--strict')).toMatchObject({
    status: 1,
    diagnostics: [
      { code: 'unshipped-import', file: 'src-hooks/.mcp.json', message: expect.stringContaining('build/absent.js') },
      { code: 'unshipped-import', file: 'src-hooks/tools.mjs', fix: expect.stringContaining('`mcp`') },
    ],
  });
});

test("watch mode watches a server's imports outside the plugin, and its packages' files", async () => {
  const files = {
    'main.ts': "import 'dep'; import '../shared/start.ts';",
    '../shared/start.ts': "console.log('one');",
  };
  const project = makeProject(filesWith('main.ts', files));
  const inputFiles = new Set();
  const built = await buildInMemory(project.dir, { inputFiles });
  const { watched, polled } = inputsOf(built.project, inputFiles);
  expect(watched).toContain(project.path('shared/start.ts'));
  expect(polled()).toContain(project.path('node_modules/dep/word.txt'));
});
