import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cleanPath } from '../../util/paths.ts';
import type { Commit, TreeEntry } from '../git/commit.ts';

// Links can form a loop.
const MAX_LINKS = 40;

/** The part of a commit that has been written to a temporary folder, for the build to read. */
export interface ScratchTree {
  commit: Commit;
  /** Stands for the top of the repository. */
  dir: string;
  written: Map<string, TreeEntry>;
  folders: Set<string>;
  /** Writes the entries that are not there yet, and returns those with their content. */
  add(entries: (TreeEntry | undefined)[]): Promise<[TreeEntry, Buffer][]>;
  /** Makes a folder, and those above it. */
  addFolder(folder: string): void;
  /** Writes what opening this path would meet: each link on the way, and the file at its end. */
  addPath(file: string): Promise<void>;
}

export async function withScratchTree<T>(commit: Commit, use: (tree: ScratchTree) => Promise<T>): Promise<T> {
  const dir = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'hookwright-rev-')));
  const written = new Map<string, TreeEntry>();
  const folders = new Set(['.']);
  let isOpen = true;
  // Never recursive and never over a file, so no link in the commit can lead a write elsewhere.
  const makeFolder = (folder: string) => {
    if (folders.has(folder)) return;
    makeFolder(path.posix.dirname(folder));
    if (!fs.lstatSync(path.join(dir, folder), { throwIfNoEntry: false })?.isDirectory())
      fs.mkdirSync(path.join(dir, folder));
    folders.add(folder);
  };
  const write = async (entry: TreeEntry): Promise<[TreeEntry, Buffer]> => {
    written.set(entry.path, entry);
    const content = await commit.read(entry);
    if (!isOpen) return [entry, content];
    const target = path.join(dir, entry.path);
    makeFolder(path.posix.dirname(entry.path));
    if (entry.kind === 'link') fs.symlinkSync(content, target);
    else fs.writeFileSync(target, content, { flag: 'wx', mode: entry.kind === 'executable' ? 0o700 : 0o600 });
    return [entry, content];
  };
  const add: ScratchTree['add'] = (entries) =>
    Promise.all(
      entries.flatMap((entry) => (entry && entry.kind !== 'folder' && !written.has(entry.path) ? [write(entry)] : [])),
    );
  const addPath = async (file: string, linksLeft = MAX_LINKS): Promise<void> => {
    const entry = (await Promise.all(upFrom(file).map(commit.at))).find((each) => each !== undefined);
    await add([entry]);
    if (entry?.kind !== 'link' || !linksLeft) return;
    const target = (await commit.read(entry)).toString();
    const behind = path.posix.join(path.posix.dirname(entry.path), target, file.slice(entry.path.length));
    await addPath(cleanPath(behind), linksLeft - 1);
  };
  try {
    // The search for a project, and for ignore rules, ends here.
    fs.writeFileSync(path.join(dir, '.git'), '');
    return await use({ commit, dir, written, folders, add, addFolder: makeFolder, addPath });
  } finally {
    isOpen = false;
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

/** A path and each folder above it, up to `.`. */
export const upFrom = (file: string): string[] =>
  file === path.posix.dirname(file) ? [file] : [file, ...upFrom(path.posix.dirname(file))];
