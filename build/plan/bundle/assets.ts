// A bundle holds code, but packages also read files at run time, such as `.wasm`. No code runs in a build, so these
// are found by the names that stand in the text of each bundled module.
import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { type Diagnostic, type Position, warning } from '../../model/diagnostic.ts';
import { type Plugin, RUNTIME_DIR } from '../../model/plugin.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import { packageFolderOf, readPackage } from './packages.ts';

/** What a build's modules need beside their bundle. All paths but the places are absolute. */
export interface Assets {
  /** By module: the files of packages that it reads. */
  files: Map<string, string[]>;
  /** By module: the file that each name leads to, for the names that it gives to `require.resolve` and its like. */
  resolved: Map<string, Map<string, string>>;
  /** Where a file of a package with assets stands in the built plugin. Undefined for any other file. */
  placeOf(file: string): string | undefined;
}

interface Search {
  plugin: Plugin;
  projectDir: string;
  nodePaths: string[];
  diagnostics: Diagnostic[];
  /** Where a fault in a package is reported. */
  at(): Position;
}

// Not `node_modules`, which git is told to ignore, and which npm leaves out of a package and prunes in an install.
const ASSETS_DIR = `${RUNTIME_DIR}/packages`;

const CODE = /\.([cm]?[jt]sx?|map)$/;
const ASKS_LOCATION = /import\.meta|__dirname|__filename/;
/** Compiled code and its data are only ever named in order to be loaded, however the path is put together. */
const BINARY_NAME = /["'`]([\w@./-]+\.(?:wasm|data|bin))["'`]/g;
const TEXT = String.raw`["'\x60][^"'\x60\n$]+["'\x60]`;
const OWN_FOLDER = String.raw`(?:[\w$.]*dirname[\w$]*(?:\([^\n,]*?\)+)?)`;
/** The ways to name a path from the module's own folder. The first group holds its parts, each in quotes. */
const BESIDE_MODULE = [
  new RegExp(String.raw`\b(?:join|resolve)\)?\(\s*${OWN_FOLDER}((?:\s*,\s*${TEXT})+)`, 'g'),
  new RegExp(String.raw`\bnew URL\(\s*(${TEXT})\s*,\s*import\.meta\.url`, 'g'),
  new RegExp(String.raw`dirname\s*\+\s*(${TEXT})`, 'g'),
  /dirname(\}\/[^`$]+[`$])/g,
];
/** A call that asks where a package's file is. The second group is the name, or its fixed start. */
const RESOLVE_CALL =
  /(?:\brequire\w*|\bimport\.meta|[cC]reateRequire\([^()]*\))\.resolve\(\s*(["'`])((?:@[\w.-]+\/)?\w[\w@./-]*)(\1\s*\))?/g;

/** Finds the assets of these bundled modules, and warns of each file that they read and that cannot ship. */
export function findAssets(modules: string[], search: Search): Assets {
  const texts = new Map(modules.filter((file) => CODE.test(file)).map((file) => [file, fs.readFileSync(file, 'utf8')]));
  const locating = [...texts].filter(([, text]) => ASKS_LOCATION.test(text)).map(([file]) => packageFolderOf(file));
  const files = new Map<string, string[]>();
  const resolved = new Map<string, Map<string, string>>();

  for (const [module, text] of texts) {
    const folder = packageFolderOf(module);
    const byName = resolvedFiles(module, text, search);
    const beside = !folder || locating.includes(folder) ? pathsBeside(module, text) : [];
    if (!folder) search.diagnostics.push(...findUnshipped(module, text, beside, search));
    // A package's own file often leads to its others, as in `join(dirname(require.resolve('p')), 'p.wasm')`.
    const searched = [...(locating.includes(folder) ? [folder] : []), ...[...byName.values()].map(packageFolderOf)];
    const named = [
      ...byName.values(),
      ...(folder ? beside.flatMap(({ file }) => assetsAt(file, module, folder)) : []),
      ...searched.flatMap((each) => (each ? binariesIn(each, module, text) : [])),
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

function resolvedFiles(module: string, text: string, { nodePaths }: Search): Map<string, string> {
  const found = new Map<string, string>();
  const paths = [path.dirname(module), ...nodePaths.map((folder) => path.dirname(folder))];
  for (const [, , name = '', isWhole] of text.matchAll(RESOLVE_CALL)) {
    try {
      const file = isWhole && createRequire(module).resolve(name, { paths });
      if (file && packageFolderOf(file)) found.set(name, file);
    } catch {
      // Packages probe for optional ones like this. In the author's own code, `findUnresolved` reports it.
    }
  }
  return found;
}

interface NamedPath {
  file: string;
  /** Where the text names it. */
  index: number;
}

/** The files and folders that exist where the module's text points from its own folder. */
function pathsBeside(module: string, text: string): NamedPath[] {
  return BESIDE_MODULE.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(({ 1: quoted = '', index }) => {
    const parts = quoted.split(/["'`]\s*,\s*["'`]/).map((part) => part.replace(/^[\s,]*["'`}]|["'`$]$/g, ''));
    const file = path.join(path.dirname(module), ...parts);
    return fs.existsSync(file) ? { file, index } : [];
  });
}

/** A folder ships whole, as a file in it may be picked at run time. One above the module only says where it is. */
function assetsAt(named: string, module: string, folder: string): string[] {
  if (!isInside(folder, named) || isInside(named, module)) return [];
  return fs.statSync(named).isDirectory() ? filesIn(named) : [named];
}

/** For each binary that the text names, the package's file of that name which is nearest to the module. */
function binariesIn(folder: string, module: string, text: string): string[] {
  const endings = [...text.matchAll(BINARY_NAME)].map(([, name = '']) => name.replace(/^(\.{0,2}\/)*/, '/'));
  const all = endings.length ? filesIn(folder) : [];
  const distance = (file: string) => path.relative(path.dirname(module), file).split(path.sep).length;
  return endings.flatMap((ending) => {
    const matching = all.filter((file) => `/${relativePath(folder, file)}`.endsWith(ending));
    return matching.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  });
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

/** The author's code names a file by a path that leads nowhere in the installed plugin. */
function findUnshipped(module: string, text: string, beside: NamedPath[], search: Search): Diagnostic[] {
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
function findUnresolved(
  module: string,
  text: string,
  byName: Map<string, string>,
  shipped: string[],
  search: Search,
): Diagnostic[] {
  return [...text.matchAll(RESOLVE_CALL)].flatMap(({ 2: name = '', 3: isWhole, index }) => {
    const folder = packageFolderOf(byName.get(name) ?? '');
    const isIncluded = search.plugin.files.some((file) => file.path.includes(`node_modules/${name.split('/')[0]}/`));
    if (isBuiltin(name) || name === 'node' || isIncluded) return [];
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
function findUnbundledCode(folder: string, beside: NamedPath[], bundled: Map<string, string>, search: Search) {
  const code = beside.find(({ file }) => CODE.test(file) && !bundled.has(file) && isInside(folder, file));
  if (!code || search.plugin.files.some(({ source }) => source === code.file)) return [];
  const message = `The package "${readPackage(folder).name}" may run its file ${relativePath(folder, code.file)}, which does not ship.`;
  return [warning('unshipped-asset', message, SHIP_WHOLE, search.at())];
}

const SHIP_WHOLE =
  "Use a package that needs no such file, or install it in the plugin's folder and `include` node_modules.";

const positionIn = (module: string, text: string, index: number, { projectDir }: Search) => ({
  file: relativePath(projectDir, module),
  line: text.slice(0, index).split('\n').length,
});

/** Warns of packages with a native addon, which is built for one system and so is never taken along. */
export function findNativeAddons(modules: string[], { files }: Plugin, at: Search['at']): Diagnostic[] {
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

export const NO_ADDON = 'Use a package in JavaScript or WebAssembly, which runs on every system.';
