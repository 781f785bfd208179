import fs from 'node:fs';
import path from 'node:path';
import type * as Esbuild from 'esbuild';
import type { Plugin } from '../../model/plugin.ts';
import { locateFile } from '../../source/registry/action.ts';
import { memoize } from '../../util/memoize.ts';
import { isInside, relativePath } from '../../util/paths.ts';

/** Entry points that exist only in memory. */
export function entryPoints(sources: string[], resolveDir: string): Esbuild.Plugin {
  return {
    name: 'entry-points',
    setup(build) {
      build.onResolve({ filter: /^handlers:\d+$/ }, (args) => ({
        path: args.path.replace('handlers:', ''),
        namespace: 'handlers',
      }));
      build.onLoad({ filter: /./, namespace: 'handlers' }, (args) => ({
        contents: sources[Number(args.path)],
        resolveDir,
      }));
    },
  };
}

/** `lib/<name>`, bare or as a path in the plugin, leads to that shared lib's source, so one run is always enough. */
export function resolveLibs(plugin: Plugin): Esbuild.Plugin {
  const names = Object.keys(plugin.libs).map((name) => name.replaceAll('.', '\\.'));
  const resolved = new Map<string, Promise<Esbuild.OnResolveResult | undefined>>();
  const roots = Object.entries(plugin.libs);
  const libOf = memoize((file: string) => roots.find(([, dir]) => isInside(dir, file)));
  const plainFile = memoize(
    (file: string) => fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() && fs.realpathSync(file),
  );
  return {
    name: 'libs',
    setup(build) {
      if (!names.length) return;
      // esbuild applies tsconfig.json only to what it resolves itself, and the first import to arrive decides.
      // So every relative import of a lib's file comes this way too, or the output would depend on a race.
      // A call back costs time, so only paths that name a lib, or end in a name from one, are asked about.
      const stems = [...new Set(roots.flatMap(([, dir]) => stemsIn(dir)))].join('|');
      const filter = new RegExp(
        `^(\\.{1,2}/(.*/)?|lib/)(${names.join('|')})(/|$)|^\\.{1,2}(/(.*/)?(${stems}|\\.\\.)(\\.[^/]*)?)?/?$`,
      );
      build.onResolve({ filter }, ({ path: wanted, resolveDir, kind, pluginData }) => {
        if (pluginData || resolveDir.includes('node_modules')) return undefined;
        // A lib's own imports are read as if it stood in the plugin.
        const [name, dir] = libOf(resolveDir) ?? [];
        const from = dir
          ? path.join('lib', name ?? '', path.relative(dir, resolveDir))
          : path.relative(plugin.root, resolveDir);
        const file = path.posix.join(wanted.startsWith('.') ? from.replaceAll(path.sep, '/') : '', wanted);
        const located = locateFile(plugin, file);
        const absolute = located.base === plugin.root ? path.resolve(resolveDir, wanted) : located.absolute;
        const base = libOf(absolute)?.[1];
        if (!base) return undefined;
        // Each call of esbuild's resolver reads every folder above again.
        const plain = plainFile(absolute);
        if (plain) return { path: plain };
        if (!resolved.has(absolute)) {
          const result = build.resolve(`./${relativePath(base, absolute)}`, {
            resolveDir: base,
            kind,
            pluginData: true,
          });
          resolved.set(
            absolute,
            result.then(({ path: found }) => (found ? { path: found } : undefined)),
          );
        }
        return resolved.get(absolute);
      });
    },
  };
}

/** The names of a folder and of all in it, without extensions, each as a pattern. */
function stemsIn(dir: string): string[] {
  const stem = (name: string) => name.replace(/(?<=.)\..*/, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const entries = fs
    .readdirSync(dir, { withFileTypes: true })
    .filter(({ name }) => !/^(node_modules|\.git)$/.test(name));
  const inside = entries.flatMap((each) => (each.isDirectory() ? stemsIn(path.join(dir, each.name)) : stem(each.name)));
  return [stem(path.basename(dir)), ...inside];
}
