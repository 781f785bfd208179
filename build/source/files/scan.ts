import fs from 'node:fs';
import path from 'node:path';
import { type Diagnostic, error } from '../../model/diagnostic.ts';
import type { Checkout } from '../../model/plugin.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import { fastGlob, picomatch } from '../libraries.ts';
import type { SourceCheckout } from './checkout.ts';
import { exceptionsIn } from './globs.ts';
import type { IsIgnored } from './ignored.ts';
import { isLeftOut, isLikelySecret, isPackage, isPrivate, isPrivateBeyond } from './left-out.ts';
import { kindOf } from './tree.ts';

// The end of a glob that takes every file, such as `/**` or `/*`.
const ANY_FILE = /((^|\/)\*+)+$/;

export interface ScanContext {
  projectDir: string;
  checkout: SourceCheckout;
  /** Spares the scan the folders that .gitignore names, which can be large. */
  isIgnored: IsIgnored;
  /** The folders that hold tracked files. */
  trackedDirs: Set<string>;
  /** Absolute paths that are never a plugin's files: registries and the output. */
  reserved: Set<string>;
  /** The plugins' folders. One that lies inside another is no part of it. */
  roots?: Set<string>;
  /** The `files` of the plugin at hand. */
  listed?: string[];
  diagnostics: Diagnostic[];
}

export interface ScannedFile {
  /** Relative to the scanned folder. */
  path: string;
  absolute: string;
}

/** A file that the scan met, or the fault of a link. */
interface ScanCandidate {
  /** The links that lead to it, and then itself. If git ignores any of them, it is no part of the plugin. */
  route: string[];
  found?: ScannedFile;
  faults?: Diagnostic[];
}

/** The files below `dir` that ship by default. `skip` names what the author has excluded for every host. */
export function scanDefault(dir: string, skip: (file: string) => boolean, context: ScanContext): ScannedFile[] {
  const { checkout, trackedDirs, isIgnored, reserved, roots } = context;
  const candidates: ScanCandidate[] = [];
  // `real` is where the folder is on disk. `above` holds the real folders that lead here, to catch a loop.
  const visit = (real: string, prefix: string, onlyTracked: boolean, above: string[], links: string[]) => {
    const entries = checkout.tree.list(real);
    if (real === dir || entries.has('.git'))
      for (const folder of foldersOf(checkout.addTrackedIn?.(real) ?? [])) trackedDirs.add(folder);
    for (const [name, kind] of entries) {
      const file = prefix + name;
      if (skip(file)) continue;
      const absolute = real + path.sep + name;
      const isDirectory = kind === 'folder';
      if (reserved.has(absolute) || isLeftOut(isDirectory ? `${file}/` : file)) continue;
      if (isDirectory ? roots?.has(absolute) : isPacked(absolute, context)) continue;
      // Git tracks a submodule as if it were a file.
      const isTracked = checkout.tracked.has(absolute) || (isDirectory && trackedDirs.has(absolute));
      const hidden =
        (isDirectory || !isTracked) && (onlyTracked || name === 'node_modules' || isIgnored(absolute, isDirectory));
      if (hidden && !isTracked) continue;

      const isLink = kind === 'link';
      const route = isLink ? [...links, absolute] : links;
      const faults: Diagnostic[] = [];
      const target = isLink ? followLink(absolute, dir, above, { ...context, diagnostics: faults }) : absolute;
      if (!target) candidates.push({ route, faults });
      if (!target || (isLink && leadsToHidden(target, dir, context))) continue;
      const targetKind = isLink ? kindOf(fs.statSync(target)) : kind;
      if (targetKind === 'folder') visit(target, `${file}/`, hidden, [...above, target], route);
      else if (targetKind === 'file' && !isUntrackedSecret(target, checkout))
        candidates.push({ route: [...route, target], found: { path: file, absolute: target } });
    }
  };
  visit(dir, '', false, [dir], []);

  const ignored = checkout.ignoredAmong(candidates.flatMap(({ route }) => route));
  const kept = candidates.filter(({ route }) => !route.some((file) => ignored.has(file)));
  context.diagnostics.push(...kept.flatMap(({ faults }) => faults ?? []));
  return kept.flatMap(({ found }) => found ?? []);
}

