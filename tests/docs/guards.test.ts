import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';
import { fencesIn, repository, under } from './support.ts';

const fences = fencesIn(repository.read('docs/guards.md'));
const [rule, handler, required] = fences.flatMap(([file, text]) => (file === 'registry.yaml' ? text : []));

test.each([
  ['rule', rule, ['cd app && sudo npm publish', 'echo x > a.pem'], ['git commit -m "npm publish"']],
  ['handler', handler, ['cd infra && sudo terraform apply', 'grep KEY <.env'], ['terraform fmt']],
  ['required guard', required, ['npm publish'], ['npm pack']],
])("the page's %s judges what a line does, and not what it mentions", (_, registry, refused, others) => {
  const files = under('src-hooks', { ...Object.fromEntries(fences), 'registry.yaml': registry });
  const plugin = install(makeProject(files).generate(), 'copilot');
  expect([...refused, ...others].filter((command) => plugin.fire('bash', { command }).deny)).toEqual(refused);
});
