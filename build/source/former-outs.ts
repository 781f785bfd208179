import fs from 'node:fs';
import path from 'node:path';
import { relativePath } from '../util/paths.ts';

export const DEFAULT_OUT = 'dist';
export const LOCK_FILE = 'hookwright.lock';
/** Under `branches`, it lists the built plugins, which exist on this machine only. */
export const LOCAL_LOCK_FILE = 'hookwright.local.lock';

/** The folders that `out` named before. Hosts would go on running the old output that is there. */
export function formerOuts(projectDir: string, out: string, tracked: Iterable<string>): string[] {
  const current = writtenFor(projectDir, out);
  const candidates = new Set([DEFAULT_OUT, ...(current ? [] : fs.readdirSync(projectDir))]);
  for (const file of tracked)
    if (file.endsWith(path.sep + LOCK_FILE)) candidates.add(relativePath(projectDir, path.dirname(file)));
  // A nested project's lock has paths of its own, which do not start with this folder.
  const left = [...candidates].filter((folder) => folder !== out && writtenFor(projectDir, folder) === folder);
  return current && current !== out ? [...new Set([...left, current])] : left;
}

/** The output folder that a lock's paths start with. It is not the lock's own if the folder was moved. */
export const outOfLock = (text: string): string | undefined =>
  /^(.+)\/\.gitattributes [0-9a-f]{32}\r?$/m.exec(text)?.[1];

function writtenFor(projectDir: string, folder: string): string | undefined {
  const lock = path.join(projectDir, folder, LOCK_FILE);
  return fs.existsSync(lock) ? outOfLock(fs.readFileSync(lock, 'utf8')) : undefined;
}
