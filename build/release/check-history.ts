// `check --rev` and `check --since`.
import { posix as path } from 'node:path';
import { error, HookwrightError, type Problem } from '../model/diagnostic.ts';
import type { Build } from '../project/build.ts';
import { REGISTRY_FILE, SOURCE_DIR } from '../source/registry/locate.ts';
import { type CheckedCommit, checkCommit } from './check-commit.ts';
import type { Commit } from './git/commit.ts';
import { type Repository, withRepository } from './git/repository.ts';
import { branchesOf, findUnbumpedOnBranches, publishingRemote } from './plugin-branches.ts';
import { registryIn, releasedBy, releasedIn, unbumped } from './released.ts';

/** `check --rev`, with or without `--since`. */
export function checkRevision(dir: string, rev: string, since?: string): Promise<CheckedCommit> {
  return withRepository(dir, async (repository) => {
    const checked = await checkCommit(repository.top, await repository.commit(rev), repository.folder);
    if (!checked) {
      const message = `${rev} has no ${path.join(repository.folder, SOURCE_DIR, REGISTRY_FILE)}.`;
      throw new HookwrightError([error('no-registry', message, 'Commit the project, or name its folder with -C.')]);
    }
    if (since !== undefined)
      checked.problems.push(...(await findUnbumped(repository, since, checked.folder, checked.build)));
    return checked;
  });
}

/** `check --since`, for the working tree. */
export function checkSince(build: Build, since: string): Promise<Problem[]> {
  return withRepository(build.project.dir, (repository) => findUnbumped(repository, since, repository.folder, build));
}

/** The plugins whose bytes differ from those of `since`, at the same version. `folder` is the project's. */
async function findUnbumped(repository: Repository, since: string, folder: string, build: Build): Promise<Problem[]> {
  const { project } = build;
  const commit = await repository.commit(since);
  const hadBranches = (await registryIn(commit, folder, project)).branches === true;
  const earlier = hadBranches ? await rebuild(repository, commit, folder) : undefined;
  const remote = project.branches && (await publishingRemote(repository, build));
  const problems = project.plugins.map(async (plugin) => {
    const copies = earlier ? releasedBy(earlier, build, plugin) : await releasedIn(commit, folder, build, plugin);
    const found = await unbumped(copies, since, project);
    if (found.length || !remote) return found;
    // Both builds used the packages that are installed now, so only the branches show what an update of those changed.
    return findUnbumpedOnBranches(await branchesOf(repository, remote, build, plugin), build);
  });
  return (await Promise.all(problems)).flat();
}

/** A commit with `branches` holds no plugin to compare with. One that does not build cannot have been released. */
async function rebuild({ top }: Repository, commit: Commit, folder: string): Promise<Build | undefined> {
  try {
    return (await checkCommit(top, commit, folder, { anyPackages: true, skipLint: true }))?.build;
  } catch (cause) {
    if (cause instanceof HookwrightError) return undefined;
    throw cause;
  }
}
