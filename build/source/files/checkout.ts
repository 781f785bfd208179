import path from 'node:path';
import type { Checkout } from '../../model/plugin.ts';
import { askGit, trackedFiles, trackedFilesSync } from '../../util/git.ts';
import { gitRoot } from '../../util/git-root.ts';
import { isInside } from '../../util/paths.ts';
import { crlfAttribute } from './attributes.ts';
import { gitignoreRules } from './ignored.ts';
import { convertedByGit, toCrlf, toLf } from './line-endings.ts';
import { diskTree, type FileTree } from './tree.ts';

const CRLF = Buffer.from('\r\n');

/** A checkout, with what is needed only to read the source. */
export interface SourceCheckout extends Checkout {
  tree: FileTree;
  /**
   * Adds a folder's tracked files to `tracked`, and returns them. The project's own list lacks those of a submodule, of
   * another repository, and of any folder outside the project. A commit's list is whole, so it has no need of this.
   */
  addTrackedIn?(folder: string): string[];
}

/**
 * The working tree that `dir` is in. Git is started once, for the list of tracked files, and again only when a file
 * is untracked or holds CRLF.
 */
export async function openCheckout(dir: string): Promise<SourceCheckout> {
  const tracked = byAbsolutePath(dir, await trackedFiles(dir));
  const ownTop = gitRoot(dir);
  const wantsCrlf = crlfAttribute();
  const answers = new Map<string, boolean>();

  // If a repository was cloned into an ignored folder, all its files count as ignored, even those that it tracks.
  const isIgnoredClone = (top?: string) =>
    top !== undefined &&
    ownTop !== undefined &&
    top !== ownTop &&
    isInside(ownTop, top) &&
    ignoredAmong([top]).size > 0;

  const ignoredAmong = (files: string[]): Set<string> => {
    const unknown = files.filter((file) => !tracked.has(file) && !answers.has(file));
    for (const [top, group] of byRepository(unknown)) {
      const ignored = new Set(isIgnoredClone(top) ? group : ignoredIn(top, group, dir));
      for (const file of group) answers.set(file, ignored.has(file));
    }
    return new Set(files.filter((file) => answers.get(file)));
  };

  const asCloned = (onDisk: Map<string, Buffer>): Map<string, Buffer> => {
    const stored = new Map(onDisk);
    const withCrlf = [...onDisk].filter(([, bytes]) => bytes.includes(CRLF) && !bytes.includes(0));
    for (const [top, group] of byRepository(withCrlf.map(([file]) => file))) {
      const asked = new Map(group.map((file) => [file, onDisk.get(file) as Buffer]));
      for (const file of top ? convertedByGit(top, asked) : []) stored.set(file, toLf(onDisk.get(file) as Buffer));
    }
    return withAttributes(stored, wantsCrlf);
  };

  const listed = new Set<string>();
  const addTrackedIn = (folder: string): string[] => {
    const top = gitRoot(folder);
    const isListed = listed.has(folder) || (top === ownTop && isInside(dir, folder));
    if (!top || isListed || isIgnoredClone(top)) return [];
    listed.add(folder);
    const files = byAbsolutePath(folder, trackedFilesSync(folder));
    for (const [file, executable] of files) tracked.set(file, executable);
    return [...files.keys()];
  };
  return { tree: diskTree(), tracked, ignoredAmong, asCloned, addTrackedIn };
}

/** A commit's files, which `tree` has below `dir` just as git stores them. `tracked` is relative to `dir`. */
export function commitCheckout(
  dir: string,
  tracked: Map<string, boolean>,
  tree: FileTree = diskTree(),
): SourceCheckout {
  const wantsCrlf = crlfAttribute();
  return {
    tree,
    tracked: byAbsolutePath(dir, tracked),
    ignoredAmong: () => new Set(),
    asCloned: (stored) => withAttributes(stored, wantsCrlf),
  };
}

function byAbsolutePath(dir: string, tracked: Map<string, boolean>): Map<string, boolean> {
  // Git's paths are clean already, and path.join adds up over a large repository.
  const prefix = path.join(dir, path.sep);
  const absolute = new Map<string, boolean>();
  const isPlain = (file: string) => path.sep === '/' && !file.startsWith('../');
  for (const [file, executable] of tracked)
    absolute.set(isPlain(file) ? prefix + file : path.join(dir, file), executable);
  return absolute;
}

/** Git stores a file that is marked `eol=crlf` with LF, and gives it CRLF in every clone. */
function withAttributes(stored: Map<string, Buffer>, wantsCrlf: (file: string) => boolean): Map<string, Buffer> {
  const gainsCrlf = (file: string, bytes: Buffer) => wantsCrlf(file) && !bytes.includes('\r') && !bytes.includes(0);
  return new Map([...stored].map(([file, bytes]) => [file, gainsCrlf(file, bytes) ? toCrlf(bytes) : bytes]));
}

/** A lib or a submodule may be a repository of its own, and git answers for one at a time. */
function byRepository(files: string[]): Map<string | undefined, string[]> {
  const tops = new Map<string, string | undefined>();
  const groups = new Map<string | undefined, string[]>();
  for (const file of files) {
    const folder = path.dirname(file);
    if (!tops.has(folder)) tops.set(folder, gitRoot(folder));
    const group = groups.get(tops.get(folder)) ?? [];
    group.push(file);
    groups.set(tops.get(folder), group);
  }
  return groups;
}

/** Before `git init` there is no repository to ask, but the .gitignore files already say what is private. */
function ignoredIn(top: string | undefined, files: string[], projectDir: string): string[] {
  const listed = top && askGit(top, ['check-ignore', '--stdin', '-z'], files.join('\0'));
  if (listed !== undefined) return listed.split('\0');
  const isIgnored = gitignoreRules(projectDir);
  return files.filter((file) => isIgnored(file, false));
}
