import { expect } from 'vitest';
import { pages, repository } from '../docs/support.ts';
import { npm } from '../release/support.ts';
import { slowTest } from '../support/sampling.ts';

slowTest('the npm package holds every page of the docs', () => {
  const [{ files }] = JSON.parse(npm(repository.dir, 'pack', '--dry-run', '--json', '--ignore-scripts'));
  expect(files.map(({ path }) => path)).toEqual(
    expect.arrayContaining([...pages, 'CHANGELOG.md', 'examples/company/src-hooks/registry.yaml']),
  );
});
