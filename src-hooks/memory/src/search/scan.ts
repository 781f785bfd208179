import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { JOURNAL } from '../vault.ts';

const NOTE = /\.md$/i;
const MAY_BE_GONE = { throwIfNoEntry: false };

/**
 * Each note's path in the vault, with a stamp that any edit changes.
 * The journal is never searched, so it cannot reach another project. Links are not followed: a synced vault
 * could hold one to any file on this machine.
 */
export function scanVault(vault: string): Map<string, number> {
  const stamps = new Map<string, number>();
  const folders = [''];
  for (const folder of folders) {
    const base = join(vault, folder, '/');
    list(base).forEach((entry) => {
      const { name } = entry;
      if (name[0] === '.') return;
      if (NOTE.test(name) && entry.isFile()) {
        const stats = statSync(base + name, MAY_BE_GONE);
        // ctime also catches an edit whose tool put the old mtime back.
        if (stats) stamps.set(folder + name, Math.floor(stats.mtimeMs + stats.ctimeMs + stats.size));
      } else if (entry.isDirectory() && name !== JOURNAL && name !== 'node_modules') folders.push(`${folder}${name}/`);
    });
  }
  return stamps;
}

function list(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A vault that does not exist yet, or one folder that is unreadable.
    return [];
  }
}
