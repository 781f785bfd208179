import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const LEGACY = '{ "compilerOptions": { "experimentalDecorators": true, "strict": true } }';
// A standard decorator gets no third argument, so this throws unless tsconfig.json is followed.
const DECORATED = `const replaced = (_target, _key, descriptor) => { descriptor.value = () => 'decorated'; };
class Guard { @replaced verdict() { return 'plain'; } }
export const verdict = new Guard().verdict();
globalThis.verdict = verdict;
`;
const denying = (specifier) => `import { verdict } from '${specifier}';\nexport default () => ({ deny: verdict });`;

function projectWith(handler, more = {}, dir = undefined) {
  const files = { 'hooks/guard.ts': handler };
  const libs = { text: '../shared/words', util: '../tools' };
  return makeProject(
    {
      ...pluginFiles({ guard: { event: 'PreToolUse', handler: 'hooks/guard.ts' } }, { libs, files }),
      'tsconfig.json': LEGACY,
      'shared/words/decorated.ts': DECORATED,
      'shared/words/sibling.ts': `export * from './decorated.ts';`,
      'shared/words/index.ts': `export * from './decorated.ts';`,
      'tools/across.ts': `export * from '../text/decorated.ts';`,
      ...more,
    },
    dir,
  );
}
const verdictOf = (project) => install(project.generate(), 'claude').fire('bash');

test.each([
  ['by name', denying('lib/text/decorated.ts')],
  ['as a folder', denying('lib/text')],
  ['by a sibling', denying('lib/text/sibling')],
  ['by its real path', denying('../../shared/words/decorated.ts')],
  ['by its path in the built plugin', denying('../lib/text/decorated.js')],
  ['through another lib', denying('../lib/util/across.ts')],
  ['twice', `import type { T } from '../lib/text';\nimport '../lib/text';\n${denying('../lib/text')}`],
  ['with require', `export default () => ({ deny: require("../lib/text/decorated.ts").verdict });`],
  ['on demand', 'export default async () => ({ deny: (await import(/* later */ `../lib/text`)).verdict });'],
  ['from a file that asks where it is', `${denying('../lib/text')}\nglobalThis.here = import.meta.url;`],
])("a lib's file follows tsconfig.json when it is imported %s", (_, handler) => {
  expect(verdictOf(projectWith(handler))).toEqual({ deny: 'decorated' });
});

test('without the setting, the same code fails', () => {
  const project = projectWith(denying('lib/text'), { 'tsconfig.json': '{}' });
  expect(verdictOf(project).deny).toContain('TypeError');
});

test('a file that asks where it is follows tsconfig.json', () => {
  const handler = `${DECORATED}export default () => ({ deny: import.meta.url && verdict });`;
  expect(verdictOf(projectWith(handler))).toEqual({ deny: 'decorated' });
});

test('so does one that is imported only for its effects, in a package that claims to have none', () => {
  const handler = `import '../lib/text/decorated.ts';\nexport default () => ({ deny: globalThis.verdict });`;
  const project = projectWith(handler, { 'package.json': '{ "sideEffects": false }' });
  expect(verdictOf(project)).toEqual({ deny: 'decorated' });
});

test("a lib's path stays as it is where it is only text", () => {
  const handler = `const before = "import x from '../lib/text', ";
import { verdict } from '../lib/text';
export default () => ({ deny: before + verdict + " from '../lib/text'" });`;
  expect(verdictOf(projectWith(handler))).toEqual({
    deny: "import x from '../lib/text', decorated from '../lib/text'",
  });
});

test('a CommonJS file of a lib is bundled to the same bytes by either path', () => {
  const [byName, relative] = ['lib/util/old.cjs', '../lib/util/old.cjs'].map((specifier) =>
    projectWith(denying(specifier), { 'tools/old.cjs': `exports.verdict = 'old';` })
      .generate()
      .read('dist/claude/acme/hookwright/handlers/PreToolUse.cjs'),
  );
  expect(relative).toBe(byName);
});

test('text that the bundler has to escape keeps a lib path too', () => {
  const text = `'' import x from "../lib/util/é.ts"; '' import y from '../lib/util/é.ts' "" \`\``;
  const handler = `import '../lib/util/é.ts';\nexport default () => ({ deny: '${text.replaceAll("'", "\\'")}' });`;
  expect(verdictOf(projectWith(handler, { 'tools/é.ts': '' }))).toEqual({ deny: text });
});

