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
  const patterns = globs.filter(isPattern).flatMap((glob) => [glob, `${glob}/**`]);
  const matchesPattern = patterns.length ? picomatch(patterns) : () => false;
  const names = new Set(globs);
  return (file) => {
    for (let end = file.length; end > 0; end = file.lastIndexOf('/', end - 1))
      if (names.has(file.slice(0, end))) return true;
    return matchesPattern(file);
  };
}

/** Tells whether one of the globs could match something inside a folder, so that no other folder need be opened. */
export function leadsInto(globs: string[]): Matcher {
  const routes = globs
    .flatMap(withoutBraces)
    .map((glob) => glob.split('/').map((name) => ({ isAnyDepth: name.includes('**'), matches: matcherFor([name]) })));
  return (folder) => {
    const names = folder.split('/');
    return routes.some((steps) => {
      for (const [depth, name] of names.entries()) {
        const step = steps[depth];
        if (step?.isAnyDepth) return true;
        if (!step?.matches(name)) return false;
      }
      return steps.length > names.length;
    });
  };
}

/** Each alternative of `{a,b}` as a glob of its own. */
const withoutBraces = (glob: string): string[] =>
  glob.includes('{')
    ? fastGlob()
        .generateTasks(glob)
        .flatMap(({ positive }) => positive)
    : [glob];
