import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';

// If these differed, a file that is imported both ways would come out as whichever import esbuild met first.
test("a lib's file is bundled the same, whether it is imported by name or by a sibling", () => {
  const [byName, bySibling] = ['lib/text/a.ts', 'lib/text/b.ts'].map((specifier) => {
    const files = { 'guard.ts': `import { a } from '${specifier}';\nexport default () => ({ deny: a });` };
    const bundle = makeProject({
      ...pluginFiles({ guard: { event: 'PreToolUse', handler: 'guard.ts' } }, { libs: { text: '../text' }, files }),
      'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
      'text/a.ts': 'export const a = String(process.pid);',
      'text/b.ts': `export * from './a.ts';`,
    })
      .generate()
      .read('dist/claude/acme/hookwright/handlers/PreToolUse.cjs');
    return /text\/a\.ts"\(\) \{.*?process\.pid/s.exec(bundle)[0];
  });
  expect(bySibling).toBe(byName);
});

test("a handler's package and file from outside the plugin are bundled", () => {
  const files = {
    '../node_modules/left/index.js': `exports.left = 'package';`,
    '../node_modules/left/package.json': '{ "name": "left", "version": "1.0.0", "license": "MIT" }',
    '../tools/right.ts': `export const right = 'file';`,
    'guard.ts': `import { left } from 'left';\nimport { right } from '../tools/right.ts';\nexport default () => ({ deny: left + ' ' + right });`,
  };
  const project = buildPlugin({ guard: { event: 'PreToolUse', handler: 'guard.ts' } }, { files });
  expect(install(project, 'claude').fire('bash')).toEqual({ deny: 'package file' });
});
