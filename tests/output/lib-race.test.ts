import { expect, test } from 'vitest';
import { makeProject, pluginFiles } from '../support/project.ts';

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
