import { type Dirent, readdirSync, statSync } from 'node:fs';
import { JOURNAL } from '../vault.ts';

/**
 * Each note's path in the vault, with a stamp that any edit changes.
 * The journal is never searched, so it cannot reach another project. Links are not followed: a synced vault
 * could hold one to any file on this machine.
 */
export function scanVault(vault: string): Map<string, number> {
  const stamps = new Map<string, number>();
  const folders = [''];
  for (const folder of folders) {
    for (const entry of list(`${vault}/${folder}`)) {
      const { name } = entry;
      if (name[0] === '.') continue;
      if (entry.isDirectory()) {
        if (name !== JOURNAL && name !== 'node_modules') folders.push(`${folder}${name}/`);
      } else if (/\.md$/i.test(name) && entry.isFile()) {
        const stats = statSync(`${vault}/${folder}${name}`, { throwIfNoEntry: false });
        // ctime also catches an edit whose tool put the old mtime back.
        if (stats) stamps.set(folder + name, Math.floor(stats.mtimeMs + stats.ctimeMs + stats.size));
      }
    }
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
