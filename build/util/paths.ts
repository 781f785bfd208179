import path from 'node:path';

/** The name of a JavaScript or TypeScript module. */
export const JS_OR_TS = /\.[cm]?[jt]sx?$/;

/** `to` as seen from `from`, with forward slashes on every system. */
export function relativePath(from: string, to: string): string {
  const relative = isPlainlyBelow(from, to) ? to.slice(from.length + 1) : path.relative(from, to);
  return relative.replaceAll(path.sep, '/');
}

export function isInside(dir: string, file: string): boolean {
  if (isPlainlyBelow(dir, file)) return true;
  const relative = path.relative(dir, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** As `path.resolve`, for a `dir` that is absolute and clean. */
export function resolveIn(dir: string, file: string): string {
  const joined = `${dir}/${file}`;
  return dir.length > 1 && isPlainlyBelow(dir, joined) ? joined : path.resolve(dir, file);
}

// path.relative normalises both paths, which adds up over thousands of files.
const isPlainlyBelow = (dir: string, file: string) =>
  file[dir.length] === path.sep && file.startsWith(dir) && !/[\\/]\.{0,2}([\\/]|$)/.test(file.slice(dir.length));

/** A path as a person wrote it, in the one form that the build compares. */
export const cleanPath = (written: string): string =>
  path.posix.normalize(written.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');

/** By code unit, so that no locale changes the order. */
export const byPath = (a: { path: string }, b: { path: string }): number =>
  a.path < b.path ? -1 : Number(a.path > b.path);

export const isPattern = (written: string): boolean => /[*?[{(!]/.test(written);

/** `!(a|b)` is a pattern like any other. */
export const isException = (glob: string): boolean => /^!(?!\()/.test(glob);