/** The files that `include` globs name, whatever would have left them out. */
export function scanIncluded(dir: string, globs: string[], context: ScanContext): ScannedFile[] {
  const options = { cwd: dir, dot: true, onlyFiles: false, followSymbolicLinks: false, suppressErrors: true };
  const ignore = ['**/.git/**', ...exceptionsIn(globs)];
  // With braces expanded, so that each alternative names its own files.
  const named = fastGlob()
    .generateTasks(globs)
    .flatMap(({ positive }) => positive);
  return named.flatMap((glob) => {
    const literal = fs.existsSync(path.join(dir, glob)) && fastGlob().escapePath(glob);
    const patterns = literal ? [literal, `${literal}/**`] : [glob];
    const found = fastGlob()
      .sync(patterns, { ...options, ignore })
      .flatMap((match) => {
        // A match such as `../plugin/a` is normalised, or it would lead out of the built plugin's folder.
        const file = relativePath(dir, path.resolve(dir, match));
        if (isPrivateBeyond(file, glob)) return [];
        const target = followLink(path.resolve(dir, file), dir, [], context);
        if (!target || (match !== glob && isPrivateBeyond(relativePath(dir, target), glob))) return [];
        const isOutput = [...context.reserved].some(
          (other) => other !== target && isInside(other, target) && !isInside(other, dir),
        );
        return !isOutput && !isPacked(target, context) && !file.startsWith('../') && fs.statSync(target).isFile()
          ? [{ path: file, absolute: target }]
          : [];
      });
    const isFolder = literal ? fs.statSync(path.join(dir, glob)).isDirectory() : ANY_FILE.test(glob);
    return isFolder ? withoutPrivate(found, dir, (literal || glob).replace(ANY_FILE, ''), context.checkout) : found;
  });
}

/**
 * Including a folder does not include the private files in it. If git ignores the whole folder, as it may a build's
 * output, then its ignored files are what the author wants, and they ship.
 */
function withoutPrivate(found: ScannedFile[], dir: string, folderGlob: string, checkout: Checkout): ScannedFile[] {
  const own = found.filter((file) => !isPackage(file.path));
  const ignored = checkout.ignoredAmong(own.map(({ absolute }) => absolute));
  const isNamed = folderGlob && ignored.size ? picomatch(folderGlob) : () => false;
  // Git would ignore a new file there, whether its rule reads `folder/` or `folder/*`.
  const newFilesBeside = ({ absolute }: ScannedFile) => {
    const file = relativePath(dir, absolute);
    const folders = [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
    return folders.filter((folder) => isNamed(folder)).map((folder) => path.join(dir, folder, 'any-new-file'));
  };
  const whollyIgnored = checkout.ignoredAmong([...new Set(own.flatMap(newFilesBeside))]);
  const isMeant = (file: ScannedFile) => newFilesBeside(file).some((each) => whollyIgnored.has(each));
  return found.filter(
    (file) =>
      isPackage(file.path) ||
      (!isUntrackedSecret(file.absolute, checkout) && (!ignored.has(file.absolute) || isMeant(file))),
  );
}

const isUntrackedSecret = (absolute: string, { tracked }: Checkout) =>
  !tracked.has(absolute) && isLikelySecret(path.basename(absolute));

/** What `pack` wrote. The folder's other files are the author's. */
const isPacked = (absolute: string, { projectDir }: ScanContext) =>
  /(\.zip|\.tgz|SHA256SUMS)$/.test(absolute) && path.dirname(absolute) === path.join(projectDir, 'release');

/** A link must not ship what would stay behind under its own name. */
function leadsToHidden(target: string, dir: string, context: ScanContext): boolean {
  const { checkout, trackedDirs, isIgnored, reserved } = context;
  const isTracked = checkout.tracked.has(target) || trackedDirs.has(target);
  for (let up = target; up !== dir; up = path.dirname(up)) {
    if (reserved.has(up) || (!isTracked && isIgnored(up, fs.statSync(up).isDirectory()))) return true;
  }
  return isPrivate(relativePath(dir, target));
}

/** A link ships as a copy of its target, since some hosts drop links. */
function followLink(
  link: string,
  dir: string,
  above: string[],
  { projectDir, diagnostics }: ScanContext,
): string | undefined {
  const refuse = (code: string, message: string, fix: string) =>
    void diagnostics.push(error(code, message, fix, { file: relativePath(projectDir, link) }));
  if (!fs.existsSync(link)) return refuse('missing-file', 'This symlink points to nothing.', 'Repair or remove it.');
  const target = fs.realpathSync.native(link);
  if (!isInside(dir, target))
    return refuse(
      'outside-plugin',
      'This path leads out of the plugin.',
      'Copy the file in, share its folder through `libs`, or `exclude` it.',
    );
  if (above.includes(target))
    return refuse('outside-plugin', 'This symlink leads to a folder that holds it.', 'Remove it, or `exclude` it.');
  return target;
}

/** Every folder that holds one of these files, at any depth. */
export function foldersOf(files: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const file of files) {
    // Most files share their folder with the one before, and this finds that out faster than path.dirname.
    if (folders.has(file.slice(0, file.lastIndexOf(path.sep)))) continue;
    for (let up = path.dirname(file); !folders.has(up); up = path.dirname(up)) folders.add(up);
  }
  return folders;
}
