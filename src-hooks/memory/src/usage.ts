import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { transcriptLines } from 'lib/text/files.ts';
import { link } from './note.ts';
import { RECORDS, writeRecord } from './vault.ts';

/** Recalled notes are headed by this text. Lines with it are skipped, so that recalling a note does not count as using it. */
export const RECALL_MARK = 'Recalled from the memory vault';

/**
 * The notes that the session cited by their link, or gave to a tool by their path.
 * Every host's transcript is lines of JSON, so a text search needs no knowledge of its shape.
 */
export async function findUsed(vault: string, paths: string[], transcript: string | undefined): Promise<Set<string>> {
  const signs = paths.map((path) => ({
    path,
    cited: JSON.stringify(link(path)).slice(1, -1),
    opened: JSON.stringify(join(vault, path)),
  }));
  const used = new Set<string>();
  for await (const line of transcriptLines(transcript)) {
    if (line.includes(RECALL_MARK) || line.includes('Pinned note [[')) continue;
    for (const { path, cited, opened } of signs) if (line.includes(cited) || line.includes(opened)) used.add(path);
  }
  return used;
}

/** Each note and session has a file of its own, so a session counts once, and no lock or merge is needed. */
export function recordUse(vault: string, path: string, session: string): void {
  writeRecord(vault, `${usesOf(path)}/${nameFor(session)}`, `${path}\n`);
}

export function timesUsed(vault: string, path: string): number {
  const folder = join(vault, usesOf(path));
  return existsSync(folder) ? readdirSync(folder).length : 0;
}

function usesOf(path: string): string {
  return `${RECORDS}/used/${nameFor(path.normalize())}`;
}

/**
 * The FNV-1a hash. Node's crypto is not used because loading it would slow each prompt by a quarter of a Node start.
 * Vaults hold files with these names, so the result must never change.
 */
function nameFor(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}
