import path from 'node:path';

/** `to` as seen from `from`, with forward slashes on every system. */
export const relativePath = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/');

export function isInside(dir: string, file: string): boolean {
  const relative = path.relative(dir, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** A path as a person wrote it, in the one form that the build compares. */
export const cleanPath = (written: string): string =>
  path.posix.normalize(written.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');

/** By code unit, so that no locale changes the order. */
export const byPath = (a: { path: string }, b: { path: string }): number =>
  a.path < b.path ? -1 : Number(a.path > b.path);
