import { expect, test } from 'vitest';
import { makeProject, pluginFiles } from '../support/project.ts';
import { npmPackage, under } from './support.ts';

const NOTICES = 'dist/claude/acme/hookwright/NOTICES.txt';
const source = pluginFiles(
  { guard: { event: 'PreToolUse', handler: 'guard.ts' }, own: { event: 'Stop', handler: 'own.ts', scope: 'project' } },
  {
    files: {
      'guard.ts': `import { a } from '@scope/used'; import { b } from 'unused'; export default () => ({ deny: a });`,
      'own.ts': `import { d } from 'private'; export default () => ({ deny: d });`,
    },
  },
);
const packages = (ending) => ({
  ...npmPackage('@scope/used', '1.2.3', `import { c } from 'bare'; export const a = 'a' + c;`, {
    'LICENCE.md': `USED${ending}LICENCE`,
    NOTICE: 'USED NOTICE',
    'license.js': 'NOT A LICENCE',
  }),
  ...npmPackage('bare', '2.0.0', `export const c = String(process.pid);`),
  ...npmPackage('unused', '1.0.0', `export const b = 'b';`, { LICENSE: 'NEVER BUNDLED' }),
  ...npmPackage('private', '1.0.0', `export const d = 'd';`, { LICENSE: 'NEVER SHIPPED' }),
});

test("a plugin has the runtime's licence, and those of the packages whose code it holds", () => {
  const notices = makeProject({ ...source, ...packages('\n') })
    .generate()
    .read(NOTICES);
  expect(notices).toContain('Copyright (c) The hookwright contributors');
  expect(notices).toContain('@scope/used 1.2.3 (MIT)\n\nUSED\nLICENCE\n\nUSED NOTICE');
  expect(notices).toContain('bare 2.0.0 (MIT)\n\nThe package has no licence file.');
  expect(notices).not.toMatch(/NEVER|NOT A LICENCE/);
  const elsewhere = makeProject({ ...source, ...under('src-hooks', packages('\r\n')) });
  expect(elsewhere.generate().read(NOTICES)).toBe(notices);
});
