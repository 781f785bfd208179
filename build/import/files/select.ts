import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import { hosts } from '../../hosts/index.ts';
import { REFERENCE_FORMAT, SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { componentKind } from '../../model/plugin.ts';
import { openCheckout, type SourceCheckout } from '../../source/files/checkout.ts';
import { gitignoreRules } from '../../source/files/ignored.ts';
import { CACHE, isLeftOut, isLikelySecret } from '../../source/files/left-out.ts';
import { foldersOf, scanDefault } from '../../source/files/scan.ts';
import { type Reach, reachIn, type Start } from '../../source/lint/reach.ts';
import { gitRoot } from '../../util/git-root.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import { contextFilesOf } from '../metadata.ts';
import { serverFiles } from '../servers.ts';
import type { Origin } from '../sources/origin.ts';
import { BUILT_FOLDER, foldersAbove, SMALL_FOLDER_BYTES, usedPaths } from './used.ts';

export interface FileSelection {
  /** Every file that the plugin is to ship, by its path there. */
  files: Set<string>;
  /** The files and folders that are the plugin's, if not all of its root is. */
  listed?: string[];
  /** For a settings folder: nothing else at its top is the plugin's, now or later, even if a script names it. */
  tops?: string[];
  /** What a build would find among those, and must not ship. */
  unwanted: string[];
  /** The build folders whose source maps and type declarations do not ship. */
  trimmed: string[];
  /** The files and folders that the plugin does not seem to use. */
  leftOut: string[];
}

export interface FileSearch {
  /** The plugin's hooks and manifests. */
  starts: Start[];
  reach(starts: Start[]): Reach;
  /** Every plugin of the import. */
  origins: Origin[];
}

const GENERATED = Object.values(hosts).flatMap(({ spec, emit }) =>
  [...spec.manifestPaths, emit.marketplace?.path ?? []].flat(),
);
// The rest of a settings folder is the user's own: history, credentials, other plugins.
const PLUGIN_FOLDERS = ['hooks', 'skills', 'agents', 'commands', 'output-styles'];
/** Git's and npm's own files, which nobody expects to ship, so the summary does not list them. */
const TOOL_FILES = /^(\.git(ignore|attributes|modules)?|node_modules|package-lock\.json)$/;
/** What a compiler writes for editors and debuggers. */
export const BY_PRODUCTS = ['map', 'd.ts'];
const topOf = (file: string) => file.split('/', 1)[0] as string;

/** Follows what a plugin's code uses, within its root. */
export function reachOf({ root }: Origin): FileSearch['reach'] {
  const contents = new Map<string, Buffer | undefined>();
  return reachIn((file) => {
    if (!contents.has(file)) contents.set(file, readInside(root, file));
    return contents.get(file);
  });
}

/** The files that a build ships by default, and those that it would leave out although the plugin uses them. */
export async function selectFiles(
  origin: Origin,
  search: FileSearch,
  diagnostics: Diagnostic[],
): Promise<FileSelection> {
  const { root, extent } = origin;
  const checkout = await openCheckout(root);
  const replaced = replacedFiles(origin, search.origins);
  const isUnwanted = (file: string) =>
    replaced.has(file.toLowerCase()) || replaced.has(file) || /[\p{Cc}\\]/u.test(file);
  const used = usedFiles(origin, search, checkout, diagnostics).filter((file) => !isUnwanted(file));
  const chosen = chosenPaths(origin, search, used)?.filter((file) => !isUnwanted(file));
  const { scanned, passedOver, unwanted, trimmed } = scanChosen(origin, chosen, isUnwanted, checkout, diagnostics);

  // `commands/test/run.md` is a command, whatever its folder is called.
  const pages = list(root, ['agents/**/*.md', 'commands/**/*.md']).filter(
    (file) => isLeftOut(file) && componentKind(file) && (chosen?.some((each) => isInside(each, file)) ?? true),
  );
  // A build follows every file name in a script, and one such as src/index.ts would bring a whole source tree.
  const bytesUsedIn = (folder: string) =>
    used
      .filter((file) => isInside(folder, file))
      .reduce((sum, file) => sum + fs.statSync(path.join(root, file)).size, 0);
  const excluded = [
    ...unwanted,
    ...passedOver.filter((each) => each === 'src' && bytesUsedIn(each) > SMALL_FOLDER_BYTES),
  ];
  const isTrimmed = (file: string) => isByProduct(file) && trimmed.includes(BUILT_FOLDER.exec(file)?.[0] ?? '');
  const kept = used.filter((file) => !isTrimmed(file) && !excluded.some((each) => isInside(each, file)));
  const files = new Set([...kept, ...scanned, ...pages]);

  const shipped = withFolders(files);
  const holdsManifests = withFolders(replaced);
  const isRebuilt = (file: string) =>
    replaced.has(file) ||
    (holdsManifests.has(file) && list(root, [`${fg.escapePath(file)}/**`]).every((each) => replaced.has(each)));
  const leftOut = passedOver.filter((file) => !shipped.has(file) && !isRebuilt(file) && !TOOL_FILES.test(file)).sort();
  if (extent === 'settings') {
    const tops = [...new Set([...PLUGIN_FOLDERS, ...[...files].map(topOf)])];
    const inTops = [...excluded, ...leftOut].filter((file) => tops.includes(topOf(file)));
    return { files, tops, unwanted: inTops, trimmed, leftOut: [] };
  }
  // An entry that brings no file would draw a warning from every build.
  const byDefault = withFolders(scanned);
  return { files, listed: chosen?.filter((file) => byDefault.has(file)), unwanted: excluded, trimmed, leftOut };
}

/** The files and folders that are the plugin's. Undefined if all of its root is. */
function chosenPaths(origin: Origin, { starts }: FileSearch, used: string[]): string[] | undefined {
  if (origin.extent === 'folder') return undefined;
  const paths = origin.extent === 'settings' ? [...PLUGIN_FOLDERS, ...used] : usedPaths(origin, starts);
  return paths.includes('.') ? undefined : paths;
}

/** Scans the chosen paths as a build would, and notes what it passes over and why. */
function scanChosen(
  { root, at }: Origin,
  chosen: string[] | undefined,
  isUnwanted: (file: string) => boolean,
  checkout: SourceCheckout,
  diagnostics: Diagnostic[],
) {
  const [exact, onTheWay] = [new Set(chosen), withFolders(chosen ?? [])];
  const passedOver: string[] = [];
  const unwanted: string[] = [];
  const trimmed = new Set<string>();
  const skip = (file: string) => {
    const built = chosen && isByProduct(file) && BUILT_FOLDER.exec(file)?.[0];
    if (chosen && !onTheWay.has(file) && !foldersAbove(file).some((each) => exact.has(each))) passedOver.push(file);
    else if (isUnwanted(file)) unwanted.push(file);
    else if (built) trimmed.add(built);
    else return false;
    return true;
  };
  const badLinks: Diagnostic[] = [];
  const scanned = scanDefault(root, skip, { ...scanRules(root, checkout), diagnostics: badLinks });
  for (const { file = '', message } of badLinks) {
    unwanted.push(file);
    diagnostics.push(warning('not-imported', `${file} is left out. ${message}`, 'Copy in what it should hold.', at));
  }
  return { scanned: scanned.map((file) => file.path), passedOver, unwanted, trimmed: [...trimmed] };
}

/** What the build writes anew, what is another plugin's, and what a host would load although it was not meant for users. */
function replacedFiles(origin: Origin, origins: Origin[]): Set<string> {
  const { root, format, manifest, twins, hookMaps } = origin;
  const beside = twins.filter((twin) => twin.root === root);
  const context = [
    ...contextFilesOf(format, manifest, root),
    ...beside.flatMap((twin) => contextFilesOf(twin.format, twin.file.value, root)),
  ];
  return new Set([
    ...GENERATED,
    ...hookMaps.flatMap(({ file, owner }) => (owner === 'page' ? [] : relativePath(root, file.absolute))),
    ...origins.flatMap((other) => (other.root === root ? [] : relativePath(root, other.root))),
    // A skill's folder may double as another host's plugin.
    ...twins
      .map((twin) => relativePath(root, twin.root))
      .filter((copy) => copy && !PLUGIN_FOLDERS.includes(topOf(copy))),
    ...(format === REFERENCE_FORMAT || !origin.isPlugin ? [] : serverFiles(manifest, root)),
    ...SOURCE_FORMATS.flatMap((each) => each.context?.file ?? []).filter((file) => !context.includes(file)),
  ]);
}

/** What hooks and servers reach, even if a build would leave it out. Secrets are reported instead. */
function usedFiles(
  { root, extent, at }: Origin,
  { starts, reach }: FileSearch,
  checkout: SourceCheckout,
  diagnostics: Diagnostic[],
): string[] {
  const entries = starts.flatMap((start) => ('file' in start ? start.file : []));
  const { files, code } = reach([...starts, { line: readInside(root, '.mcp.json')?.toString() ?? '' }]);
  const built = new Set([...files].flatMap((file) => BUILT_FOLDER.exec(file)?.[0] ?? []));
  const whole = list(
    root,
    [...built].map((folder) => `${fg.escapePath(folder)}/**`),
  ).filter((file) => !isLeftOut(file) && !isSecret(file));
  const reached = [...files, ...whole].filter((file) => !CACHE.test(file) && !/(^|\/)\.git\w*$/.test(file));

  // A name such as `.env` in a script most often means the project's file, and is no reason to publish this one.
  const isPrivate = (file: string) =>
    isSecret(file) && !checkout.tracked.has(path.join(root, file)) && !entries.includes(file);
  const isData = (file: string) =>
    extent === 'settings' && !PLUGIN_FOLDERS.includes(topOf(file)) && !code.some((each) => each.path === file);
  for (const file of reached.filter(isPrivate)) {
    const message = `A hook may read ${file}, which is left out as it could hold secrets.`;
    diagnostics.push(warning('not-imported', message, 'If it is meant for every user, add it and `include` it.', at));
  }
  return [...entries, ...reached.filter((file) => !isPrivate(file) && !isData(file))];
}

/** What a build takes into account when it scans `root`. */
function scanRules(root: string, checkout: SourceCheckout) {
  return {
    projectDir: root,
    isIgnored: gitignoreRules(gitRoot(root) ?? root),
    checkout,
    trackedDirs: foldersOf(checkout.tracked.keys()),
    reserved: new Set<string>(),
  };
}

const withFolders = (files: Iterable<string>) => new Set([...files].flatMap((file) => [file, ...foldersAbove(file)]));

const isByProduct = (file: string) => BY_PRODUCTS.some((ending) => file.endsWith(`.${ending}`));

/** Tests ship from under skills/, so a file that would be left out even there is left out for being private. */
const isSecret = (file: string) => isLeftOut(`skills/${file}`) || isLikelySecret(file);

function readInside(root: string, file: string): Buffer | undefined {
  const absolute = path.join(root, file);
  if (!fs.existsSync(absolute) || !fs.statSync(absolute).isFile()) return undefined;
  return isInside(root, fs.realpathSync.native(absolute)) && !/(^|\/)\.git\//.test(file)
    ? fs.readFileSync(absolute)
    : undefined;
}

const list = (cwd: string, globs: string[]) => fg.sync(globs, { cwd, dot: true, followSymbolicLinks: false });
