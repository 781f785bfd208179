import path from 'node:path';
import { expect, test } from 'vitest';
import { pages, repository } from './support.ts';

test('every diagnostic code has a row', () => {
  const rows = ['docs/diagnostics.md', 'docs/doctor.md'].map(repository.read).join();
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

test.each(pages.filter((page) => page !== 'docs/releasing.md'))('the code in %s is all marked as examples', (page) => {
  expect(repository.read(page).match(/^```(ya?ml|[jt]s|json|python|markdown)$/gm)).toBeNull();
});