test('one lib reaches another by its name, whatever really stands beside it', () => {
  const project = projectWith(denying('lib/util/across.ts'), {
    'text/decorated.ts': `export const verdict = 'other';`,
  });
  expect(verdictOf(project)).toEqual({ deny: 'decorated' });
});

test.each(['lib/text/gone.ts', '../lib/text/gone.ts'])('a missing %s is named as it was written', (specifier) => {
  expect(projectWith(denying(specifier)).run('generate').diagnostics).toMatchObject([
    { message: `Could not resolve "${specifier}".`, file: 'src-hooks/hooks/guard.ts', line: 1 },
  ]);
});

/** A repository with no tsconfig.json at its top, in a folder that holds `strays`. */
function below(strays, handler, more) {
  const outer = makeProject(strays);
  const inner = projectWith(handler, more, outer.path('inner'));
  inner.git('init');
  inner.remove('tsconfig.json');
  return { outer, inner };
}

test.each([
  ['a lib', 'lib/text', { 'src-hooks/tsconfig.json': '{}' }, 'shared/words/'],
  ["a lib's JavaScript", 'lib/util/a.js', { 'src-hooks/tsconfig.json': '{}', 'tools/a.js': DECORATED }, 'tools/a.js'],
  ['a handler whose lib has its own', 'lib/text', { 'shared/tsconfig.json': LEGACY }, 'src-hooks/hooks/guard.ts'],
  [
    'a handler whose lib does not compile without its own',
    'lib/util/a.ts',
    {
      'tools/tsconfig.json': '{ "compilerOptions": { "paths": { "words": ["../shared/words"] } } }',
      'tools/a.ts': `export * from 'words';`,
    },
    'src-hooks/hooks/guard.ts',
  ],
])('a tsconfig.json above the repository that would reach %s is refused', (_, specifier, more, file) => {
  const { outer, inner } = below({ 'tsconfig.json': LEGACY }, denying(specifier), more);
  expect(inner.run('generate').diagnostics).toContainEqual(
    expect.objectContaining({
      severity: 'error',
      message: expect.stringContaining(outer.path('tsconfig.json')),
      file: expect.stringContaining(file),
    }),
  );
  inner.write({ 'tsconfig.json': '{}' });
  expect(inner.run('generate').diagnostics).toEqual([]);
});

test('a copy of a monorepo with no .git follows the tsconfig.json at its top', () => {
  const { inner } = below({ 'tsconfig.json': LEGACY }, denying('lib/text'));
  inner.remove('.git');
  expect(verdictOf(inner)).toEqual({ deny: 'decorated' });
});

test("one above the repository does not hide a tsconfig.json in the handlers' folder", () => {
  const handler = `${DECORATED}export default () => ({ deny: verdict });`;
  const { inner } = below({ 'tsconfig.json': '{}' }, handler, { 'src-hooks/hooks/tsconfig.json': LEGACY });
  expect(verdictOf(inner)).toEqual({ deny: 'decorated' });
});

test.each(['{ "type": "module" }', '{ "type": "commonjs" }', '{ "sideEffects": false }'])(
  'a package.json above it with %s is refused',
  (text) => {
    const { outer, inner } = below({ 'package.json': text }, `export default () => ({ deny: 'no' });`);
    expect(inner.run('generate').diagnostics).toMatchObject([
      { severity: 'error', message: expect.stringContaining(outer.path('package.json')) },
    ]);
    inner.write({ 'package.json': '{}' });
    expect(verdictOf(inner)).toEqual({ deny: 'no' });
  },
);

test('the package.json that `npm install` leaves above it changes nothing', () => {
  const handler = `import fs from 'node:fs';\nimport './effect.js';\nexport default () => ({ deny: typeof fs });`;
  const [plain, stray] = [{}, { 'package.json': '{ "dependencies": {} }' }].map((strays) =>
    below(strays, handler, { 'src-hooks/hooks/effect.js': 'globalThis.ran = true;' })
      .inner.generate()
      .read('dist/claude/acme/hookwright/handlers/PreToolUse.cjs'),
  );
  expect(stray).toBe(plain);
});
