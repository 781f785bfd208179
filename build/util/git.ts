import { execFile, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { error, HookwrightError } from '../model/diagnostic.ts';

const LIST_TRACKED = ['ls-files', '--stage', '-z'];

/** Git's output, or undefined if it fails, as it does outside a repository or where it is not installed. */
export function git(cwd: string, args: string[], input = ''): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = execFile('git', args, optionsFor(cwd), (failure, stdout) => resolve(failure ? undefined : stdout));
    child.stdin?.on('error', () => {}).end(input);
  });
}

/**
 * Git's answer to a question that decides what ships, or undefined if there is no repository or no git. Any other
 * failure throws, since a guess could publish a private file.
 */
export function askGit(cwd: string, args: string[], input = ''): string | undefined {
  const { status, stdout, stderr, error: cause } = spawnSync('git', args, { ...optionsFor(cwd), input });
  // 1 means that nothing matched.
  if (status === 0 || status === 1) return stdout;
  if ((cause as NodeJS.ErrnoException)?.code === 'ENOENT' || /not a git repository/.test(stderr)) return undefined;
  const reason = stderr?.trim().split('\n')[0] || cause?.message;
  const message = `Git cannot read the repository in ${cwd}, so it is unknown which files may ship: ${reason}`;
  throw new HookwrightError([error('git-failed', message, 'Run `git status` there, and mend what it reports.')]);
}

/** Each tracked path below `dir`, and whether git has it as executable. */
export const trackedFiles = async (dir: string): Promise<Map<string, boolean>> =>
  readTracked(await git(dir, LIST_TRACKED));

export const trackedFilesSync = (dir: string): Map<string, boolean> => readTracked(askGit(dir, LIST_TRACKED));

// Hosts share a mirrored file's buffer, so each is hashed once.
const blobIds = new WeakMap<Buffer, string>();

/** Whether `id` is git's name for exactly these bytes. */
export function isBlob(id: string, bytes: Buffer): boolean {
  if (blobIds.get(bytes)?.length !== id.length) {
    const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
    blobIds.set(bytes, hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex'));
  }
  return blobIds.get(bytes) === id;
}

function readTracked(listing = ''): Map<string, boolean> {
  const tracked = new Map<string, boolean>();
  for (const row of listing.split('\0'))
    if (row) tracked.set(row.slice(row.indexOf('\t') + 1), row.startsWith('100755'));
  return tracked;
}

function optionsFor(cwd: string) {
  // Git sets these for its hooks, and they would make it take a project in a subfolder for the top.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  if (GIT_INDEX_FILE && path.isAbsolute(GIT_INDEX_FILE)) env.GIT_INDEX_FILE = GIT_INDEX_FILE;
  // Its messages are matched in English.
  return { cwd, env: { ...env, LC_ALL: 'C' }, encoding: 'utf8' as const, maxBuffer: 1 << 30 };
}
