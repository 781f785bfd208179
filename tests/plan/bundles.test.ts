import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';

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
