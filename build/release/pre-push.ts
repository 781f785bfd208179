import { posix as path } from 'node:path';
import type { Problem } from '../model/diagnostic.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../model/diagnostic.ts';
import type { Build } from '../project/build.ts';
import { parseBranch } from '../source/branches.ts';
import { checkCommit } from './check-commit.ts';
import type { Commit } from './git/commit.ts';
import { type Repository, withRepository } from './git/repository.ts';
import { branchesOf, publishingRemote } from './plugin-branches.ts';
import { hookListAt } from './released.ts';

export interface PushedCommit {
  commit: string;
  /** The remote's refs that would point at it. */
  refs: string[];
  /** The project's folder. */
  folder: string;
  problems: Problem[];
  /** Why the commit does not build, or why a plugin's branch must not be pushed. */
  errors: Diagnostic[];
  warnings: Diagnostic[];
}

/** One line of git's input. `before` is the commit that the remote's ref has now. */
interface RefUpdate {
  id: string;
  ref: string;
  before: string;
}

type CommitVerdict = Omit<PushedCommit, 'commit' | 'refs'>;

/** Checks the commit that each pushed ref would point at. `input` is what git gives a pre-push hook. */
export async function checkPush(dir: string, input: string): Promise<PushedCommit[]> {
  const updates = input.split(/\r?\n/).flatMap(parseLine);
  if (!updates.length) return [];
  return withRepository(dir, async (repository) => {
    const tips = new Map<string, { commit: Commit; refs: string[] }>();
    const results: PushedCommit[] = [];
    for (const update of updates) {
      const { id, ref } = update;
      // A tag can point at a blob or a tree.
      const commit = await repository.find(id);
      if (!commit) continue;
      const errors = await checkPluginBranch(repository, commit, update);
      if (errors) results.push({ commit: commit.id, refs: [ref], folder: '.', problems: [], errors, warnings: [] });
      else tips.set(commit.id, { commit, refs: [...(tips.get(commit.id)?.refs ?? []), ref] });
    }
    for (const { commit, refs } of tips.values())
      for (const each of await checkTip(repository, commit, updates))
        results.push({ commit: commit.id, refs, ...each });
    return results;
  });
}

/** The local name comes first, and may hold spaces. An id of zeros is a deletion. */
function parseLine(line: string): RefUpdate[] {
  const [, id, ref, before] = / ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/.exec(line) ?? [];
  if (id && ref && before) return /^0+$/.test(id) ? [] : [{ id, ref, before }];
  if (!line.trim()) return [];
  const fix = "Run this from git's pre-push hook, or use `hookwright check --rev REV`.";
  throw new HookwrightError([error('usage', `"${line}" is not a line of git's pre-push input.`, fix)]);
}

/** A plugin's branch has no source to check, but must not change at a version that users have. Undefined for other refs. */
async function checkPluginBranch(
  { find, git }: Repository,
  commit: Commit,
  { ref, before }: RefUpdate,
): Promise<Diagnostic[] | undefined> {
  const now = parseBranch(ref.replace('refs/heads/', '')) && (await hookListAt(commit, '.'));
  if (!now) return undefined;
  const earlier = await find(before);
  if (!earlier || (await hookListAt(earlier, '.'))?.version !== now.version) return [];
  if (!(await git('diff-tree', '--name-only', earlier.id, commit.id))) return [];
  const message = `It changes ${now.plugin} and leaves it at ${now.version}, so users would not get the change.`;
  return [error('same-version', message, 'Run `hookwright version patch`, then `hookwright pack --branches`.')];
}

/** A reminder and no refusal, since the branches may be packed later, or by CI. */
async function findUnpublished(repository: Repository, build: Build, updates: RefUpdate[]): Promise<Diagnostic[]> {
  if (!build.project.branches) return [];
  const remote = await publishingRemote(repository, build);
  const warnings = build.project.plugins.map(async (plugin) => {
    const { name, version } = plugin.meta;
    for (const branch of await branchesOf(repository, remote, build, plugin)) {
      const pushed = updates.find(({ ref }) => ref === `refs/heads/${branch.name}`);
      const tip = pushed ? await repository.find(pushed.id) : branch.published;
      if (tip && (await hookListAt(tip, '.'))?.version === version) continue;
      const fix = 'To release it, run `hookwright pack --branches`, and then the command that it prints.';
      return [warning('unpublished', `${name} ${version} is not on its branches, so users do not get it yet.`, fix)];
    }
    return [];
  });
  return (await Promise.all(warnings)).flat();
}

async function checkTip(repository: Repository, commit: Commit, updates: RefUpdate[]): Promise<CommitVerdict[]> {
  const check = async (folder: string): Promise<CommitVerdict[]> => {
    try {
      const checked = await checkCommit(repository.top, commit, folder, { skipLint: true });
      if (!checked) return [];
      const warnings = await findUnpublished(repository, checked.build, updates);
      return [{ folder: checked.folder, problems: checked.problems, errors: [], warnings }];
    } catch (cause) {
      if (!(cause instanceof HookwrightError)) throw cause;
      return [
        {
          folder,
          problems: [],
          errors: cause.diagnostics.filter(({ severity }) => severity === 'error'),
          warnings: [],
        },
      ];
    }
  };
  const results = await check(repository.folder);
  if (results.length) return results;
  // The project may have moved since the hook was installed, so the commit is searched for its lock.
  const files = (await repository.git('ls-tree', '-r', '-z', '--name-only', commit.id)).split('\0');
  for (const lock of files.filter((file) => file.endsWith('/hookwright.lock')))
    results.push(...(await check(path.dirname(lock))));
  return results;
}
