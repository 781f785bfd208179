import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { askGit, describeHead } from 'lib/process/git.ts';
import { real } from 'lib/text/files.ts';
import { slug } from './names.ts';

export interface VaultProject {
  name: string;
  /** `<name>-<digest of its address>`. The address itself never enters the vault. */
  id: string;
  /** The id that this checkout had, or would have, with no remote. Notes from that time are still its own. */
  localId?: string;
  firstBranch?: string;
  /** The project's folder, where it is not part of a repository. */
  ownFolder?: string;
}

/** The project of a session that started in `folder`. */
export async function identify(folder: string): Promise<VaultProject> {
  if (!(await isPartOfRepository(folder))) return { ...nameAndId(real(folder)), ownFolder: folder };
  const [{ home, url }, firstBranch] = await Promise.all([locate(folder), describeHead(folder)]);
  return { ...nameAndId(url ? remoteAddress(url, home) : home), localId: nameAndId(home).id, firstBranch };
}

/**
 * Lying under a repository is not enough. With a home folder kept in git, every loose folder in it would share one
 * journal and one set of notes. The folder must be the repository's root, or hold a file that it tracks.
 */
async function isPartOfRepository(folder: string): Promise<boolean> {
  const pathToRoot = await askGit(folder, 'rev-parse', '--show-cdup');
  return pathToRoot === '' || (pathToRoot !== undefined && Boolean(await askGit(folder, 'ls-files')));
}

function nameAndId(address: string): Pick<VaultProject, 'name' | 'id'> {
  const name = slug(basename(address)) || 'project';
  return { name, id: `${name}-${digest(address)}` };
}

/**
 * The remote and the main checkout's folder, which are the same for every worktree. A project is never known by its
 * first commit, which unrelated projects share when they start from one template.
 */
async function locate(dir: string): Promise<{ home: string; url?: string }> {
  const [remotes = '', commonDir] = await Promise.all([
    askGit(dir, 'remote', '-v'),
    askGit(dir, 'rev-parse', '--git-common-dir'),
  ]);
  const home = commonDir ? localAddress(resolve(real(dir), commonDir)) : real(dir);
  const url = (/^origin\t(.+) \(fetch\)/m.exec(remotes) ?? /\t(.+) \(fetch\)/.exec(remotes))?.[1];
  return { home, url };
}

/** The same for every clone, however it spells the remote's URL. */
function remoteAddress(url: string, home: string): string {
  if (url.startsWith('file:///')) return localAddress(fileURLToPath(url));
  // https://user:token@host:443/a/b.git and git@host:a/b are both host/a/b.
  const hosted =
    /^[\w+]+:\/\/(?:.*@)?([^/]+?)(?::\d+)?\/([^?#]*)/.exec(url) ?? /^(?:.*@)?([^/:]{2,}):\/?(.*)/.exec(url);
  if (!hosted) return localAddress(resolve(home, url));
  return `${hosted[1]}/${hosted[2]}`.replace(/(\.git)?\/*$/, '').toLowerCase();
}

/** Names in the vault are made from this, so it must never change. */
function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function localAddress(path: string): string {
  return real(path).replace(/[\\/]\.git$/, '');
}
