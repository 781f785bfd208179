import { expect, test } from 'vitest';
import { failuresOf } from '../support/faults.ts';
import { makeProject } from '../support/project.ts';
import { recipeFiles } from './support.ts';

test('each recipe builds with no warning, and passes the case beside it', () => {
  const project = makeProject(recipeFiles());
  const { plugins, ...built } = project.run('generate');
  expect(built).toMatchObject({ status: 0, codes: [] });
  expect(plugins).toHaveLength(7);

  // A filter leaves out the sample events, which would only repeat the cases.
  const result = project.run('test', 'cases.yaml');
  expect(failuresOf(result)).toBe('');
  const expected = plugins.flatMap(({ name, hosts }) => hosts.map((host) => `${name} ${host} passed`));
  expect(result.cases.map(({ plugin, host, status }) => `${plugin} ${host} ${status}`).sort()).toEqual(expected.sort());
});
