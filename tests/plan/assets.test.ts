import { createRequire } from 'node:module';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { npmPackage } from '../release/support.ts';
import { makeProject, pluginFiles, scratch } from '../support/project.ts';

const HOOKS = { one: { event: 'Stop', handler: 'hooks/one.ts' } };
const PACKAGES = 'dist/claude/acme/hookwright/packages';

const projectWith = (handler, files, registry?) =>
  makeProject({
    ...pluginFiles(HOOKS, { hosts: ['claude'], ...registry, files: { 'hooks/one.ts': handler } }),
    ...files,
  });

/** Calls the handler in a copy of the plugin that has no node_modules near it. */
function callInstalled(project) {
  expect(project.run('generate').diagnostics).toEqual([]);
  const root = scratch();
  fs.copySync(project.path('dist/claude/acme'), root);
  return createRequire(import.meta.url)(`${root}/hookwright/handlers/Stop.cjs`)
    .one()
    .default();
}

test('the files that a package reads beside its code ship and load, and no others', () => {
  const code = `import fs from 'node:fs';
    import path from 'node:path';
    import { fileURLToPath } from 'node:url';
    const _dirname = path.dirname(fileURLToPath(import.meta.url));
    const locate = (name) => _dirname + '/' + name;
    const pick = (name) => path.join(_dirname, 'words', name);
    export default [
      new URL('./by-url.txt', import.meta.url),
      path.resolve(_dirname, '..', 'above.json'),
      path.join(path.dirname(fileURLToPath(import.meta.url)), 'nested.txt'),
      \`\${_dirname}/template.txt\`,
      locate('engine.wasm'),
      pick('en.txt'),
    ].map((file) => fs.readFileSync(file, 'utf8'));`;
  const read = [
    'lib/by-url.txt',
    'above.json',
    'lib/nested.txt',
    'lib/template.txt',
    'lib/engine.wasm',
    'lib/words/en.txt',
  ];
  const files = Object.fromEntries([...read, 'debug/engine.wasm', 'README.md'].map((file) => [file, file]));
  const dep = npmPackage('@acme/dep', '1.2.0', "export { default } from './lib/main.js';", {
    ...files,
    'lib/main.js': code,
  });
  const project = projectWith("import texts from '@acme/dep'; export default () => texts;", dep);

  expect(callInstalled(project)).toEqual(read);
  expect(project.list(`${PACKAGES}/@acme/dep@1.2.0`)).toEqual(read.toSorted());
  project.write({ 'node_modules/@acme/dep/lib/engine.wasm': 'changed' });
  expect(project.run('check').status).toBe(1);
});

test.each([
  "require.resolve('grammar/bash.wasm')",
  "new URL(import.meta.resolve('grammar/bash.wasm'))",
  "load.resolve('grammar/bash.wasm')",
  "require('grammar')",
  "createRequire(import.meta.url).resolve('grammar/bash.wasm')",
  "path.join(path.dirname(require.resolve('grammar/package.json')), 'queries', 'bash.scm')",
])("a handler finds a package's file by %s, and its licence ships", (expression) => {
  const handler = `import fs from 'node:fs'; import path from 'node:path'; import { createRequire } from 'node:module';
    const load = createRequire(import.meta.url);
    export default () => fs.readFileSync(${expression}, 'utf8');`;
  const project = projectWith(
    handler,
    npmPackage('grammar', '3.0.0', "module.exports = require.resolve('./bash.wasm');", {
      'bash.wasm': 'the grammar',
      'queries/bash.scm': 'the grammar',
    }),
  );
  expect(callInstalled(project)).toBe('the grammar');
  expect(project.read('dist/claude/acme/hookwright/NOTICES.txt')).toContain('grammar 3.0.0 (MIT)');
});

test('an import for its side effects runs, though its package claims to have none', () => {
  const dep = npmPackage('dep', '1.0.0', "import './setup.js';\nexport const answer = () => globalThis.depAnswer;", {
    'setup.js': 'globalThis.depAnswer = 42;',
  });
  expect(callInstalled(projectWith("export { answer as default } from 'dep';", dep))).toBe(42);
});

test.each([
  [
    'an import of a binary',
    "import file from 'dep/a.wasm'; export default () => file;",
    'handler-compile',
    "type: 'bytes'",
  ],
  ['an addon', "export default () => require('dep/a.node');", 'handler-compile', 'WebAssembly'],
  ['a package that finds its addon itself', "export { default } from 'native';", 'unshipped-asset', 'WebAssembly'],
  ['a package with a worker', "export { default } from 'threaded';", 'unshipped-asset', '`include`'],
  ['top-level await in a package', "export { default } from 'dep/waits.js';", 'handler-compile', 'CommonJS'],
  ['a computed name', 'export default (name) => require.resolve(`dep/${name}.wasm`);', 'unshipped-asset', 'whole name'],
  ['the path of code', "export default () => require.resolve('dep');", 'unshipped-asset', 'Import it'],
  ['a missing file', "export default () => require.resolve('dep/b.wasm');", 'unshipped-asset', 'Correct the name'],
  [
    'a path into node_modules',
    "export default () => new URL('../../node_modules/dep/a.wasm', import.meta.url);",
    'unshipped-asset',
    'import.meta.resolve',
  ],
])('the build says what to do about %s', (_, handler, code, advice) => {
  const project = projectWith(handler, {
    ...npmPackage('dep', '1.0.0', '', { 'a.wasm': '\0asm', 'a.node': '\0', 'waits.js': 'export default await 1;' }),
    ...npmPackage('native', '1.0.0', 'export default () => 1;', { 'binding.gyp': '{}' }),
    ...npmPackage('threaded', '1.0.0', "export default () => new URL('./worker.js', import.meta.url);", {
      'worker.js': '',
    }),
  });
  expect(project.run('generate').diagnostics).toMatchObject([{ code, fix: expect.stringContaining(advice) }]);
});

test.each([
  "require.resolve('dep/a.wasm', { paths: [input.cwd] })",
  "createRequire(input.cwd + '/').resolve('dep/a.wasm')",
  "{ const require = createRequire(input.cwd + '/'); return require.resolve('dep/a.wasm'); }",
])("a look-up in the user's project is left to run time: %s", (body) => {
  const handler = `import { createRequire } from 'node:module'; export default (input) => ${body};`;
  const project = projectWith(handler, npmPackage('dep', '1.0.0', '', { 'a.wasm': '' }));
  expect(project.run('generate').diagnostics).toEqual([]);
  expect(project.has(PACKAGES)).toBe(false);
});
