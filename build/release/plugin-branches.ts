// The branches that hold the built plugins, as this clone knows them.
import type { Problem } from '../model/diagnostic.ts';
import type { Plugin } from '../model/plugin.ts';
import type { Built } from '../plan/plugin.ts';
import type { PlannedFile } from '../plan/types.ts';
import type { Build } from '../project/build.ts';
import { BRANCH_SUBFOLDER, branchOf, isSameRepository } from '../source/branches.ts';
import type { Commit } from './git/commit.ts';
import type { Repository } from './git/repository.ts';
import { filesOf, type Released, releasedAt, shippedCopies, unbumped } from './released.ts';

export interface PluginBranch {
  name: string;
  built: Built;
  local?: Commit;
  /** The remote's branch as it was last fetched or pushed. This is what users have. */
  published?: Commit;
}

/** What a branch holds for this built plugin. */
export function branchFiles(built: Built): PlannedFile[] {
  const files = filesOf(built);
  if (!built.host.packaging?.approvesGitFolder) return files;
  return [...files, ...files.map((file) => ({ ...file, path: `${BRANCH_SUBFOLDER}/${file.path}` }))];
}

/** The one plugin, or none, in a commit of its branch. */
export const releasedOn = (commit: Commit, built: Built): Promise<Released[]> =>
  releasedAt(commit, built.host.packaging?.approvesGitFolder ? BRANCH_SUBFOLDER : '.', built);

/** The remote that users install from: the one with the registry's URL, or else `origin`. */
export async function publishingRemote({ git }: Repository, { project }: Build): Promise<string> {
  const listed = await git('config', '--get-regexp', '^remote\\..*\\.url$').catch(() => '');
  const remotes = Array.from(listed.matchAll(/^remote\.(.+?)\.url (.*)/gm), ([, name = '', url = '']) => ({
    name,
    url,
  }));
  return remotes.find(({ url }) => isSameRepository(url, project.branches?.url ?? ''))?.name ?? 'origin';
}

export function branchesOf(
  { find }: Repository,
  remote: string,
  build: Build,
  plugin: Plugin,
): Promise<PluginBranch[]> {
  const branches = shippedCopies(build, plugin).map(async (built) => {
    const name = branchOf(built.host.name, plugin.meta.name);
    const [local, published] = await Promise.all([find(`refs/heads/${name}`), find(`refs/remotes/${remote}/${name}`)]);
    return { name, built, local, published };
  });
  return Promise.all(branches);
}

/** One problem, or none, for a plugin that differs from its published branches and has their version. */
export async function findUnbumpedOnBranches(branches: PluginBranch[], build: Build): Promise<Problem[]> {
  const copies = branches.map(({ published, built }) => (published ? releasedOn(published, built) : []));
  return unbumped((await Promise.all(copies)).flat(), 'its branches were pushed', build.project);
}

/** On each branch, the newest plugin that has another version than the one being built. */
export async function previousRelease({ git, commit }: Repository, branches: PluginBranch[]): Promise<Released[]> {
  const copies = branches.map(async ({ built, local, published }) => {
    const tip = published ?? local;
    const ids = tip ? (await git('rev-list', '--first-parent', tip.id)).trim().split('\n') : [];
    for (const id of ids) {
      const [released] = await releasedOn(await commit(id), built);
      if (released && released.hookList.version !== built.source.meta.version) return [released];
    }
    return [];
  });
  return (await Promise.all(copies)).flat();
}
