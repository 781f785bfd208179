import { expect, test } from 'vitest';
import { examplesIn } from '../docs/support.ts';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';

test("the manual's example becomes the registry that it shows, and its guard works on Codex", () => {
  const { 'registry.yaml': registry, ...plugin } = examplesIn('docs/import.md');
  const project = makeProject(plugin);
  expect(project.run('import', './my-plugin', '--host', 'claude', '--host', 'codex').codes).toEqual([]);
  expect(project.read('src-hooks/registry.yaml')).toBe(registry);
  const installed = install(project.generate(), 'codex');
  expect(installed.fire('bash', { command: 'npm publish' }).deny).toContain('Releases are made by CI.');
  expect(installed.fire('bash', { command: 'npm test' })).toEqual({});
});
