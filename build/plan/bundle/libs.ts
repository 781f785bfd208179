// esbuild applies tsconfig.json and package.json only to a file that it has found itself. So a shared lib is an alias,
// which it follows alone, and no plugin's answer stands for one of the lib's files.
import fs from 'node:fs';
import path from 'node:path';
import type * as Esbuild from 'esbuild';
import type { Plugin } from '../../model/plugin.ts';
import { locateFile } from '../../source/registry/action.ts';
import { isInside, JS_OR_TS } from '../../util/paths.ts';
import { placeInPlugin } from './locations.ts';

const RELATIVE_IMPORT = /\b(?:from|import|require)[\s(]*(?:\/\*.*?\*\/\s*)?(['"`])(\.[^'"`\n]*)\1/g;

/** A stand-in is this prefix, which holds the path as it was written, and then `lib/<name>/…`. */
const prefixFor = (written: string) => `hookwright-lib-${Buffer.from(written).toString('hex')}/`;
/** As esbuild prints one. It ends at a quote, which may have been escaped. */
const STAND_IN = /hookwright-lib-([\da-f]+)\/lib\/(?:[^'"`\\\n]|\\[ux])*/g;

/**
 * A lib's file is imported as `lib/<name>/…`, or by the relative path that it will have in the built plugin. An alias
 * cannot be relative, so such a path is replaced by a stand-in. The search for it cannot tell an import from a string
 * that looks like one, so the stand-ins that reach the output are changed back.
 */
export interface LibImports {
  /** They lead to each lib's source, and not to a copy that an earlier build made. */
  aliases(): Record<string, string>;
  /** Builds until no relative import needs a stand-in. `buildOnce` must put the plugin that it is given last. */
  build<Result>(buildOnce: (last: Esbuild.Plugin) => Promise<Result>): Promise<Result>;
  /** A module's code, as it is to be bundled. */
  textOf(file: string): string;
  /** Bundled code without the stand-ins. */
  asWritten(code: string): string;
}

export function libImports(plugin: Plugin): LibImports {
  const names = Object.keys(plugin.libs).map((name) => name.replaceAll('.', '\\.'));
  // A call back costs time, so only paths with a lib's name in them are asked about.
  const filter = new RegExp(`^\\.{1,2}/(.*/)?(${names.join('|')})(/|$)`);
  const edited = new Map<string, string>();
  const textOf = (file: string) => edited.get(file) ?? fs.readFileSync(file, 'utf8');
  const prefixes = new Set(['']);
  let foundMore = false;

  function setup(build: Esbuild.PluginBuild): void {
    if (!names.length) return;
    build.onResolve({ filter, namespace: 'file' }, async ({ path: written, importer, resolveDir, kind }) => {
      const byName = libPathOf(plugin, importer, written);
      if (!byName) return undefined;
      const [text, prefix] = [textOf(importer), prefixFor(written)];
      const changed = text.replace(RELATIVE_IMPORT, (whole, quote, specifier) =>
        specifier === written ? `${whole.slice(0, -written.length - 1)}${prefix}${byName}${quote}` : whole,
      );
      if (changed !== text) {
        prefixes.add(prefix);
        edited.set(importer, changed);
        foundMore = true;
      }
      // This build goes on into the lib, to find the imports there too.
      const found = await build.resolve(byName, { resolveDir, kind });
      return found.path ? { path: found.path } : undefined;
    });
    if (!edited.size) return;
    build.onLoad({ filter: JS_OR_TS, namespace: 'file' }, ({ path: file, with: { type } }) =>
      // A file that is imported with a type is data.
      edited.has(file) && !type ? { contents: edited.get(file), loader: 'default' } : undefined,
    );
  }

  return {
    aliases: () =>
      Object.fromEntries(
        [...prefixes].flatMap((prefix) =>
          Object.entries(plugin.libs).map(([name, dir]) => [`${prefix}lib/${name}`, dir]),
        ),
      ),
    textOf,
    asWritten: (code) => (edited.size ? code.replace(STAND_IN, (_, hex) => Buffer.from(hex, 'hex').toString()) : code),
    async build(buildOnce) {
      for (;;) {
        foundMore = false;
        const result = await buildOnce({ name: 'relative-lib-imports', setup });
        if (!foundMore) return result;
      }
    },
  };
}

/** `lib/<name>/…` for a relative import that leads into a lib only once the plugin is built. */
function libPathOf(plugin: Plugin, importer: string, written: string): string | undefined {
  if (![plugin.root, ...Object.values(plugin.libs)].some((dir) => isInside(dir, importer))) return undefined;
  const name = path.posix.join(path.posix.dirname(placeInPlugin(plugin, importer)), written);
  const { base, absolute } = locateFile(plugin, name);
  return base === plugin.root || absolute === path.resolve(importer, '..', written) ? undefined : name;
}
