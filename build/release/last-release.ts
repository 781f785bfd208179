import compare from 'semver/functions/compare-loose.js';
import type { Problem } from '../model/diagnostic.ts';
import type { HookList } from '../model/hook-list.ts';
import type { Plugin } from '../model/plugin.ts';
import type { Build } from '../project/build.ts';
import type { Commit } from './git/commit.ts';
import type { Repository } from './git/repository.ts';
import { findUnbumpedOnBranches, type PluginBranch, previousRelease } from './plugin-branches.ts';
import { hookListOf, type Released, releasedIn, shippedCopies, unbumped } from './released.ts';

const RELEASE_TAG = /^(?:v?|([a-z0-9-]+?)(?:--v|-v|@v?|\/v))\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

export interface Tag {
  name: string;
  /** Absent for a tag of the whole project. */
  plugin?: string;
  commit: Commit;
  isHead: boolean;
}

export interface SinceRelease {
  /** The tag of the release before this one, or its version if it is on a branch. Absent for a first release. */
  since?: string;
  /** Whether any byte differs from that release. */
  isUpdate: boolean;
  /** Hook ids. */
  hooks: Record<'added' | 'changed' | 'removed', string[]>;
  problems: Problem[];
}

/** Oldest first. */
export async function releaseTags({ git, find }: Repository): Promise<Tag[]> {
  const head = await find('HEAD');
  const names = await git('for-each-ref', '--sort=creatordate', '--format=%(refname:strip=2)', 'refs/tags');
  const tags = names.split('\n').map(async (name) => {
    const match = RELEASE_TAG.exec(name);
    const commit = match && (await find(`refs/tags/${name}`));
    return commit ? [{ name, plugin: match[1], commit, isHead: commit.id === head?.id }] : [];
  });
  return (await Promise.all(tags)).flat();
}

/** A tag's name only marks a release. The version that counts is the one in its output, as hosts see that one. */
export async function sinceRelease(tags: Tag[], folder: string, build: Build, plugin: Plugin): Promise<SinceRelease> {
  const { name, version } = plugin.meta;
  const found = tags
    .filter((tag) => (tag.plugin ?? name) === name)
    .map(async (tag) => {
      const copies = await releasedIn(tag.commit, folder, build, plugin);
      return copies[0] ? [{ tag, copies, version: copies[0].hookList.version }] : [];
    });
  const releases = (await Promise.all(found)).flat();
  const same = releases.filter((release) => release.version === version);
  const problems = await Promise.all(same.map(({ tag, copies }) => unbumped(copies, tag.name, build.project)));
  // In CI the release is packed from its own tag.
  const last = releases
    .filter((release) => compare(release.version, version) <= 0 && !(release.tag.isHead && same.includes(release)))
    .sort((a, b) => compare(a.version, b.version))
    .at(-1);
  return {
    since: last?.tag.name,
    isUpdate: last !== undefined && last.version !== version,
    hooks: hookChanges(last?.copies ?? [], build, plugin),
    problems: problems.flat().slice(-1),
  };
}

/** The branches are the record of releases. `byTags` covers those from before the project had branches. */
export async function sinceBranchRelease(
  repository: Repository,
  branches: PluginBranch[],
  byTags: SinceRelease,
  build: Build,
): Promise<SinceRelease> {
  const problems = byTags.problems.length ? byTags.problems : await findUnbumpedOnBranches(branches, build);
  const previous = await previousRelease(repository, branches);
  if (!previous[0]) return { ...byTags, problems };
  const { hookList, built } = previous[0];
  return { since: hookList.version, isUpdate: true, hooks: hookChanges(previous, build, built.source), problems };
}

function hookChanges(released: Released[], build: Build, plugin: Plugin): SinceRelease['hooks'] {
  const hashes = (lists: HookList[]) => new Map(lists.flatMap(({ hooks }) => hooks.map(({ id, hash }) => [id, hash])));
  const lists = shippedCopies(build, plugin).map(hookListOf);
  const [before, now] = [hashes(released.map(({ hookList }) => hookList)), hashes(lists)];
  return {
    added: [...now.keys()].filter((id) => !before.has(id)),
    changed: [...now.keys()].filter((id) => before.has(id) && before.get(id) !== now.get(id)),
    removed: [...before.keys()].filter((id) => !now.has(id)),
  };
}
