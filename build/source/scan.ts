import fs from 'node:fs';
import path from 'node:path';
import { type Diagnostic, error } from '../model/diagnostic.ts';
import type { IsIgnored } from './ignored.ts';
import { isLeftOut, isPrivate, isUnnamed } from './left-out.ts';
import { fastGlob } from './libraries.ts';
import { isException, isInside, relativePath } from './paths.ts';

export interface ScanContext {
  projectDir: string;
  isIgnored: IsIgnored;
  /** Absolute paths that git tracks, and whether each is executable there. */
  tracked: Map<string, boolean>;
  /** The folders that hold them. */
  trackedDirs: Set<string>;
  /** Absolute paths that are never a plugin's files: registries and the output. */
  reserved: Set<string>;
  /** The plugins' folders. One that lies inside another is no part of it. */
  roots?: Set<string>;
  diagnostics: Diagnostic[];
}

export interface Found {
  /** Relative to the scanned folder. */
  path: string;
  absolute: string;
}

/** The files below `dir` that ship by default. `skip` names what the author has excluded for every host. */
export function scanDefault(dir: string, skip: (file: string) => boolean, context: ScanContext): Found[] {
  const { tracked, trackedDirs, isIgnored, reserved, roots } = context;
  const found: Found[] = [];
  // `real` differs from `parent` below a link. `above` holds the real folders that lead here, to catch a loop.
  const visit = (real: string, prefix: string, onlyTracked: boolean, above: string[]) => {
    for (const entry of fs.readdirSync(real, { withFileTypes: true })) {
      const absolute = real + path.sep + entry.name;
      const file = prefix + entry.name;
      const isDirectory = entry.isDirectory();
      if (reserved.has(absolute) || isLeftOut(isDirectory ? `${file}/` : file) || skip(file)) continue;
      if (isDirectory ? roots?.has(absolute) : isPacked(absolute, context)) continue;
      const isTracked = isDirectory ? trackedDirs.has(absolute) : tracked.has(absolute);
      const hidden =
        (isDirectory || !isTracked) &&
        (onlyTracked || entry.name === 'node_modules' || isIgnored(absolute, isDirectory));
      if (hidden && !isTracked) continue;

      const target = entry.isSymbolicLink() ? followLink(absolute, dir, above, context) : absolute;
      if (!target || (target !== absolute && leadsToHidden(target, dir, context))) continue;
      const kind = target === absolute ? entry : fs.statSync(target);
      if (kind.isDirectory()) visit(target, `${file}/`, hidden, [...above, target]);
      else if (kind.isFile()) found.push({ path: file, absolute: target });
    }
  };
  visit(dir, '', false, [dir]);
  return found;
}

/** The files that `include` globs name, whatever would have left them out. */
export function scanIncluded(dir: string, globs: string[], context: ScanContext): Found[] {
  if (!globs.length) return [];
  const options = { cwd: dir, dot: true, onlyFiles: false, followSymbolicLinks: false, suppressErrors: true };
  const ignore = ['**/.git/**', ...globs.flatMap((glob) => (isException(glob) ? glob.slice(1) : []))];
  // With braces expanded, so that each alternative names its own files.
  const named = fastGlob()
    .generateTasks(globs)
    .flatMap(({ positive }) => positive);
  return named.flatMap((glob) => {
    const literal = fs.existsSync(path.join(dir, glob)) && fastGlob().escapePath(glob);
    const patterns = literal ? [literal, `${literal}/**`] : [glob];
    return fastGlob()
      .sync(patterns, { ...options, ignore })
      .flatMap((match) => {
        // A path that goes out and comes back in must not do the same in the output.
        const file = relativePath(dir, path.resolve(dir, match));
        if (isUnnamed(file, glob)) return [];
        const target = followLink(path.resolve(dir, file), dir, [], context);
        if (!target || (match !== glob && isUnnamed(relativePath(dir, target), glob))) return [];
        const isOutput = [...context.reserved].some(
          (other) => other !== target && isInside(other, target) && !isInside(other, dir),
        );
        return !isOutput && !isPacked(target, context) && !file.startsWith('../') && fs.statSync(target).isFile()
          ? [{ path: file, absolute: target }]
          : [];
      });
  });
}

/** What `pack` wrote. The folder's other files are the author's. */
const isPacked = (absolute: string, { projectDir }: ScanContext) =>
  /(\.zip|\.tgz|SHA256SUMS)$/.test(absolute) && path.dirname(absolute) === path.join(projectDir, 'release');

/** A link must not ship what would stay behind under its own name. */
function leadsToHidden(target: string, dir: string, context: ScanContext): boolean {
  const { tracked, trackedDirs, isIgnored, reserved } = context;
  const isTracked = tracked.has(target) || trackedDirs.has(target);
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
