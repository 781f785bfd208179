import { expect, test } from 'vitest';
import { examplesIn, repository, under } from '../docs/support.ts';
import { makeProject } from '../support/project.ts';

test("the manual's example prints the report that it shows", () => {
  const { stdout } = makeProject(under('src-hooks', examplesIn('docs/audit.md'))).cli('audit', '--host', 'codex');
  expect(repository.read('docs/audit.md')).toContain(`$ npx hookwright audit --host codex\n${stdout}\`\`\``);
});
