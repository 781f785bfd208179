import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../build/hosts/package-root.ts';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';

const repository = makeProject({}, packageRoot);
const pages = ['README.md', ...repository.list('docs').map((file) => `docs/${file}`)];

/** A fence marked `example` is a registry, or with a path after it, that file of the plugin. */
function examplesIn(page) {
  const fences = [...repository.read(page).matchAll(/^```\w+ example ?(\S*)\n(.*?)^```/gms)];
  return fences.map(([, file, text]) => [`src-hooks/${file || 'registry.yaml'}`, text]);
}

test.each([
  ['README.md', []],
  ['docs/registry.md', ['docs/handlers.md']],
])('the example in %s builds with no warning, and its guard works', (page, others) => {
  const project = makeProject({
    'src-hooks/hooks/format.py': '',
    ...Object.fromEntries([page, ...others].flatMap(examplesIn)),
  });
  expect(project.run('generate')).toMatchObject({ status: 0, codes: [] });
  const plugin = install(project, 'copilot');
  expect(plugin.fire('bash', { command: 'git push --force' }).deny).toMatch(/force pushes/i);
  expect(plugin.fire('bash', { command: 'git push' })).toEqual({});
});

test('every diagnostic code has a row', () => {
  const rows = ['docs/diagnostics.md', 'docs/getting-started.md'].map(repository.read).join();
  const source = repository
    .list('build')
    .map((file) => repository.read(`build/${file}`))
    .join();
  const codes = new Set(
    Array.from(
      source.matchAll(/\b(?:error|warning|refuse|report|make)\(\s*'([a-z0-9]+(?:-[a-z0-9]+)+)'/g),
      ([, code]) => code,
    ),
  );
  expect(codes.size).toBeGreaterThan(50);
  expect([...codes].filter((code) => !rows.includes(`\`${code}\``))).toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    Array.from(repository.read(file).matchAll(/^#+ (.+)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const dead = [...repository.read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, target, anchor]) => {
      const file = target ? path.posix.join(path.posix.dirname(page), target) : page;
      return !repository.has(file) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(dead.map(([link]) => link)).toEqual([]);
});
