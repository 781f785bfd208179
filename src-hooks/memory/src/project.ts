import { basename, dirname, join } from 'node:path';
import type { HookContext } from 'hookwright';
import { pathInside } from 'lib/text/files.ts';
import { real, slug } from './names.ts';

export interface Project {
  dir: string;
  name: string;
  /** `<name>-<digest of its address>`. The address itself never enters the vault. */
  id: string;
  firstBranch?: string;
}

/** Asks git once a session. */
export async function currentProject({ projectDir, state }: HookContext): Promise<Project> {
  const known = state.get<Project>('project');
  if (known?.dir === projectDir) return known;
  // Imported late, so that other calls do not load Node's crypto and child_process.
  const { identify } = await import('./identity.ts');
  const project = await identify(projectDir);
  return state.update('project', () => project);
}

/** A note that names no project belongs to all of them. */
export function isVisibleIn(project: Project, { projects }: { projects?: string[] }): boolean {
  // An id never counts as a name, or a repository could be named after another project's id.
  const matches = (key: string) => (/-[0-9a-f]{12}\W*$/.test(key) ? key === project.id : slug(key) === project.name);
  return !projects || projects.some(matches);
}

/** The file's path within the project, also when one of the two was reached through a link. */
export function projectPath(projectDir: string, file: string): string | undefined {
  return pathInside(projectDir, file) ?? pathInside(real(projectDir), join(real(dirname(file)), basename(file)));
}
