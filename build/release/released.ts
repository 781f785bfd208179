import { posix as path } from 'node:path';
import type { Problem } from '../model/diagnostic.ts';
import { HOOK_LIST_PATH, type HookList } from '../model/hook-list.ts';
import { asObject } from '../model/json.ts';
import { type Plugin, type Project, pluginDir } from '../model/plugin.ts';
import { lockPath } from '../output/lock.ts';
import type { Built } from '../plan/plugin.ts';
import type { PlannedFile } from '../plan/types.ts';
import type { Build } from '../project/build.ts';
import { parseYaml } from '../source/registry/yaml.ts';
import { cleanPath, relativePath } from '../util/paths.ts';
import { type Commit, holds } from './git/commit.ts';

const NAMED_FILES = 3;

/** A host's plugin as an earlier commit held it, which is what its users have. */
export interface Released {
  built: Built;
  hookList: HookList;
  /** The files that differ from the plan, relative to the plugin. */
  changedFiles(): Promise<string[]>;
}

export const shippedCopies = ({ plan }: Build, plugin: Plugin): Built[] =>
  plan.built.filter(({ source, copy }) => source === plugin && copy === 'plugin');

/** A built plugin's files, by their paths in it. */
export const filesOf = ({ dir, files }: Built): PlannedFile[] =>
  files.map((file) => ({ ...file, path: file.path.slice(dir.length + 1) }));

export const hookListOf = ({ dir, files }: Built): HookList =>
  JSON.parse(String(files.find((file) => file.path === `${dir}/${HOOK_LIST_PATH}`)?.content));

/** The plugin in the commit's output folder. Empty if it is not there. `folder` is the project's. */
export async function releasedIn(commit: Commit, folder: string, build: Build, plugin: Plugin): Promise<Released[]> {
  const out = await outIn(commit, folder, build.project);
  const copies = shippedCopies(build, plugin).map((built) =>
    releasedAt(commit, path.join(folder, pluginDir(out, built.host.name, plugin.meta.name)), built),
  );
  return (await Promise.all(copies)).flat();
}

/** The one plugin, or none, in this folder of a commit. */
export async function releasedAt(commit: Commit, dir: string, built: Built): Promise<Released[]> {
  const hookList = await hookListAt(commit, dir);
  if (!hookList) return [];
  const changedFiles = async () => {
    const start = dir === '.' ? 0 : dir.length + 1;
    return changedFrom(
      new Map((await commit.below(dir)).map((entry) => [entry.path.slice(start), entry])),
      built,
      holds,
    );
  };
  return [{ built, hookList, changedFiles }];
}

export async function hookListAt(commit: Commit, dir: string): Promise<HookList | undefined> {
  const list = attempt(JSON.parse, await commit.text(path.join(dir, HOOK_LIST_PATH))) as Partial<HookList>;
  return list.version && list.hooks ? (list as HookList) : undefined;
}

/** The plugin as a build of earlier source has it. */
export function releasedBy(earlier: Build, build: Build, plugin: Plugin): Released[] {
  const isSame = (before: PlannedFile, now: PlannedFile) =>
    before.executable === now.executable && before.content.equals(now.content);
  return shippedCopies(build, plugin).flatMap((built) => {
    const before = earlier.plan.built.find(
      ({ plugin, host, copy }) => plugin === built.plugin && host === built.host && copy === built.copy,
    );
    if (!before) return [];
    const files = new Map(filesOf(before).map((file) => [file.path, file]));
    return [{ built, hookList: hookListOf(before), changedFiles: async () => changedFrom(files, built, isSame) }];
  });
}

function changedFrom<T>(
  before: Map<string, T>,
  built: Built,
  isSame: (before: T, now: PlannedFile) => boolean,
): string[] {
  const now = new Map(filesOf(built).map((file) => [file.path, file]));
  const changed = [...now].filter(([name, file]) => !before.has(name) || !isSame(before.get(name) as T, file));
  return [...changed.map(([name]) => name), ...[...before.keys()].filter((name) => !now.has(name))];
}

/** One problem, or none, for the copies of one plugin. */
export async function unbumped(copies: Released[], since: string, project: Project): Promise<Problem[]> {
  const same = copies.filter(({ built, hookList }) => hookList.version === built.source.meta.version);
  const files = [...new Set((await Promise.all(same.map((copy) => copy.changedFiles()))).flat())];
  const plugin = same[0]?.built.source;
  if (!plugin || !files.length) return [];
  const { name, version } = plugin.meta;
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : '';
  const hasOwnLine = version !== project.meta.version;
  return [
    {
      path: relativePath(project.dir, plugin.registryFile),
      state: 'version',
      detail: `leaves ${name} at ${version}, so users would not get what changed since ${since}: ${files.slice(0, NAMED_FILES).join(', ')}${more}`,
      fix: `hookwright version patch${hasOwnLine ? ` --plugin ${name}` : ''}`,
    },
  ];
}

/** The output folder may have moved since. */
async function outIn(commit: Commit, folder: string, project: Project): Promise<string> {
  if (await commit.at(path.join(folder, lockPath(project.out)))) return project.out;
  return cleanPath(String((await registryIn(commit, folder, project)).out ?? 'dist'));
}

/** The root registry's keys in a commit, unchecked. */
export async function registryIn(
  commit: Commit,
  folder: string,
  { dir, registryFile }: Project,
): Promise<Record<string, unknown>> {
  const registry = await commit.text(path.join(folder, relativePath(dir, registryFile)));
  return attempt((text) => parseYaml(text, registryFile).value, registry);
}

/** A commit with a conflict left in it must not stop every later check. */
function attempt(read: (text: string) => unknown, text = '{}'): Record<string, unknown> {
  try {
    return asObject(read(text));
  } catch {
    return {};
  }
}
