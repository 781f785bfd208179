import { packageRoot } from '../../build/util/package-root.ts';
import { makeProject } from '../support/project.ts';

export const repository = makeProject({}, packageRoot);
export const pages = ['README.md', ...repository.list('docs').map((file) => `docs/${file}`)];

/** A fence marked `example` is a registry, or with a path after it, that file. Gives each as `[path, text]`. */
export const fencesIn = (text) =>
  Array.from(text.matchAll(/^```\w+ example ?(\S*)\n(.*?)^```/gms), ([, file, code]) => [
    file || 'registry.yaml',
    code,
  ]);

/** The examples of these pages, by path. A later fence wins over an earlier one with the same path. */
export const examplesIn = (...chosen) => Object.fromEntries(chosen.flatMap((page) => fencesIn(repository.read(page))));

/** The same files, below a folder. */
export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));

/** A workspace with a plugin for each recipe, so that one recipe's hooks do not fire in another's case. */
export function recipeFiles() {
  const files = { 'src-hooks/registry.yaml': 'name: recipes\nversion: 1.0.0\nplugins: [./*]\n' };
  for (const section of repository.read('docs/recipes.md').split(/^## /m).slice(1)) {
    const name = section.split('\n')[0].toLowerCase().replaceAll(' ', '-');
    const own = Object.fromEntries(fencesIn(section));
    Object.assign(
      files,
      under(`src-hooks/${name}`, { ...own, 'registry.yaml': `name: ${name}\n${own['registry.yaml']}` }),
    );
  }
  return files;
}
