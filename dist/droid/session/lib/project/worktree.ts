import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/**
 * The root of the project's worktree that the session is in now. `projectDir` stays where the session was launched,
 * while `cwd` moves with it. A visit to a submodule or to another repository does not change the project.
 */
export function currentWorktree(cwd: string, projectDir: string): string {
  for (const root of repositoriesAround(cwd)) {
    if (root === projectDir) break;
    const shared = sharedGitFolder(root);
    if (shared && shared === sharedGitFolder(projectDir)) return root;
  }
  return projectDir;
}

/** Each folder from `start` upwards that has a `.git`, nearest first. */
export function repositoriesAround(start: string): string[] {
  return foldersAround(start).filter((folder) => existsSync(join(folder, '.git')));
}

/** `start` and each folder above it, nearest first. */
export function foldersAround(start: string): string[] {
  const parent = dirname(start);
  return parent === start ? [start] : [start, ...foldersAround(parent)];
}

/**
 * The git folder that all worktrees of a repository share. This runs after each edit, so it reads the files
 * instead of starting git: https://git-scm.com/docs/gitrepository-layout
 */
export function sharedGitFolder(root: string): string | undefined {
  const dotGit = join(root, '.git');
  const own = readPointer(dotGit) ?? dotGit;
  const shared = readPointer(join(own, 'commondir')) ?? own;
  return existsSync(shared) ? realpathSync.native(shared) : undefined;
}

function readPointer(file: string): string | undefined {
  if (!existsSync(file) || !statSync(file).isFile()) return;
  const target = readFileSync(file, 'utf8').replace(/^gitdir: /, '');
  return resolve(realpathSync.native(dirname(file)), target.trimEnd());
}
