import path from 'node:path';
import { error, HookwrightError } from '../../model/diagnostic.ts';
import type { PlannedFile } from '../../plan/types.ts';
import { isBlob } from '../../util/git.ts';
import { memoize } from '../../util/memoize.ts';
import type { GitObject, Objects } from './objects.ts';

export interface TreeEntry {
  /** From the top of the repository, which is itself `.`. */
  path: string;
  kind: 'folder' | 'file' | 'executable' | 'link';
  id: string;
  /** The submodule that holds the object, or `''`. */
  module: string;
}

/** A commit's files. Folders are read only when asked for, so the size of the repository does not matter. */
export interface Commit {
  id: string;
  /** By name. Empty for anything but a folder. */
  list(folder: string): Promise<Map<string, TreeEntry>>;
  at(file: string): Promise<TreeEntry | undefined>;
  /** Every file and link at or below a path, but for the folders that `skip` names. */
  below(file: string, skip?: (folder: string) => boolean): Promise<TreeEntry[]>;
  read(entry: TreeEntry): Promise<Buffer>;
  text(file: string): Promise<string | undefined>;
  /** `list` for a caller that cannot wait. It starts git for a folder that has not been listed yet. */
  listNow(folder: string): Map<string, TreeEntry>;
  /** `read` for a caller that cannot wait. It starts git. */
  readNow(entries: TreeEntry[]): Buffer[];
}

type ObjectsIn = (module: string) => Objects | undefined;

const KINDS: Record<string, TreeEntry['kind']> = {
  40000: 'folder',
  160000: 'folder',
  120000: 'link',
  100755: 'executable',
};
// Git refuses to check these out too.
const UNSAFE_NAME = process.platform === 'win32' ? /^(\.\.?|\.git)$|[/\\:]/i : /^(\.\.?|\.git)$|\//i;

export async function readCommit(rev: string, objectsIn: ObjectsIn): Promise<Commit | undefined> {
  const named = await objectsIn('')?.read(rev);
  const id = named && (await objectsIn('')?.read(`${named.id}^{commit}`))?.id;
  if (!id) return undefined;
  const top: TreeEntry = { path: '.', kind: 'folder', id, module: '' };
  const listed = new Map<string, Map<string, TreeEntry>>();
  const listEntry = memoize(async (entry: TreeEntry | undefined) => {
    if (entry?.kind !== 'folder') return new Map<string, TreeEntry>();
    const tree = await objectsIn(entry.module)?.read(treeName(entry));
    const entries = listed.get(entry.path) ?? entriesOf(entry, tree);
    listed.set(entry.path, entries);
    return entries;
  });
  const commit: Commit = {
    id,
    list: memoize((folder: string) => commit.at(folder).then(listEntry)),
    listNow: memoize((folder: string) => {
      const entry = folder === '.' ? top : commit.listNow(path.posix.dirname(folder)).get(path.posix.basename(folder));
      if (entry?.kind !== 'folder') return new Map();
      return entriesOf(entry, objectsIn(entry.module)?.readNow([treeName(entry)])[0]);
    }, listed),
    async at(file) {
      if (file === '.') return top;
      if (path.posix.isAbsolute(file)) return undefined;
      return (await commit.list(path.posix.dirname(file))).get(path.posix.basename(file));
    },
    async below(file, skip) {
      const files: TreeEntry[] = [];
      const start = await commit.at(file);
      // A level at a time, so that git is asked for many folders at once.
      for (let level = start ? [start] : []; level.length; ) {
        const folders: TreeEntry[] = [];
        for (const entry of level) {
          if (entry.kind !== 'folder') files.push(entry);
          else if (!skip?.(entry.path)) folders.push(entry);
        }
        level = [];
        for (const entries of await Promise.all(folders.map(listEntry)))
          for (const entry of entries.values()) level.push(entry);
      }
      return files;
    },
    read: async (entry) => contentOf(entry, await objectsIn(entry.module)?.read(entry.id)),
    readNow(entries) {
      const found = new Map<string | undefined, GitObject | undefined>();
      for (const module of new Set(entries.map((entry) => entry.module))) {
        const ids = entries.filter((entry) => entry.module === module).map((entry) => entry.id);
        for (const object of objectsIn(module)?.readNow(ids) ?? []) found.set(object?.id, object);
      }
      return entries.map((entry) => contentOf(entry, found.get(entry.id)));
    },
    async text(file) {
      const entry = await commit.at(file);
      return entry && entry.kind !== 'folder' ? new TextDecoder().decode(await commit.read(entry)) : undefined;
    },
  };
  return commit;
}

/** Whether a commit holds exactly this file, judged by its id, so that its content is never read. */
export function holds(entry: TreeEntry | undefined, { content, executable }: PlannedFile): boolean {
  return entry?.kind === (executable ? 'executable' : 'file') && isBlob(entry.id, content);
}

function contentOf(entry: TreeEntry, found: GitObject | undefined): Buffer {
  if (found) return found.content;
  const at = { file: entry.path };
  throw new HookwrightError([error('missing-file', 'git does not have this object.', 'Run `git fetch`.', at)]);
}

/** The top of a repository or submodule has a commit's id. */
const treeName = ({ path: folder, module, id }: TreeEntry) => (folder === (module || '.') ? `${id}^{tree}` : id);

/** A submodule that is not checked out is empty, as it is in a clone. */
function entriesOf(folder: TreeEntry, object: GitObject | undefined): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  const tree = object?.content;
  for (let at = 0; tree && at < tree.length; ) {
    const space = tree.indexOf(32, at);
    const end = tree.indexOf(0, space);
    const mode = tree.toString('latin1', at, space);
    const name = tree.toString('utf8', space + 1, end);
    at = end + 1 + folder.id.length / 2;
    const file = folder.path === '.' ? name : `${folder.path}/${name}`;
    const module = mode === '160000' ? file : folder.module;
    if (!UNSAFE_NAME.test(name))
      entries.set(name, { path: file, kind: KINDS[mode] ?? 'file', id: tree.toString('hex', end + 1, at), module });
  }
  return entries;
}
