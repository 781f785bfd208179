import type { Problem } from '../model/diagnostic.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../model/diagnostic.ts';
import type { Plugin } from '../model/plugin.ts';
import { type Archive, CHECKSUMS, npmTarballOf, RELEASE_DIR, writeRelease, zipOf } from '../output/archive.ts';
import type { Built } from '../plan/plugin.ts';
import { type Build, buildInMemory } from '../project/build.ts';
import { findProblems } from '../project/problems.ts';
import { choosePlugins } from '../source/load.ts';
import { gitRoot } from '../util/git-root.ts';
import { type Repository, withRepository } from './git/repository.ts';
import { releaseTags, type SinceRelease, sinceBranchRelease, sinceRelease } from './last-release.ts';
import { type PackedBranches, packBranches } from './pack-branches.ts';
import { branchesOf, type PluginBranch, publishingRemote } from './plugin-branches.ts';
import { filesOf, shippedCopies } from './released.ts';

export interface PackedPlugin extends Omit<SinceRelease, 'problems'> {
  name: string;
  version: string;
  /** Its archives, relative to the project. */
  files: string[];
  /** What users of a host must do after this update. */
  notes: string[];
}

export interface PackOptions {
  /** A folder in the project. The default is the current one. */
  dir?: string;
  /** Default: all. */
  plugins?: string[];
  /** Commit the plugins to their branches, and write no archive. */
  branches?: boolean;
}

export interface PackResult extends Partial<Omit<PackedBranches, 'diagnostics'>> {
  plugins: PackedPlugin[];
  /** Absent with `branches`. */
  checksums?: string;
  /** Warnings. */
  diagnostics: Diagnostic[];
}

interface History {
  plugin: Plugin;
  release: SinceRelease;
  branches: PluginBranch[];
}

/**
 * Writes the archives or the branches. Stale output, or a change at a version that is already released, throws and
 * writes nothing.
 */
export async function pack({ dir = '.', plugins, branches = false }: PackOptions = {}): Promise<PackResult> {
  const build = await buildInMemory(dir);
  const { project } = build;
  if (branches && !project.branches) {
    const fix = 'Add `branches: true` to the root registry, and run `hookwright generate`.';
    throw new HookwrightError([error('usage', 'This project commits its output, so it has no branches.', fix)]);
  }
  const chosen = choosePlugins(project, plugins);
  const { problems, diagnostics } = findProblems(build, { onlyCommitted: true });
  const refuseIfWrong = (history: History[]) => {
    const all = [...problems, ...history.flatMap(({ release }) => release.problems)];
    if (all.length) throw new HookwrightError(all.map(refusal));
  };

  if (!branches && !gitRoot(project.dir)) {
    refuseIfWrong([]);
    const history = chosen.map(async (plugin) => ({
      plugin,
      release: await sinceRelease([], '.', build, plugin),
      branches: [],
    }));
    return { ...packArchives(build, await Promise.all(history)), diagnostics };
  }
  return withRepository(project.dir, async (repository) => {
    // This fails with a clear message where there is no repository.
    await repository.find('HEAD');
    const remote = project.branches && (await publishingRemote(repository, build));
    const history = await historyOf(repository, remote, build, chosen);
    diagnostics.push(...(await findShallowClone(repository)));
    refuseIfWrong(history);
    if (!branches || !remote) return { ...packArchives(build, history), diagnostics };
    const packed = await packBranches(
      repository,
      remote,
      history.flatMap((each) => each.branches),
    );
    return {
      ...packed,
      plugins: history.map((each) => summaryOf(build, each, [])),
      diagnostics: [...diagnostics, ...packed.diagnostics],
    };
  });
}

function packArchives(build: Build, history: History[]): Pick<PackResult, 'plugins' | 'checksums'> {
  const archives = new Map<string, Archive>();
  const plugins = history.map((each) => {
    const own = shippedCopies(build, each.plugin).flatMap(archivesOf);
    for (const [file, archive] of own) archives.set(file, archive);
    return summaryOf(
      build,
      each,
      own.map(([file]) => `${RELEASE_DIR}/${file}`),
    );
  });
  writeRelease(build.project.dir, archives);
  return { plugins, checksums: `${RELEASE_DIR}/${CHECKSUMS}` };
}

function archivesOf(built: Built): [name: string, Archive][] {
  const { name, version } = built.source.meta;
  const { npm, aliases } = built.host.packaging ?? {};
  const files = filesOf(built);
  const [stem, zip] = [`${name}-${built.host.name}-${version}`, zipOf(files)];
  const archives = [`${stem}.zip`, ...(aliases?.(name) ?? [])].map((file): [string, Archive] => [file, zip]);
  return npm ? [...archives, [`${stem}.tgz`, npmTarballOf(files)]] : archives;
}

function summaryOf(build: Build, { plugin, release }: History, files: string[]): PackedPlugin {
  const { since, isUpdate, hooks } = release;
  const notes = isUpdate ? shippedCopies(build, plugin).flatMap(({ host }) => host.packaging?.afterUpdate ?? []) : [];
  return { name: plugin.meta.name, version: plugin.meta.version, since, isUpdate, hooks, files, notes };
}

/** `remote` is undefined for a project that commits its output. */
async function historyOf(
  repository: Repository,
  remote: string | undefined,
  build: Build,
  plugins: Plugin[],
): Promise<History[]> {
  const tags = await releaseTags(repository);
  const history = plugins.map(async (plugin) => {
    const byTags = await sinceRelease(tags, repository.folder, build, plugin);
    if (!remote) return { plugin, release: byTags, branches: [] };
    const branches = await branchesOf(repository, remote, build, plugin);
    return { plugin, release: await sinceBranchRelease(repository, branches, byTags, build), branches };
  });
  return Promise.all(history);
}

async function findShallowClone({ git }: Repository): Promise<Diagnostic[]> {
  if (!(await git('rev-parse', '--is-shallow-repository')).startsWith('true')) return [];
  const message = 'This clone is shallow, so it may lack the releases to compare with.';
  return [warning('shallow-clone', message, 'Run `git fetch --unshallow --tags`.')];
}

function refusal({ path: file, state, detail, fix }: Problem): Diagnostic {
  const parts = [`This file ${detail}.`, `Run \`${fix}\`.`, { file }] as const;
  return state === 'version' ? error('same-version', ...parts) : error('stale-output', ...parts);
}
