import fs from 'node:fs';
import type { DataHome } from '../../model/protocol.ts';
import { ownDataDir } from '../../util/user-folders.ts';

export const dataDirOf = ({ host, plugin, variable }: DataHome): string =>
  (variable && process.env[variable]) || ownDataDir(host, plugin);

export function privateDir(dir: string): string {
  // A host may have made it already, readable by all.
  if (fs.mkdirSync(dir, { recursive: true, mode: 0o700 }) === undefined) fs.chmodSync(dir, 0o700);
  return dir;
}

/** The working folder. Where that is gone, the launcher or this moves to the root, and `stated` stands in for it. */
export function currentFolder(stated?: string): string {
  try {
    process.cwd();
  } catch {
    process.chdir('/');
  }
  return (process.cwd() === '/' && stated) || process.cwd();
}

export function enter(dir: string | undefined): void {
  try {
    if (dir) process.chdir(dir);
  } catch {
    // The model may have removed it.
  }
}

/** Any text as one file name. Ids as hosts make them stay as they are. */
export const fileNameFor = (id: string): string =>
  id.replace(/[^A-Za-z0-9-]/g, (char) => `_${char.charCodeAt(0).toString(16)}_`).slice(-200) || '_';
