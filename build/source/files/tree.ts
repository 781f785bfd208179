import fs from 'node:fs';
import path from 'node:path';
import { memoize } from '../../util/memoize.ts';
import { resolveIn } from '../../util/paths.ts';

export type EntryKind = 'file' | 'folder' | 'link' | 'other';

/** Where a build reads a plugin's files: the disk, or a commit. All paths are absolute. */
export interface FileTree {
  /** What a folder holds, by name. */
  list(folder: string): Map<string, EntryKind>;
  /** The path with links resolved, if it leads to a file. */
  realFile(file: string): string | undefined;
  /** Says which files are about to be read, for a tree that gets many at once faster than one by one. */
  preload?(files: string[]): void;
  stat(file: string): { size: number; executable: boolean };
  /** The same buffer each time. */
  read(file: string): Buffer;
}

/** The files on disk. Each folder is listed once and each file read once, so a tree serves for one build only. */
export function diskTree(): FileTree {
  const read = memoize((file: string) => fs.readFileSync(file));
  return {
    list: memoize(
      (folder: string) =>
        new Map(fs.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, kindOf(entry)])),
    ),
    realFile: (file) => (fs.existsSync(file) && fs.statSync(file).isFile() ? fs.realpathSync.native(file) : undefined),
    stat(file) {
      const { size, mode } = fs.statSync(file);
      return { size, executable: (mode & 0o100) !== 0 };
    },
    read,
  };
}

/**
 * What is at a clean relative path below the real folder `base`. `link` stands for any path that the lists cannot settle.
 * Code mentions far more names than there are files, and this rules those out with no system call.
 */
export function kindAt(tree: FileTree, base: string, file: string): EntryKind | undefined {
  let folder = base;
  let rest = file;
  for (let slash = rest.indexOf('/'); slash >= 0; slash = rest.indexOf('/')) {
    const name = rest.slice(0, slash);
    const kind = name === '..' ? 'link' : tree.list(folder).get(name);
    if (kind !== 'folder') return kind === 'link' ? kind : undefined;
    folder += path.sep + name;
    rest = rest.slice(slash + 1);
  }
  return tree.list(folder).get(rest);
}

/** The real path of the file at a clean relative path below the real folder `base`, if there is one. */
export function findFile(tree: FileTree, base: string, file: string): string | undefined {
  const kind = kindAt(tree, base, file);
  if (kind === 'link') return tree.realFile(path.join(base, file));
  return kind === 'file' ? resolveIn(base, file) : undefined;
}

export function kindOf(entry: fs.Dirent | fs.Stats): EntryKind {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'other';
}
