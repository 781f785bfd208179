import path from 'node:path';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan } from '../plan/types.ts';
import { LOCK_FILE, outOfLock } from '../source/former-outs.ts';

const FORMAT = 1;
export const CONFLICT = /^<{7}( .*)?\r?\n[\s\S]*^>{7}( .*)?\r?$/m;

/** What the generator wrote. A path has several hashes while a build is under way, or after a merge conflict. */
export interface Lock {
  text: string;
  conflicted: boolean;
  hashes: Map<string, string[]>;
  /** Settings files of the registry's own choosing that hold our entries, so that a later build can take them out. */
  settings: string[];
}

export const lockPath = (out: string): string => `${out}/${LOCK_FILE}`;

export function readLock(projectDir: string, out: string): Lock {
  const file = lockPath(out);
  const absolute = path.join(projectDir, file);
  const text = fs.existsSync(absolute) ? fs.readFileSync(absolute, 'utf8') : '';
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
    // The lock comes with a clone, so it must not be able to name what is not output.
    if (owned.startsWith(`${out}/`) && !/(^|\/)(\.{0,2}|\.git)(\/|$)|\\/.test(owned))
      hashes.set(owned, [...(hashes.get(owned) ?? []), hash]);
  }
  const settings = new Set(Array.from(text.matchAll(/^settings (.+)/gm), ([, file = '']) => file));
  return { text, conflicted: CONFLICT.test(text), hashes, settings: [...settings] };
}

export const lockOf = ({ files, settings }: Plan): string =>
  formatLock(
    files.map((file) => [file.path, hashOf(file.content)]),
    settings,
  );

export function formatLock(rows: Iterable<readonly [path: string, hash: string]>, settings: string[]): string {
  const named = settings.map((file) => ['settings', file] as const);
  const lines = [...new Set(Array.from([...rows, ...named], ([first, second]) => `${first} ${second}\n`))].sort();
  return `# The files that hookwright owns. After a merge conflict, run \`hookwright generate\`.\nformat ${FORMAT}\n${lines.join('')}`;
}
