import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pipeline, type Writable } from 'node:stream';
import { promisify } from 'node:util';
import { error, HookwrightError } from '../../model/diagnostic.ts';
import { gitRoot, isGitRoot } from '../../util/git-root.ts';
import { relativePath } from '../../util/paths.ts';
import { type Commit, readCommit } from './commit.ts';
import { type Objects, openObjects } from './objects.ts';

// Git sets these for its hooks, where they would make any folder look like the top of the repository.
const LOCATING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX)$/;

export interface Repository {
  /** The real path of the checkout. */
  top: string;
  /** The folder that it was opened from, relative to `top`. It need not exist in the checkout. */
  folder: string;
  /** Undefined if `rev` names no commit. A tag gives the commit that it points at. */
  find(rev: string): Promise<Commit | undefined>;
  commit(rev: string): Promise<Commit>;
  git(...args: string[]): Promise<string>;
  /** Runs git on a stream of input, which is never held in memory whole. */
  feed(args: string[], input: Iterable<string | Buffer>): Promise<void>;
}

/** Lends `use` the repository that `dir` is in. Nothing here reads or changes the index or the working tree. */
export async function withRepository<T>(dir: string, use: (repository: Repository) => Promise<T>): Promise<T> {
  let existing = path.resolve(dir);
  while (!fs.existsSync(existing)) existing = path.dirname(existing);
  const start = path.join(fs.realpathSync.native(existing), path.relative(existing, path.resolve(dir)));
  const found = gitRoot(start);
  const top = found ?? (process.env.GIT_DIR ? process.cwd() : fs.realpathSync.native(existing));
  const cleaned = Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATING.test(name)));
  const env = found ? cleaned : process.env;

  const opened = new Map([['', openObjects(top, env)]]);
  const objectsIn = (folder: string): Objects | undefined => {
    if (!opened.has(folder) && isGitRoot(path.join(top, folder)))
      opened.set(folder, openObjects(path.join(top, folder), cleaned));
    return opened.get(folder);
  };
  const find = (rev: string) => readCommit(rev, objectsIn);
  try {
    return await use({
      top,
      folder: relativePath(top, start) || '.',
      find,
      async commit(rev) {
        const commit = await find(rev);
        if (commit) return commit;
        const fix = 'Correct the name, or fetch it: a shallow clone lacks earlier commits and their tags.';
        throw new HookwrightError([error('unknown-revision', `"${rev}" is not a commit of this repository.`, fix)]);
      },
      git: async (...args) => (await promisify(execFile)('git', args, { cwd: top, env, maxBuffer: 1 << 30 })).stdout,
      async feed(args, input) {
        const running = promisify(execFile)('git', args, { cwd: top, env });
        // If git stops reading, its own message says why.
        pipeline(input, running.child.stdin as Writable, () => {});
        await running.catch(({ stderr, message }) => {
          const why = `git ${args[0]} failed: ${(stderr || message).trim().split('\n')[0]}`;
          throw new HookwrightError([error('git-failed', why, 'Mend what it reports, and try again.')]);
        });
      },
    });
  } finally {
    for (const objects of opened.values()) objects.close();
  }
}
