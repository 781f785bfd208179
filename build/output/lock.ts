import path from 'node:path';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan } from '../plan/types.ts';
import { LOCK_FILE, outOfLock } from '../source/former-outs.ts';
import { fingerprintOf, plannedEntries } from './entries.ts';

const FORMAT = 1;

/** What the generator wrote. A path has several hashes while a build is under way, or after a merge. */
export interface Lock {
  text: string;
  hashes: Map<string, string[]>;
  /** Settings files of the registry's own choosing that hold our entries, so that a later build can take them out. */
  settings: string[];
  /** Our entries in the files that the user edits too. Like a path, a file can have several records. */
  entries: EntryRecord[];
}

/** The entries that one build left in one file. */
export interface EntryRecord {
  file: string;
  fingerprints: string[];
}

export const lockPath = (out: string): string => `${out}/${LOCK_FILE}`;

export function readLock(projectDir: string, out: string): Lock {
  const absolute = path.join(projectDir, lockPath(out));
  return parseLock(fs.existsSync(absolute) ? fs.readFileSync(absolute, 'utf8') : '', out);
}

export function parseLock(text: string, out: string): Lock {
  const file = lockPath(out);
  const format = Number(/^format (\d+)/m.exec(text)?.[1] ?? FORMAT);
  if (format > FORMAT) {
    throw new HookwrightError([
      error('newer-lock', `The lock file has format ${format}, from a newer hookwright.`, 'Update hookwright.', {
        file,
      }),
    ]);
  }
  const hashes = new Map<string, string[]>();
  const movedFrom = `${outOfLock(text) ?? out}/`;
  // Lines of any other shape, such as conflict markers, are passed over, so both sides of a merge count.
  for (const [, listed = '', hash = ''] of text.matchAll(/^([^\r\n]+) ([0-9a-f]{32})\r?$/gm)) {
    const owned = listed.startsWith(movedFrom) ? `${out}/${listed.slice(movedFrom.length)}` : listed;
    // A cloned repository supplies the lock, and a build removes what it lists, so only paths in the output count.
    if (owned.startsWith(`${out}/`) && !/(^|\/)(\.{0,2}|\.git)(\/|$)|\\/.test(owned))
      hashes.set(owned, [...(hashes.get(owned) ?? []), hash]);
  }
  const settings = new Set(Array.from(text.matchAll(/^settings (.+)/gm), ([, file = '']) => file));
  const entries = Array.from(text.matchAll(/^entries (.+) ([0-9a-f.,]+)\r?$/gm), ([, file = '', list = '']) => ({
    file,
    fingerprints: list.split(','),
  }));
  return { text, hashes, settings: [...settings], entries };
}

/** Whether the lock is from hookwright 0.1.0, which did not record its entries. */
export const predatesEntries = ({ hashes, entries }: Lock): boolean => hashes.size > 0 && !entries.length;

export const lockOf = ({ files, settings, shared }: Plan): string =>
  formatLock(
    files.map((file) => [file.path, hashOf(file.content)]),
    settings,
    shared.map((file) => ({ file: file.path, fingerprints: plannedEntries(file).map(fingerprintOf) })),
  );

export function formatLock(rows: [path: string, hash: string][], settings: string[], entries: EntryRecord[]): string {
  const records = entries.filter(({ fingerprints }) => fingerprints.length);
  const unsorted = [
    ...rows.map(([file, hash]) => `${file} ${hash}\n`),
    ...settings.map((file) => `settings ${file}\n`),
    ...records.map(({ file, fingerprints }) => `entries ${file} ${fingerprints.join(',')}\n`),
  ];
  const lines = [...new Set(unsorted)].sort();
  return `# The files that hookwright owns. After a merge conflict, run \`hookwright generate\`.\nformat ${FORMAT}\n${lines.join('')}`;
}
