import type * as Esbuild from 'esbuild';
import { exports } from '../../../package.json';
import { DAMAGED_INSTALL, RULES_FILE } from '../../model/rule.ts';
import { packageText } from '../templates.ts';
import type { BundledPackage } from './packages.ts';

/** The public entries that a handler may import, as `hookwright/<name>`. */
const ENTRIES = Object.keys(exports).flatMap((key) => /^\.\/(\w+)$/.exec(key)?.[1] ?? []);

/** The imports that the running generator supplies, whatever the project has installed. */
export const OWN_IMPORT = new RegExp(`^hookwright(/(${ENTRIES.join('|')}))?$`);

/**
 * Stands for `hookwright/guard` in a handler. The evaluator of `if` holds the same code, and its parser is large, so a
 * plugin ships it once, and a call loads it only for a hook that uses it. A bundle has no `loader` when Node's own
 * `require` runs it.
 */
const SHARED_GUARD = {
  name: 'shared-guard',
  contents: `function loadGuard() {
    try {
      return typeof loader === 'object' ? loader.share(${JSON.stringify(RULES_FILE)}) : require(${JSON.stringify(`../${RULES_FILE}`)});
    } catch (cause) {
      throw Object.assign(cause, { code: ${JSON.stringify(DAMAGED_INSTALL)} });
    }
  }
  export const { commands, paths } = loadGuard();`,
};

/** `hookwright` itself has only types for a handler, so it is empty. A server runs alone, so it gets a guard of its own. */
export const ownEntries = (user: 'handler' | 'server'): Esbuild.Plugin => ({
  name: 'own-entries',
  setup(build) {
    build.onResolve({ filter: OWN_IMPORT }, ({ path }) => {
      const name = path.split('/')[1] ?? 'types';
      return { path: name === 'guard' && user === 'handler' ? SHARED_GUARD.name : name, namespace: 'hookwright' };
    });
    build.onResolve({ filter: /^\.\.\//, namespace: 'hookwright' }, () => ({ external: true }));
    build.onLoad({ filter: /./, namespace: 'hookwright' }, ({ path }) => {
      if (path === 'types') return { contents: 'export {}' };
      if (path === SHARED_GUARD.name) return { contents: SHARED_GUARD.contents };
      return ENTRIES.includes(path) ? { contents: packageText(`bin/lib/${path}.js`) } : undefined;
    });
  },
});

/** Whether one of esbuild's outputs needs the evaluator's file beside it. */
export const usesSharedGuard = ({ inputs }: Esbuild.Metafile['outputs'][string]): boolean =>
  `hookwright:${SHARED_GUARD.name}` in inputs;

/** The npm packages inside the entries that one of esbuild's outputs holds. */
export function packagesInOwnEntries({ inputs }: Esbuild.Metafile['outputs'][string]): BundledPackage[] {
  const used = ENTRIES.filter((name) => inputs[`hookwright:${name}`]?.bytesInOutput);
  return used.flatMap(packagesInEntry);
}

export const packagesInEntry = (name: string): BundledPackage[] =>
  JSON.parse(packageText(`bin/lib/${name}.packages.json`));
