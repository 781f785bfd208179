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
  return !projects || projects.some((name) => name === project.id || slug(name) === project.name);
}

/** The file's path within the project, also when one of the two was reached through a link. */
export function projectPath(projectDir: string, file: string): string | undefined {
  return pathInside(projectDir, file) ?? pathInside(real(projectDir), join(real(dirname(file)), basename(file)));
}
