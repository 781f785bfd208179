import { type Diagnostic, error, HookwrightError, warning } from '../model/diagnostic.ts';
import { sortedUnique } from '../project/build.ts';
import { shellWord } from '../project/problems.ts';
import type { Repository } from './git/repository.ts';
import { type NewCommit, writeCommits } from './git/write-commits.ts';
import { branchFiles, type PluginBranch, releasedOn } from './plugin-branches.ts';

export interface PackedBranch {
  name: string;
  /** Whether this run gave it a commit. */
  committed: boolean;
}

export interface PackedBranches {
  branches: PackedBranch[];
  /** The command that publishes them. Absent if the remote has them all. */
  push?: string;
  /** Warnings. */
  diagnostics: Diagnostic[];
}

/** Commits each built plugin that differs from its branch. A refusal throws, and leaves every branch as it was. */
export async function packBranches(
  repository: Repository,
  remote: string,
  branches: PluginBranch[],
): Promise<PackedBranches> {
  const refusals = await findObstacles(repository, branches);
  if (refusals.length) throw new HookwrightError(refusals);

  const commits: NewCommit[] = [];
  const unpublished: string[] = [];
  const sameVersion = new Set<string>();
  for (const branch of branches) {
    const { name, built, local, published } = branch;
    const { meta } = built.source;
    const parents = await parentsOf(repository, branch);
    const [tip] = parents[0] ? await releasedOn(await repository.commit(parents[0]), built) : [];
    const isChanged = !tip || (await tip.changedFiles()).length > 0;
    const needsCommit = isChanged || parents.length > 1;
    const message = `${meta.name} ${meta.version} for ${built.host.title}\n\nBuilt by hookwright. Make changes in the source, not here.\n`;
    if (needsCommit) commits.push({ branch: name, message, parents, files: branchFiles(built) });
    else if (parents[0] !== local?.id) commits.push({ branch: name, message, parents });
    if (needsCommit || parents[0] !== published?.id) unpublished.push(name);
    if (isChanged && tip?.hookList.version === meta.version) sameVersion.add(`${meta.name} ${meta.version}`);
  }
  if (commits.length) await writeCommits(repository, commits);

  const committed = new Set(commits.filter(({ files }) => files).map(({ branch }) => branch));
  return {
    branches: branches.map(({ name }) => ({ name, committed: committed.has(name) })),
    push: unpublished.length ? `git push --atomic ${[remote, ...unpublished].map(shellWord).join(' ')}` : undefined,
    diagnostics: [...sameVersion].map((release) =>
      warning(
        'same-version',
        `${release} was packed before with other files. Whoever has that one will not get these.`,
        'If it was published, run `hookwright version patch` and pack again.',
      ),
    ),
  };
}

/** The newer of the local and the published branch. Where each has commits of its own, both, so that neither is lost. */
async function parentsOf({ git }: Repository, { local, published }: PluginBranch): Promise<string[]> {
  const ids = [...new Set([published?.id, local?.id])].filter((id) => id !== undefined);
  if (ids.length < 2) return ids;
  const newest = await git('merge-base', '--independent', ...ids);
  return ids.filter((id) => newest.includes(id));
}

async function findObstacles({ git }: Repository, branches: PluginBranch[]): Promise<Diagnostic[]> {
  const [worktrees, heads] = await Promise.all([
    git('worktree', 'list', '--porcelain'),
    git('for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/hookwright'),
  ]);
  const refuse = (message: string, fix: string) => [error('branch-in-use', message, fix)];
  const rename = (name: string) => `Rename it: \`git branch -m ${shellWord(name)} NEW-NAME\`.`;
  const found = branches.map(async ({ name, built, local }) => {
    if (worktrees.split('\n').includes(`branch refs/heads/${name}`))
      return refuse(`The branch ${name} is checked out.`, 'Switch that checkout to another branch.');
    const clash = heads.split('\n').find((other) => name.startsWith(`${other}/`) || other.startsWith(`${name}/`));
    if (clash) return refuse(`Git cannot have the plugins' branches beside one named ${clash}.`, rename(clash));
    if (local && !(await releasedOn(local, built)).length)
      return refuse(`The branch ${name} exists, and does not hold a built plugin.`, rename(name));
    return [];
  });
  return sortedUnique((await Promise.all(found)).flat());
}
