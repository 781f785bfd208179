import { realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, resolve, sep } from 'node:path';
import isOlder from 'semver/functions/lt.js';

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
export function launchOf(executable: string, node = process.execPath): { command: string[]; files: string } {
  const real = realpathSync(executable);
  const parts = real.split(sep);
  // The outermost node_modules holds a package's dependencies, hoisted or not.
  const modules = parts.indexOf('node_modules');
  return {
    // Naming Node lets a session take it off the PATH.
    command: /\.[cm]?js$/.test(real) ? [node, real] : [real],
    files: modules < 0 ? real : parts.slice(0, modules + 1).join(sep),
  };
}

/** If our Node is too old for a host, the one beside its executable, where `verify --install` and nvm put it. */
export function newerNodeFor(executable: string, oldestNode?: string): string | undefined {
  if (!oldestNode || !isOlder(process.versions.node, oldestNode)) return undefined;
  const beside = findExecutable('node', dirname(executable));
  return beside && realpathSync(beside);
}
