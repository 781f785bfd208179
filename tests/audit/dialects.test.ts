import { expect, test } from 'vitest';
import { makeProject, pluginFiles } from '../support/project.ts';

test.each([
  ['PreToolUse', 'toolInput', true],
  ['PreToolUse', 'toolArgs', false],
  ['PermissionRequest', 'toolInput', false],
])("a script in Copilot's dialect on %s that reads %s is called dead: %s", (event, key, isDead) => {
  const guard = { event, dialect: 'copilot', command: `jq -r .${key} | grep -qv forbidden` };
  const report = makeProject(pluginFiles({ guard }, { hosts: ['copilot'] })).run('audit');
  expect(report.status).toBe(0);
  expect(JSON.stringify(report).includes('never has')).toBe(isDead);
});
