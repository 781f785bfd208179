import fs from 'node:fs';
import path from 'node:path';
import { toLf } from '../../source/files/line-endings.ts';
import { diskTree, type EntryKind, type FileTree } from '../../source/files/tree.ts';
import { isBlob } from '../../util/git.ts';
import { memoize } from '../../util/memoize.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import type { TreeEntry } from '../git/commit.ts';
import type { ScratchTree } from './scratch-tree.ts';

// A larger file in the checkout is not worth reading on the chance that it is the commit's.
const MAX_CANDIDATE_BYTES = 64 << 20;

/**
 * Shows the scratch folder as if the whole commit were written there. Writing and removing each file would take longer
 * than the build. `top` is the repository's checkout.
 */
export function commitTree({ commit, dir, written, folders }: ScratchTree, top: string): FileTree {
  const disk = diskTree();
  const entriesIn = memoize((folder: string) =>
    isInside(dir, folder) ? commit.listNow(relativePath(dir, folder) || '.') : new Map<string, TreeEntry>(),
  );
  const unwritten = memoize((file: string): TreeEntry | undefined => {
    const entry = entriesIn(path.dirname(file)).get(path.basename(file));
    return entry && isFile(entry) && !written.has(entry.path) ? entry : undefined;
  });

  const contents = new Map<string, Buffer>();
  const inCheckout = memoize((entry: TreeEntry) => checkedOutCopy(top, entry));
  const load = (entries: TreeEntry[]) => {
    const missing = entries.filter((entry) => !contents.has(entry.id) && !inCheckout(entry));
    for (const [index, content] of commit.readNow(missing).entries())
      contents.set((missing[index] as TreeEntry).id, content);
  };
  const contentOf = (entry: TreeEntry): Buffer => {
    const known = contents.get(entry.id) ?? inCheckout(entry);
    if (known) return known;
    // Each load starts git, and a script mostly leads to others of its kind beside it.
    const beside = [...commit.listNow(path.posix.dirname(entry.path)).values()];
    load(beside.filter((each) => isFile(each) && path.extname(each.path) === path.extname(entry.path)));
    return contents.get(entry.id) as Buffer;
  };

  return {
    list: memoize((folder: string) => {
      const committed = entriesIn(folder);
      const isOnDisk = !committed.size || folders.has(relativePath(dir, folder) || '.');
      // The disk adds the packages that are lent to the tree.
      const kinds = new Map(isOnDisk && fs.existsSync(folder) ? disk.list(folder) : []);
      for (const [name, entry] of committed) kinds.set(name, isFile(entry) ? 'file' : (entry.kind as EntryKind));
      return kinds;
    }),
    realFile: (file) => (unwritten(file) ? file : disk.realFile(file)),
    preload: (files) => load(files.flatMap((file) => unwritten(file) ?? [])),
    stat(file) {
      const entry = unwritten(file);
      return entry ? { size: contentOf(entry).length, executable: entry.kind === 'executable' } : disk.stat(file);
    },
    read(file) {
      const entry = unwritten(file);
      return entry ? contentOf(entry) : disk.read(file);
    },
  };
}

const isFile = ({ kind }: TreeEntry) => kind === 'file' || kind === 'executable';

/** The entry's content, if the checkout's file has it. Its hash must be the entry's id, so no edit can pass for it. */
function checkedOutCopy(top: string, entry: TreeEntry): Buffer | undefined {
  try {
    const file = `${top}/${entry.path}`;
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_CANDIDATE_BYTES) return undefined;
    const bytes = fs.readFileSync(file);
    if (isBlob(entry.id, bytes)) return bytes;
    const withLf = toLf(bytes);
    return isBlob(entry.id, withLf) ? withLf : undefined;
  } catch {
    // Git has the content in any case.
    return undefined;
  }
}
