import fs from 'node:fs';
import path from 'node:path';
import { type Diagnostic, HookwrightError, type Problem } from '../model/diagnostic.ts';
import { rootOf } from '../output/disk.ts';
import { lockPath, readLock, rootsIn } from '../output/lock.ts';
import type { BundledPackage } from '../plan/bundle/packages.ts';
import type { PlannedFile } from '../plan/types.ts';
import { type Build, buildInMemory, sortedUnique } from '../project/build.ts';
import { findProblems, findStillTracked } from '../project/problems.ts';
import { locateProject, SOURCE_DIR } from '../source/registry/locate.ts';
import { cleanPath, relativePath } from '../util/paths.ts';
import { type Commit, holds, type TreeEntry } from './git/commit.ts';
import { commitTree } from './scratch/commit-tree.ts';
import { findUnlocked } from './scratch/locked-packages.ts';
import { registryFields, writeNeeded } from './scratch/needed-files.ts';
import { lendPackages } from './scratch/packages.ts';
import { type ScratchTree, upFrom, withScratchTree } from './scratch/scratch-tree.ts';

const { join } = path.posix;

export interface CheckedCommit {
  /** The project's folder in the commit. */
  folder: string;
  /** Its absolute paths no longer exist. */
  build: Build;
  problems: Problem[];
  diagnostics: Diagnostic[];
}

/**
 * Checks the project that `folder` is in, as a clone of the commit would. Undefined if the commit has none there.
 * With `anyPackages`, the installed packages need not be the versions that the commit locks.
 */
export function checkCommit(
  top: string,
  commit: Commit,
  folder: string,
  { anyPackages = false, skipLint = false } = {},
): Promise<CheckedCommit | undefined> {
  return withScratchTree(commit, async (tree) => {
    const found = await findProject(tree, folder);
    if (!found) return undefined;
    const inCommit = (absolute: string) => relativePath(tree.dir, absolute) || '.';
    const [project, registry] = [inCommit(found.dir), inCommit(found.registryFile)];
    const out = join(project, cleanPath(String(registryFields(tree, registry).out ?? 'dist')));
    const packages = lendPackages(top, tree);
    const [sources] = await Promise.all([writeNeeded(tree, registry, out, packages), tree.addPath(out)]);
    const bundled: BundledPackage[] = [];
    const attempt = () => {
      const tracked = new Map<string, boolean>();
      for (const entry of [...sources, ...tree.written.values()])
        tracked.set(inProject(project, entry), entry.kind === 'executable');
      return buildInMemory(found.dir, {
        tracked,
        tree: commitTree(tree, top),
        bundled,
        nodePaths: packages.nodePaths,
        skipLint,
      });
    };

    // Git lists the output while the build runs. A failure shows when the list is used.
    commit.below(out).catch(() => {});
    const build = await attempt().catch(async (cause) => {
      if (!(cause instanceof HookwrightError && cause.diagnostics.some(mayLackFiles))) throw cause;
      await tree.add(await commit.below('.', (each) => each === out));
      await Promise.all([...tree.folders].map(packages.link));
      return attempt();
    });
    const roots = build.project.plugins.map(({ root }) => inCommit(root));
    const [unlocked, right] = await Promise.all([
      anyPackages ? [] : findUnlocked(commit, roots, bundled),
      writeOutput(tree, project, build),
    ]);
    if (unlocked.length) throw new HookwrightError(sortedUnique(unlocked));
    const { problems, diagnostics } = findProblems(build, { right, onlyCommitted: true });
    const committed = build.project.branches ? await commit.below(out) : [];
    problems.push(
      ...findStillTracked(
        build.plan,
        committed.map((entry) => inProject(project, entry)),
      ),
    );
    return { folder: project, build, problems, diagnostics };
  });
}

/** An entry's path as seen from the project's folder. */
function inProject(folder: string, entry: TreeEntry): string {
  if (folder === '.') return entry.path;
  return entry.path.startsWith(`${folder}/`)
    ? entry.path.slice(folder.length + 1)
    : path.posix.relative(folder, entry.path);
}

const mayLackFiles = ({ code, message }: Diagnostic) => code === 'missing-file' || /^Could not resolve/.test(message);

async function findProject(tree: ScratchTree, folder: string): Promise<ReturnType<typeof locateProject> | undefined> {
  const places = upFrom(folder).flatMap((each) => [each, join(each, SOURCE_DIR)]);
  const candidates = places.flatMap((each) => [each, join(each, 'registry.yaml'), join(each, 'registry.yml')]);
  const added = await tree.add(await Promise.all(candidates.map(tree.commit.at)));
  if (added.some(([entry]) => entry.kind === 'link')) await tree.add(await tree.commit.below('.'));
  const start = upFrom(folder).find((each) => fs.existsSync(path.join(tree.dir, each))) ?? '.';
  try {
    return locateProject(path.join(tree.dir, start));
  } catch (cause) {
    if (cause instanceof HookwrightError && cause.diagnostics[0]?.code === 'no-registry') return undefined;
    throw cause;
  }
}

/** Writes only the output that needs a closer look, and returns the planned paths that are right as committed. */
async function writeOutput(tree: ScratchTree, folder: string, { project, plan }: Build): Promise<Set<string>> {
  const { commit } = tree;
  const write = (files: string[]) => Promise.all(files.map((file) => tree.addPath(join(folder, file))));
  const [committed] = await Promise.all([
    commit.below(join(folder, plan.out)),
    write([lockPath(plan.out), ...plan.shared.map((file) => file.path)]),
  ]);
  const lock = readLock(project.dir, plan.out);
  const owned = [...lock.hashes.keys()];
  const isAmongSource = (file: string) => !file.startsWith(`${plan.out}/`);
  await write([...lock.settings, ...[...owned, ...plan.files.map((file) => file.path)].filter(isAmongSource)]);
  const planned = new Map<string, PlannedFile>();
  for (const file of plan.files) planned.set(file.path, file);
  const ours = new Set([...plan.roots, ...rootsIn(plan.out, lock)]);
  const right = new Set<string>();
  const doubtful: TreeEntry[] = [];
  for (const entry of committed) {
    const file = inProject(folder, entry);
    const wanted = planned.get(file);
    if (wanted && holds(entry, wanted) && !tree.written.has(entry.path)) right.add(file);
    else if (wanted || ours.has(rootOf(plan.out, file) ?? file)) doubtful.push(entry);
  }
  await tree.add(doubtful);
  return right;
}
