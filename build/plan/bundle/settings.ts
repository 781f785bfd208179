// esbuild looks for tsconfig.json and package.json up to the root of the disk. One above the repository is a stray:
// other machines do not have it, so it must not change the output.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { type Diagnostic, error } from '../../model/diagnostic.ts';
import { asObject } from '../../model/json.ts';
import { gitRoot } from '../../util/git-root.ts';
import { isInside, relativePath } from '../../util/paths.ts';

const TSCONFIG = ['tsconfig.json', 'jsconfig.json'];

/** Which files of settings apply to a project's modules. All paths are absolute. */
export interface Settings {
  /** The handlers or servers have no tsconfig.json but a stray. esbuild can ignore every one or none. */
  ignoresTsconfig: boolean;
  /** The tsconfig.json files that apply to these modules. */
  tsconfigsOf(modules: string[]): string[];
  /** An error for each stray that cannot be kept from these modules. */
  findStrays(modules: string[]): Diagnostic[];
}

/** `entries` are the files that the bundler starts from. */
export function settingsFor(projectDir: string, entries: string[]): Settings {
  // A copy with no `.git`, as in a container's build, must use the settings that the clone does. So there none is a stray.
  const top = gitRoot(projectDir) ?? path.parse(projectDir).root;
  const isStray = (file: string) => isInside(path.dirname(file), top) && !isInside(top, path.dirname(file));
  const ofEntries = [...nearest(TSCONFIG, entries).keys()];
  const refuse = (name: string, [stray, module]: [string, string]) =>
    error(
      'handler-compile',
      `This file would be compiled with ${stray}, which is above the repository, so other machines would build it differently.`,
      `Add a ${name} ${isInside(top, module) ? 'at the top of the repository' : 'beside it'}. \`{}\` is enough.`,
      { file: relativePath(projectDir, module) },
    );
  return {
    ignoresTsconfig: ofEntries.length > 0 && ofEntries.every(isStray),
    tsconfigsOf: (modules) => [...nearest(TSCONFIG, modules).keys()].filter((file) => !isStray(file)),
    findStrays(modules) {
      const tsconfigs = [...nearest(TSCONFIG, modules)];
      const isMixed = tsconfigs.some(([file]) => !isStray(file));
      const packages = [...nearest(['package.json'], modules)].filter(([, module]) => isInside(top, module));
      return [
        ...tsconfigs.filter(([file]) => isMixed && isStray(file)).map((each) => refuse('tsconfig.json', each)),
        ...packages
          .filter(([file]) => isStray(file) && changesBundles(file))
          .map((each) => refuse('package.json', each)),
      ];
    },
  };
}

/** Each file with one of these names that is the nearest to some module, with the first such module. */
function nearest(names: string[], modules: string[]): Map<string, string> {
  const found = new Map<string, string>();
  const seen = new Set<string>();
  for (const module of modules) {
    for (let dir = path.dirname(module); !seen.has(dir); dir = path.dirname(dir)) {
      seen.add(dir);
      const file = names.map((name) => path.join(dir, name)).find(fs.existsSync);
      if (!file) continue;
      found.set(file, module);
      break;
    }
  }
  return found;
}

/** The package.json that `npm install` leaves in a home folder does not. */
function changesBundles(packageFile: string): boolean {
  const fields = asObject(parse(fs.readFileSync(packageFile, 'utf8')));
  return ['type', 'sideEffects', 'imports'].some((key) => key in fields);
}
