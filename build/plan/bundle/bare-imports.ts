import fs from 'node:fs';
import type * as Esbuild from 'esbuild';
import type { Plugin } from '../../model/plugin.ts';
import { compileAlone } from './compile-alone.ts';
import { inputFile } from './inputs.ts';

const BARE_IMPORT = /(?:^|;)\s*import\s*["']([^"'\n]+)["']/gm;
const NEEDS_COMPILING = /\.([cm]?ts|[jt]sx)$/;

/**
 * Node runs every `import './x.js'`. esbuild drops one whose package claims to have no side effects, and packages get
 * that claim wrong. This gives a plugin that keeps those which a build dropped, or undefined if it dropped none.
 */
export function keepBareImports(
  plugin: Plugin,
  { inputs, outputs }: Esbuild.Metafile,
  textOf: (file: string) => string,
): Esbuild.Plugin | undefined {
  const bundled = new Set(Object.values(outputs).flatMap((output) => Object.keys(output.inputs)));
  const wanted = new Map<string, string>();
  for (const [name, { imports }] of Object.entries(inputs)) {
    const dropped = imports.filter(({ path }) => path in inputs && !bundled.has(path));
    if (!dropped.length) continue;
    const importer = inputFile(plugin, name);
    if (!fs.existsSync(importer)) continue;
    for (const [, specifier] of textOf(importer).matchAll(BARE_IMPORT)) {
      const target = dropped.find(({ original }) => original === specifier);
      if (target) wanted.set(`${importer}\n${specifier}`, inputFile(plugin, target.path));
    }
  }
  if (!wanted.size) return undefined;
  return {
    name: 'keep-bare-imports',
    setup(build) {
      build.onResolve({ filter: /./, namespace: 'file' }, ({ importer, path: specifier }) => {
        const path = wanted.get(`${importer}\n${specifier}`);
        return path ? { path, sideEffects: true } : undefined;
      });
      // esbuild applies no tsconfig.json to a file that a plugin has found.
      const kept = new Set(wanted.values());
      build.onLoad({ filter: NEEDS_COMPILING, namespace: 'file' }, async ({ path, with: { type } }) =>
        kept.has(path) && !type ? { contents: await compileAlone(build, path, textOf(path)), loader: 'js' } : undefined,
      );
    },
  };
}
