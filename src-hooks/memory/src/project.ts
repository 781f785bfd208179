import { basename, dirname, join } from 'node:path';
import type { HookContext } from 'hookwright';
import { currentWorktree, repositoriesAround } from 'lib/project/worktree.ts';
import { pathInside, real } from 'lib/text/files.ts';
import type { VaultProject } from './identity.ts';
import { slug } from './names.ts';

/** Settled by the session's first call, so git is asked once and a later `cd` does not change the project. */
export async function currentProject(cwd: string, { projectDir, state }: HookContext): Promise<VaultProject> {
  const known = state.get<VaultProject & { dir: string }>('project');
  if (known?.dir === projectDir) return known;
  // Imported late, so that other calls do not load Node's crypto and child_process.
  const { identify } = await import('./identity.ts');
  // `projectDir` is the nearest repository's root, which may be far above the folder that the user works in.
  const worktree = currentWorktree(cwd, projectDir);
  const isInWorktree = repositoriesAround(real(cwd))[0] === real(worktree);
  const project = await identify(isInWorktree ? cwd : worktree);
  return state.update('project', () => ({ ...project, dir: projectDir }));
}

/** The ids under which this project's notes and journal may have been written. */
export function idsOf({ id, localId = id }: VaultProject): string[] {
  return [...new Set([id, localId])];
}

/** A note that names no project belongs to all of them. */
export function isVisibleIn(project: VaultProject, { projects }: { projects?: string[] }): boolean {
  // A Japanese or Chinese keyboard may type Latin letters at full width.
  const plain = (name: string) => slug(name.normalize('NFKC'));
  // An id never counts as a name, or a repository could be named after another project's id.
  const matches = (key: string) =>
    /-[0-9a-f]{12}\W*$/.test(key) ? idsOf(project).includes(key) : plain(key) === plain(project.name);
  return !projects || projects.some(matches);
}

/** The paths, within the project or the session's worktree, of those of the files that lie there. */
export function projectPaths(files: string[], { ownFolder }: VaultProject, cwd: string, projectDir: string): string[] {
  const roots = ownFolder ? [ownFolder] : [currentWorktree(cwd, projectDir), projectDir];
  return files.flatMap((file) => roots.map((root) => pathWithin(root, file)).find(Boolean) ?? []);
}

/** Also finds the path when the folder or the file was reached through a link. */
function pathWithin(root: string, file: string): string | undefined {
  return pathInside(root, file) ?? pathInside(real(root), join(real(dirname(file)), basename(file)));
}
