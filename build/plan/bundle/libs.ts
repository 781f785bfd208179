// esbuild applies tsconfig.json and package.json only to a file that it has found itself. So a shared lib is an alias,
// which it follows alone, and no plugin's answer stands for one of the lib's files.
import fs from 'node:fs';
import path from 'node:path';
import type * as Esbuild from 'esbuild';
import type { Plugin } from '../../model/plugin.ts';
import { locateFile } from '../../source/registry/action.ts';
import { isInside } from '../../util/paths.ts';
import { placeInPlugin } from './locations.ts';

const STATIC_IMPORT = /\b(?:from|import|require)[\s(]*(?:\/\*.*?\*\/\s*)?(['"`])(\.[^'"`\n]*)\1/g;

/** `lib/<name>` leads to that shared lib's source, so one run is always enough. */
export const libAliases = ({ libs }: Plugin): Record<string, string> =>
  Object.fromEntries(Object.entries(libs).map(([name, dir]) => [`lib/${name}`, dir]));

/** The imports that name a lib's file by the relative path that it will have in the built plugin. */
export interface RelativeLibImports {
  /** Finds them, and in later builds has their files say `lib/<name>/…` instead. It must be the last plugin. */
  plugin: Esbuild.Plugin;
  /** Whether the last build found any, so that it has to be repeated. */
  foundMore: boolean;
  /** A module's code, as it is to be bundled. */
  textOf(file: string): string;
}

export function relativeLibImports(plugin: Plugin): RelativeLibImports {
  const names = Object.keys(plugin.libs).map((name) => name.replaceAll('.', '\\.'));
  // A call back costs time, so only paths with a lib's name in them are asked about.
  const filter = new RegExp(`^\\.{1,2}/(.*/)?(${names.join('|')})(/|$)`);
  const edited = new Map<string, string>();

  function setup(build: Esbuild.PluginBuild): void {
    imports.foundMore = false;
    if (!names.length) return;
    build.onResolve({ filter, namespace: 'file' }, async ({ path: written, importer, resolveDir, kind }) => {
      const byName = nameOf(plugin, importer, written);
      if (!byName) return undefined;
      const text = imports.textOf(importer);
      // Only the first, as a later one may stand in a string. If it is an import too, the next build asks again.
      const first = [...text.matchAll(STATIC_IMPORT)].find(([, , specifier]) => specifier === written);
      if (first) {
        const end = first.index + first[0].length - 1;
        edited.set(importer, text.slice(0, end - written.length) + byName + text.slice(end));
        imports.foundMore = true;
      }
      // This build goes on into the lib, to find the imports there too.
      const found = await build.resolve(byName, { resolveDir, kind });
      return found.path ? { path: found.path } : undefined;
    });
    if (!edited.size) return;
    build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: 'file' }, ({ path: file, with: { type } }) =>
      // A file that is imported with a type is data.
      edited.has(file) && !type ? { contents: edited.get(file), loader: 'default' } : undefined,
    );
  }

  const imports: RelativeLibImports = {
    plugin: { name: 'relative-lib-imports', setup },
    foundMore: false,
    textOf: (file) => edited.get(file) ?? fs.readFileSync(file, 'utf8'),
  };
  return imports;
}

/** `lib/<name>/…` for a relative import that leads into a lib only once the plugin is built. */
function nameOf(plugin: Plugin, importer: string, written: string): string | undefined {
  if (![plugin.root, ...Object.values(plugin.libs)].some((dir) => isInside(dir, importer))) return undefined;
  const name = path.posix.join(path.posix.dirname(placeInPlugin(plugin, importer)), written);
  const { base, absolute } = locateFile(plugin, name);
  return base === plugin.root || absolute === path.resolve(importer, '..', written) ? undefined : name;
}
