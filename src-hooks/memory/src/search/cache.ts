import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { HookContext } from 'hookwright';
import { writeWhole } from '../vault.ts';
import { addNotes, CODES_PER_NOTE, type Index, MARKS } from './indexer.ts';
import { scanVault } from './scan.ts';

/** Part of the file's name, so two releases never read each other's cache. */
const VERSION = 4;
/** Reading a few edited notes again on each prompt is quicker than rewriting the cache. */
const UNSAVED_BYTES = 4000;

/** The index of the vault as it is now. Only notes that differ from the cache are read. */
export function openIndex(vault: string, ctx: Pick<HookContext, 'dataDir' | 'log'>): Index {
  const file = join(ctx.dataDir, `index-v${VERSION}`);
  const stamps = scanVault(vault);
  let index = load(file, vault);
  // Each edit leaves a hole. Once the holes outnumber the notes, the index is made afresh.
  if (index.notes.length > 2 * stamps.size + 100) index = empty();

  index.notes.forEach((note, number) => {
    if (note && stamps.get(note.path) === note.stamp) stamps.delete(note.path);
    else index.notes[number] = null;
  });
  if (stamps.size === 0) return index;

  const saved = index.postings.length;
  addNotes(index, vault, stamps, ctx.log);
  if (saved === 0 || index.postings.length - saved > UNSAVED_BYTES) {
    const header = JSON.stringify({ vault, bytes: index.postings.length, notes: index.notes });
    writeWhole(file, Buffer.concat([Buffer.from(`${header}\n`), index.postings]));
    for (let older = 1; older < VERSION; older++) rmSync(join(ctx.dataDir, `index-v${older}`), { force: true });
  }
  return index;
}

/** Where one term occurs in the vault. */
export interface Occurrences {
  /** The numbers of the notes that hold it. */
  holders: number[];
  /** Its mark in each note, by the note's number, or 0. `indexer.ts` says what a mark holds. */
  marks: Uint8Array;
  /** For each of the spellings in `names.ts`, how many notes write it so. */
  spellings: number[];
}

/** Where each of these terms occurs now. A term that no note holds has no entry. */
export function lookUp({ notes, postings }: Index, terms: string[]): Map<string, Occurrences> {
  // Read as Latin-1, bytes stay as they are, which is quicker than decoding megabytes of UTF-8.
  const byBytes = new Map(terms.map((term) => [Buffer.from(term).toString('latin1'), term]));
  // Terms hold only letters and digits, so they need no escaping.
  const lines = new RegExp(`\n(${[...byBytes.keys()].join('|')}) (.*)`, 'g');
  const found = new Map<string, Occurrences>();
  for (const [, bytes = '', gaps] of postings.toString('latin1').matchAll(lines)) {
    const term = byBytes.get(bytes) ?? '';
    const occurrences: Occurrences = found.get(term) ?? {
      holders: [],
      marks: new Uint8Array(notes.length),
      spellings: [],
    };
    const { holders, marks, spellings } = occurrences;
    let code = 0;
    (JSON.parse(`[${gaps}]`) as number[]).forEach((gap) => {
      code += gap;
      const number = Math.floor(code / CODES_PER_NOTE);
      if (!notes[number]) return;
      holders.push(number);
      marks[number] = code % MARKS;
      const spelling = Math.floor((code % CODES_PER_NOTE) / MARKS);
      spellings[spelling] = (spellings[spelling] ?? 0) + 1;
    });
    if (holders.length > 0) found.set(term, occurrences);
  }
  return found;
}

function load(file: string, vault: string): Index {
  try {
    const data = readFileSync(file);
    const end = data.indexOf('\n');
    const header = JSON.parse(data.toString('utf8', 0, end));
    const postings = data.subarray(end + 1);
    if (header.vault === vault && header.bytes === postings.length) return { notes: header.notes, postings };
  } catch {
    // Missing or damaged. It holds nothing that the vault does not.
  }
  return empty();
}

function empty(): Index {
  return { notes: [], postings: Buffer.alloc(0) };
}
