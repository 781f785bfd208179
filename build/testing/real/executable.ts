import { realpathSync, statSync } from 'node:fs';
import { delimiter, resolve, sep } from 'node:path';

export function findExecutable(name: string, searchPath = process.env.PATH ?? ''): string | undefined {
  return searchPath
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, name))
    .find((path) => {
      try {
        const stats = statSync(path);
        return stats.isFile() && stats.mode & 0o111;
      } catch {
        return false;
      }
    });
}

/** How to start a host, and what it must be able to read. */
export function launchOf(executable: string): { command: string[]; files: string } {
  const real = realpathSync(executable);
  const parts = real.split(sep);
  // The outermost node_modules holds a package's dependencies, hoisted or not.
  const modules = parts.indexOf('node_modules');
  return {
    // Naming Node lets a session take it off the PATH.
    command: /\.[cm]?js$/.test(real) ? [process.execPath, real] : [real],
    files: modules < 0 ? real : parts.slice(0, modules + 1).join(sep),
  };
}
