import { type Diagnostic, error } from '../model/diagnostic.ts';
import { relativePath } from '../util/paths.ts';
import type { Built } from './plugin.ts';
import type { PlannedFile } from './types.ts';

/** Two outputs on one path, a file where a folder must be, and names that only Linux can tell apart. */
export function findClashes({ dir, files, source }: Built, projectDir: string): Diagnostic[] {
  const found: Diagnostic[] = [];
  const taken = new Map<string, { path: string; file: PlannedFile; isFile: boolean }>();
  // All paths start with `dir`, so only the rest is compared.
  for (const file of files) {
    for (let path = file.path; path.length > dir.length; path = path.slice(0, path.lastIndexOf('/'))) {
      const isFile = path === file.path;
      const folded = path.slice(dir.length).normalize().toLowerCase();
      const other = taken.get(folded);
      if (!other) {
        taken.set(folded, { path, file, isFile });
        continue;
      }
      if (other.path === path && !isFile && !other.isFile) break;
      const culprit = file.source ?? other.file.source;
      const at = culprit ? { file: relativePath(projectDir, culprit) } : source.at();
      const [mine, theirs] = [path, other.path].map((each) => each.slice(dir.length + 1));
      found.push(
        mine === theirs
          ? error('path-clash', `Two outputs would both be ${mine}.`, 'Rename this one, or add it to `exclude`.', at)
          : error(
              'case-clash',
              `${mine} and ${theirs} differ only by case, so on macOS and Windows one is lost.`,
              'Rename one.',
              at,
            ),
      );
      break;
    }
  }
  return found;
}
