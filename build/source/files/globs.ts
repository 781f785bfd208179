import { memoize } from '../../util/memoize.ts';
import { cleanPath, isException, isPattern } from '../../util/paths.ts';
import { fastGlob, picomatch } from '../libraries.ts';

export type Matcher = (file: string) => boolean;

/** A glob of the registry in the form that is matched. It starts at the plugin's root, with or without a slash. */
export const cleanGlob = (written: string): string =>
  isException(written) ? `!${cleanGlob(written.slice(1))}` : cleanPath(written).replace(/^\//, '');

/** The globs that stand after a `!`. Left to the library, each would match every other file. */
export const exceptionsIn = (globs: string[]): string[] => globs.filter(isException).map((glob) => glob.slice(1));

/** A glob that names a folder covers all that is in it. A name with brackets in it also matches as it is written. */
export function matcherFor(globs: string[]): Matcher {
  if (!globs.length) return () => false;
  if (globs.includes('.')) return () => true;
  const names = new Set(globs);
  const patterns = byFixedFolder(globs.filter(isPattern));
  const matcherAt = memoize((folder: string) =>
    picomatch((patterns.get(folder) ?? []).flatMap((glob) => [glob, `${glob}/**`])),
  );
  return (file) =>
    withFoldersAbove(file).some((each) => names.has(each) || (patterns.has(each) && matcherAt(each)(file)));
}

/** Tells whether one of the globs could match something inside a folder, so that no other folder need be opened. */
export function leadsInto(globs: string[]): Matcher {
  const groups = byFixedFolder(globs.flatMap(withoutBraces));
  const onTheWay = new Set([...groups.keys()].flatMap(withFoldersAbove));
  const routesFrom = memoize((fixed: string) =>
    (groups.get(fixed) ?? []).map((glob) =>
      glob.split('/').map((name): Step => ({ isAnyDepth: name.includes('**'), matches: matcherFor([name]) })),
    ),
  );
  return (folder) =>
    onTheWay.has(folder) ||
    withFoldersAbove(folder).some(
      (each) => groups.has(each) && routesFrom(each).some((steps) => passesThrough(steps, folder)),
    );
}

/** One name of a glob. */
interface Step {
  isAnyDepth: boolean;
  matches: Matcher;
}

function passesThrough(steps: Step[], folder: string): boolean {
  const names = folder.split('/');
  for (const [depth, name] of names.entries()) {
    const step = steps[depth];
    if (step?.isAnyDepth) return true;
    if (!step?.matches(name)) return false;
  }
  return steps.length > names.length;
}

/** The folder that all of a glob's matches are in, as `a/b` is for `a/b/*.js`. Empty for the plugin's root. */
export const fixedFolderOf = (glob: string): string => /^([\w.@ -]+\/)*/.exec(glob)?.[0].slice(0, -1) ?? '';

/** A path is then tried only on the globs of the folders above it, however long the list is. */
function byFixedFolder(globs: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const glob of globs) {
    const folder = fixedFolderOf(glob);
    if (!groups.has(folder)) groups.set(folder, []);
    groups.get(folder)?.push(glob);
  }
  return groups;
}

/** A path, each folder above it, and last the root, which is the empty path. */
function withFoldersAbove(file: string): string[] {
  const paths: string[] = [];
  for (let end = file.length; end > 0; end = file.lastIndexOf('/', end - 1)) paths.push(file.slice(0, end));
  paths.push('');
  return paths;
}

/** Each alternative of `{a,b}` as a glob of its own. */
const withoutBraces = (glob: string): string[] =>
  glob.includes('{')
    ? fastGlob()
        .generateTasks(glob)
        .flatMap(({ positive }) => positive)
    : [glob];
