import { writePlan } from '../output/write.ts';
import { type Build, sortedUnique } from './build.ts';

/** Writes a build to disk, and says what changed. It is not in generate.ts, whose declarations are public. */
export function writeBuild({ project, plan, diagnostics }: Build, force: boolean) {
  const { written, removed, diagnostics: more } = writePlan(project.dir, plan, force);
  const plugins = project.plugins.map(({ meta: { name, version }, hosts }) => ({ name, version, hosts }));
  return { plugins, written, removed, diagnostics: sortedUnique([...diagnostics, ...more]) };
}
