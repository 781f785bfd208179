// What a bundle would need at run time, and the build cannot ship.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { type Diagnostic, type Position, warning } from '../../../model/diagnostic.ts';
import type { Plugin } from '../../../model/plugin.ts';
import { isInside, relativePath } from '../../../util/paths.ts';
import { packageFolderOf, readPackage } from '../packages.ts';
import { CODE, type NamedPath, resolveCalls } from './names.ts';

export interface AssetSearch {
  plugin: Plugin;
  projectDir: string;
  nodePaths: string[];
  diagnostics: Diagnostic[];
  /** Where a fault in a package is reported. */
  at(): Position;
}

export const NO_ADDON = 'Use a package in JavaScript or WebAssembly, which runs on every system.';
const SHIP_WHOLE =
  "Use a package that needs no such file, or install it in the plugin's folder and `include` node_modules.";

/** The author's code names a file by a path that leads nowhere in the installed plugin. */
export function findUnshipped(module: string, text: string, beside: NamedPath[], search: AssetSearch): Diagnostic[] {
  return beside.flatMap(({ file, index }) => {
    const ships = search.plugin.files.some(({ source }) => isInside(file, source));
    if (ships || isInside(file, module)) return [];
    const fix = packageFolderOf(file)
      ? "Ask for it by its package's name, as in `import.meta.resolve('package/file.wasm')`."
      : 'Move it into the plugin, or name it in `include`.';
    const message = `This code reads ${relativePath(search.projectDir, file)}, which does not ship.`;
    return warning('unshipped-asset', message, fix, positionIn(module, text, index, search));
  });
}

/** The author's code asks where a package's file is, and the installed plugin will have no answer. */
export function findUnresolved(
  module: string,
  text: string,
  byName: Map<string, string>,
  shipped: string[],
  search: AssetSearch,
): Diagnostic[] {
  return resolveCalls(text).flatMap(({ 3: name = '', 4: isWhole, index }) => {
    const folder = packageFolderOf(byName.get(name) ?? '');
    const isIncluded = search.plugin.files.some((file) => file.path.includes(`node_modules/${name.split('/')[0]}/`));
    if (name.startsWith('.') || isBuiltin(name) || name === 'node' || isIncluded) return [];
    if (folder && shipped.some((file) => isInside(folder, file))) return [];
    const warn = (message: string, fix: string) =>
      warning('unshipped-asset', message, fix, positionIn(module, text, index, search));
    if (!isWhole)
      return warn('The build cannot tell which file this asks for.', 'Write each whole name in a call of its own.');
    if (folder) return warn(`"${name}" is code, which ships only inside a bundle.`, 'Import it instead.');
    return warn(`"${name}" is not a file of an installed package.`, 'Correct the name, or install the package.');
  });
}

/** A package starts one of its own files as a program or a worker, where it would lack all that it imports. */
export function findUnbundledCode(
  folder: string,
  beside: NamedPath[],
  bundled: Map<string, string>,
  search: AssetSearch,
) {
  const code = beside.find(({ file }) => CODE.test(file) && !bundled.has(file) && isInside(folder, file));
  if (!code || search.plugin.files.some(({ source }) => source === code.file)) return [];
  const message = `The package "${readPackage(folder).name}" may run its file ${relativePath(folder, code.file)}, which does not ship.`;
  return [warning('unshipped-asset', message, SHIP_WHOLE, search.at())];
}

const positionIn = (module: string, text: string, index: number, { projectDir }: AssetSearch) => ({
  file: relativePath(projectDir, module),
  line: text.slice(0, index).split('\n').length,
});

/** Warns of packages with a native addon, which is built for one system and so is never taken along. */
export function findNativeAddons(modules: string[], { files }: Plugin, at: AssetSearch['at']): Diagnostic[] {
  const folders = new Set(modules.flatMap((module) => packageFolderOf(module) ?? []));
  return [...folders]
    .filter((folder) => ['binding.gyp', 'prebuilds'].some((name) => fs.existsSync(path.join(folder, name))))
    .filter((folder) => !files.some(({ source }) => isInside(folder, source)))
    .map((folder) =>
      warning(
        'unshipped-asset',
        `The package "${readPackage(folder).name}" has a native addon, which does not ship.`,
        NO_ADDON,
        at(),
      ),
    );
}
