import fs from 'node:fs';
import path from 'node:path';
import { hosts } from '../hosts/index.ts';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan } from '../plan/types.ts';
import { LOCAL_LOCK_FILE, LOCK_FILE, outOfLock } from '../source/former-outs.ts';
import { OPTIONS_FILE } from '../source/options-file.ts';
import { rootOf } from './disk.ts';
import { fingerprintOf, plannedEntries } from './entries.ts';

const FORMAT = 1;
const HASH_LENGTH = 32;
const HEADER = `# The files that hookwright owns. After a merge conflict, run \`hookwright generate\`.\nformat ${FORMAT}\n`;

/** What the generator wrote. A path has several hashes while a build is under way, or after a merge. */
export interface Lock {
  text: string;
  /** The text of each lock file that exists, by its path. `text` is all of them. */
  files: Map<string, string>;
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
export const localLockPath = (out: string): string => `${out}/${LOCAL_LOCK_FILE}`;

export function readLock(projectDir: string, out: string): Lock {
  const existing = [lockPath(out), localLockPath(out)].filter((file) => fs.existsSync(path.join(projectDir, file)));
  const files = new Map(existing.map((file) => [file, fs.readFileSync(path.join(projectDir, file), 'utf8')]));
  return { ...parseLock([...files.values()].join('\n'), out), files };
}

/**
 * The files that hold a lock's text, in the order to write them. Under `branches` the built plugins have a lock of their
 * own that git ignores as it does them, since a lock that came with a pull would not describe this machine's files.
 */
export function lockFiles(text: string, { out, uncommitted }: Plan): Map<string, string> {
  if (!uncommitted.length) return new Map([[lockPath(out), text]]);
  const folders = Object.keys(hosts).map((host) => `${out}/${host}/`);
  const isLocal = (line: string) => folders.some((folder) => line.startsWith(folder));
  const lines = text.split(/(?<=\n)/);
  return new Map([
    [localLockPath(out), HEADER + lines.filter(isLocal).join('')],
    [lockPath(out), lines.filter((line) => !isLocal(line)).join('')],
  ]);
}

/** The lock files that must be written or removed to get from one set to the other. */
export const changedLocks = (before: Map<string, string>, after: Map<string, string>): string[] =>
  [...new Set([...after.keys(), ...before.keys()])].filter((file) => before.get(file) !== after.get(file));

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
  const prefix = `${out}/`;
  const movedFrom = `${outOfLock(text) ?? out}/`;
  // Lines of any other shape, such as conflict markers, are passed over, so both sides of a merge count.
  for (const line of text.split(/\r\n?|\n/)) {
    const space = line.length - HASH_LENGTH - 1;
    const hash = line.slice(space + 1);
    if (space < 1 || line[space] !== ' ' || !/^[0-9a-f]+$/.test(hash)) continue;
    const listed = line.slice(0, space);
    const owned =
      movedFrom !== prefix && listed.startsWith(movedFrom) ? prefix + listed.slice(movedFrom.length) : listed;
    // A cloned repository supplies the lock, and a build removes what it lists, so only paths that a build can write count.
    const isWritable = owned.startsWith(prefix) || path.posix.basename(owned) === OPTIONS_FILE;
    if (isWritable && !/\/(\.{0,2}|\.git)\/|\\/.test(`/${owned}/`))
      hashes.set(owned, [...(hashes.get(owned) ?? []), hash]);
  }
  const settings = new Set(Array.from(text.matchAll(/^settings (.+)/gm), ([, file = '']) => file));
  const entries = Array.from(text.matchAll(/^entries (.+) ([0-9a-f.,]+)\r?$/gm), ([, file = '', list = '']) => ({
    file,
    fingerprints: list.split(','),
  }));
  return { text, files: new Map([[file, text]]), hashes, settings: [...settings], entries };
}

/** The built plugins' folders that a lock lists files in, and its other paths. */
export function rootsIn(out: string, { hashes }: Lock): Set<string> {
  const roots = new Set<string>();
  let last: string | undefined;
  for (const file of hashes.keys()) {
    if (last && file.startsWith(last)) continue;
    const root = rootOf(out, file);
    roots.add(root ?? file);
    last = root && `${root}/`;
  }
  return roots;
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
  return HEADER + lines.join('');
}
