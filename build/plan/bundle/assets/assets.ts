// A bundle holds code, but packages also read files at run time, such as `.wasm`. No code runs in a build, so these
// are found by the names that stand in the text of each bundled module.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { type Plugin, RUNTIME_DIR } from '../../../model/plugin.ts';
import { memoize } from '../../../util/memoize.ts';
import { isInside, relativePath } from '../../../util/paths.ts';
import { packageFolderOf, readPackage } from '../packages.ts';
import { CODE, pathsBeside, resolveCalls } from './names.ts';
import { type AssetSearch, findUnbundledCode, findUnresolved, findUnshipped } from './warnings.ts';

/** What a build's modules need beside their bundle. All paths but the places are absolute. */
export interface Assets {
  /** By module: the files of packages that it reads. */
  files: Map<string, string[]>;
  /** By module: the file that each name leads to, for the names that it gives to `require.resolve` and its like. */
  resolved: Map<string, Map<string, string>>;
  /** Where a file of a package with assets stands in the built plugin. Undefined for any other file. */
  placeOf(file: string): string | undefined;
}

// Not `node_modules`, which git is told to ignore, and which npm leaves out of a package and prunes in an install.
const ASSETS_DIR = `${RUNTIME_DIR}/packages`;

const ASKS_LOCATION = /import\.meta|__dirname|__filename/;
/** Compiled code and its data are only ever named in order to be loaded, however the path is put together. */
const BINARY_NAME = /["'`]([\w@./-]+\.(?:wasm|data|bin))["'`]/g;
const FILE_NAME = /["'`]([\w@./-]+\.\w+)["'`]/g;

/** Finds the assets of these bundled modules, and warns of each file that they read and that cannot ship. */
export function findAssets(modules: string[], search: AssetSearch): Assets {
  const texts = new Map(modules.filter((file) => CODE.test(file)).map((file) => [file, fs.readFileSync(file, 'utf8')]));
  const locating = new Set(
    [...texts].filter(([, text]) => ASKS_LOCATION.test(text)).map(([file]) => packageFolderOf(file)),
  );
  const filesOf = memoize(filesByName);
  const files = new Map<string, string[]>();
  const resolved = new Map<string, Map<string, string>>();

  for (const [module, text] of texts) {
    const folder = packageFolderOf(module);
    const byName = resolvedFiles(module, text, search);
    const beside = !folder || locating.has(folder) ? pathsBeside(module, text) : [];
    if (!folder) search.diagnostics.push(...findUnshipped(module, text, beside, search));
    const namedIn = (within: string, names: RegExp) => namedFilesIn(within, module, [...text.matchAll(names)], filesOf);
    const named = [
      ...byName.values(),
      ...(folder ? beside.flatMap(({ file }) => assetsAt(file, module, folder)) : []),
      ...(folder && locating.has(folder) ? namedIn(folder, BINARY_NAME) : []),
      // One file of another package often leads to more, as in `join(dirname(require.resolve('p')), 'p.wasm')`.
      ...[...byName.values()]
        .flatMap((file) => packageFolderOf(file) ?? [])
        .flatMap((other) => namedIn(other, other === folder ? BINARY_NAME : FILE_NAME)),
    ];
    files.set(module, [...new Set(named.filter((file) => !CODE.test(file)))]);
    resolved.set(module, byName);
    if (folder) search.diagnostics.push(...findUnbundledCode(folder, beside, texts, search));
    else search.diagnostics.push(...findUnresolved(module, text, byName, files.get(module) ?? [], search));
  }
  return { files, resolved, placeOf: placesOf([...files.values()].flat(), search.plugin) };
}

/** A package that the author ships through `include` keeps its place there. */
function placesOf(assets: string[], { files }: Plugin): Assets['placeOf'] {
  const places = new Map<string | undefined, string>();
  for (const folder of new Set(assets.map(packageFolderOf))) {
    if (!folder || files.some(({ source }) => isInside(folder, source))) continue;
    const { name, version } = readPackage(folder);
    places.set(folder, `${ASSETS_DIR}/${`${name}@${version}`.replace(/[^\w@./+-]|\.\./g, '_')}`);
  }
  return (file) => {
    const folder = packageFolderOf(file);
    return folder && places.has(folder) ? `${places.get(folder)}/${relativePath(folder, file)}` : undefined;
  };
}

function resolvedFiles(module: string, text: string, { nodePaths }: AssetSearch): Map<string, string> {
  const found = new Map<string, string>();
  const paths = [path.dirname(module), ...nodePaths.map((folder) => path.dirname(folder))];
  for (const { 3: name = '', 4: isWhole } of resolveCalls(text)) {
    try {
      const file = isWhole && createRequire(module).resolve(name, { paths });
      if (file && packageFolderOf(file)) found.set(name, file);
    } catch {
      // Packages probe for optional ones like this. In the author's own code, `findUnresolved` reports it.
    }
  }
  return found;
}

/** A folder ships whole, as a file in it may be picked at run time. One above the module only says where it is. */
function assetsAt(named: string, module: string, folder: string): string[] {
  if (!isInside(folder, named) || isInside(named, module)) return [];
  return fs.statSync(named).isDirectory() ? filesIn(named) : [named];
}

/** For each name that a module's text gives, the package's file of that name which is nearest to the module. */
function namedFilesIn(folder: string, module: string, names: RegExpExecArray[], filesOf: typeof filesByName): string[] {
  const endings = names.map(([, name = '']) => name.replace(/^(\.{0,2}\/)*/, '/'));
  const distance = (file: string) => path.relative(path.dirname(module), file).split(path.sep).length;
  return endings.flatMap((ending) => {
    const sameName = filesOf(folder).get(path.posix.basename(ending)) ?? [];
    const matching = sameName.filter((file) => `/${relativePath(folder, file)}`.endsWith(ending));
    return matching.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  });
}

function filesByName(folder: string): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const file of filesIn(folder))
    byName.set(path.basename(file), [...(byName.get(path.basename(file)) ?? []), file]);
  return byName;
}

function filesIn(dir: string): string[] {
  const entries = fs.readdirSync(dir, { withFileTypes: true }).filter(({ name }) => !/^(node_modules$|\.)/.test(name));
  return entries
    .flatMap((entry) => {
      const file = path.join(dir, entry.name);
      if (entry.isDirectory()) return filesIn(file);
      return entry.isFile() ? [file] : [];
    })
    .sort();
}
