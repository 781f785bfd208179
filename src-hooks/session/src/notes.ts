import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathInside, readStart } from 'lib/text/files.ts';
import { fit, oneLine } from 'lib/text/text.ts';

export interface NotesOptions {
  files: string[];
  folder: string;
  maxChars: number;
}

const PROSE = /\.(md|markdown|txt)$/i;

/** Those of `files` that the project has, or else the newest note in `folder`. Empty when there is none. */
export function loadNotes(projectDir: string, { files, folder, maxChars }: NotesOptions): string {
  const root = realpathSync(projectDir);
  const named = files.flatMap((file) => locate(root, resolve(root, file)) ?? []);
  const chosen = named.length > 0 ? named : newestIn(root, folder);
  const sections = chosen.flatMap(({ file, name }) => {
    const text = readStart(file, Math.ceil(maxChars) * 4).trim();
    return text ? `Notes from the project's file ${oneLine(name)}:\n${text}` : [];
  });
  return fit(sections, maxChars);
}

function newestIn(root: string, folder: string) {
  const path = resolve(root, folder);
  const real = folder && attempt(() => realpathSync(path));
  if (!real || pathInside(root, real) === undefined) return [];
  return (attempt(() => readdirSync(path)) ?? [])
    .filter((name) => PROSE.test(name) && !name.startsWith('.'))
    .flatMap((name) => locate(root, join(path, name)) ?? [])
    .sort((a, b) => b.modified - a.modified || (a.name < b.name ? 1 : -1))
    .slice(0, 1);
}

/** A repository chooses where its links point, so a link must end at prose inside it: not at `.env` or `.git/config`. */
function locate(root: string, path: string) {
  const file = attempt(() => realpathSync(path));
  const name = file && pathInside(root, file);
  if (!file || !name || (file !== path && !PROSE.test(name))) return;
  const stats = statSync(file);
  return stats.isFile() && stats.size > 0 ? { file, name, modified: stats.mtimeMs } : undefined;
}

/** Most projects have no such file or folder. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
