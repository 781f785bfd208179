import path from 'node:path';
import { homeDir } from './builtins.ts';

/** The XDG rule: a relative value is ignored, which also keeps it from pointing into the project. */
export function xdgDir(variable: string, underHome: string, home = homeDir): string {
  const value = process.env[variable];
  return value && path.isAbsolute(value) ? value : path.join(home(), underHome);
}

/** Where a plugin keeps data when its host offers no folder. */
export const ownDataDir = (host: string, plugin: string, home = homeDir): string =>
  path.join(xdgDir('XDG_DATA_HOME', '.local/share', home), 'hookwright', 'data', host, plugin);

export const decisionsFile = (): string =>
  path.join(xdgDir('XDG_DATA_HOME', '.local/share'), 'hookwright', 'decisions.log');
