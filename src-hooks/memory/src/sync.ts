import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askGit, git } from 'lib/process/git.ts';
import { clip } from 'lib/text/text.ts';
import lockfile from 'proper-lockfile';
import type { SyncTarget } from './sync-status.ts';
import { LOCAL } from './vault.ts';

const STEP_LIMIT_MS = 60_000;
const PUSH_ATTEMPTS = 3;
// Signing can open a passphrase dialog, and a stash would rewrite a note while it is being edited.
const QUIET = ['commit.gpgSign=false', 'push.gpgSign=false', 'merge.autoStash=false', 'core.quotePath=false'];
const IDENTITY = ['user.name=memory', 'user.email=memory@localhost'];
const CONFIG = [...QUIET, ...IDENTITY].flatMap((setting) => ['-c', setting]);
// Obsidian's settings differ by machine, and its plugins keep tokens there.
const NEVER_ADDED = ['**/.obsidian/**', '**/.trash/**', '**/.DS_Store'];

/** Commits the vault, merges the remote's branch and pushes. Throws what the user needs to know. */
export async function syncVault(vault: string, target: SyncTarget): Promise<undefined> {
  const retries = { retries: 1200, factor: 1, minTimeout: 250 };
  const release = await lockfile.lock(join(vault, LOCAL, 'sync'), { realpath: false, stale: 30_000, retries });
  try {
    await prepare(vault, target.branch);
    for (let attempt = 1; ; attempt++) {
      // What the user has chosen to track stays current, even in those folders.
      await must(vault, 'add', '--all', '--', '.', ...NEVER_ADDED.map((glob) => `:(exclude,glob)${glob}`));
      await must(vault, 'add', '--update');
      if (await must(vault, 'diff', '--cached', '--name-only')) await must(vault, 'commit', '-m', 'Update the vault');
      await pull(vault, target);
      try {
        await must(vault, 'push', '--', target.remote, `HEAD:refs/heads/${target.branch}`);
        return;
      } catch (error) {
        // Another machine may have pushed in between.
        if (attempt === PUSH_ATTEMPTS) throw error;
      }
    }
  } finally {
    await release();
  }
}

async function prepare(vault: string, branch: string): Promise<void> {
  // Tested by its folder: git itself would also find a repository that merely contains the vault.
  if (!existsSync(join(vault, '.git'))) {
    await must(vault, 'init', '--initial-branch', branch);
    await must(vault, 'config', 'core.autocrlf', 'false');
    // For the user's own `git add`, as after a conflict.
    mkdirSync(join(vault, '.git/info'), { recursive: true });
    appendFileSync(join(vault, '.git/info/exclude'), `\n${NEVER_ADDED.join('\n')}\n`);
  }
  if ((await must(vault, 'rev-parse', '--show-cdup')) !== '') throw new Error('Its .git folder is no repository.');
  if ((await must(vault, 'ls-files', '--unmerged')) || (await askGit(vault, 'rev-parse', '--verify', 'MERGE_HEAD'))) {
    throw new Error('A merge is under way there. Finish it and commit.');
  }
  if ((await must(vault, 'branch', '--show-current')) !== branch) {
    throw new Error(`It is not on the branch ${branch}. Switch to that branch, or change "syncBranch".`);
  }
}

async function pull(vault: string, { remote, branch }: SyncTarget): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if (!(await must(vault, 'ls-remote', '--', remote, ref))) return;
  await must(vault, 'fetch', '--no-tags', '--no-recurse-submodules', '--', remote, ref);
  const theirs = await must(vault, 'rev-parse', 'FETCH_HEAD');
  const [ahead, behind] = (await must(vault, 'rev-list', '--count', '--left-right', `HEAD...${theirs}`)).split('\t');
  if (behind === '0') return;
  const merged = ahead === '0' ? theirs : await mergeAside(vault, theirs);
  // Git refuses this if it would overwrite an edit made since the commit.
  await must(vault, 'merge', '--ff-only', '--no-overwrite-ignore', merged);
}

/** Merges in a scratch worktree, so that a conflict never puts its markers into a note. */
async function mergeAside(vault: string, theirs: string): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'memory-merge-'));
  // Two machines that each began a vault share no commit.
  const merge = ['merge', '--allow-unrelated-histories', theirs] as const;
  try {
    await must(vault, 'worktree', 'add', '--detach', scratch);
    await must(scratch, ...merge, '--no-ff', '-m', 'Merge the vault').catch(async (error) => {
      const files = await must(scratch, 'diff', '--name-only', '--diff-filter=U');
      if (!files) throw error;
      const names = clip(files.replaceAll('\n', ', '), 300);
      throw new Error(`Both sides changed ${names}. In the vault, run \`git ${merge.join(' ')}\`, resolve and commit.`);
    });
    return await must(scratch, 'rev-parse', 'HEAD');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    await git(vault, ['worktree', 'remove', scratch]);
  }
}

async function must(dir: string, command: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await git(dir, [...CONFIG, command, ...args], STEP_LIMIT_MS);
  if (status === 'ok') return stdout.trim();
  // The message is shown to the model, and a remote's URL can hold a token.
  const said = stderr.replace(/^hint:.*/gm, '').replace(/\w+:\/\/\S+/g, '<remote>');
  const reason = { missing: 'git is not on PATH.', timeout: 'it did not finish in time.', failed: said }[status];
  throw new Error(`\`git ${command}\` failed: ${reason}`);
}
