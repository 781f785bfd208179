import { basename } from 'node:path';
import { property } from '../front-matter.ts';
import { readNote } from '../note.ts';
import { readProjects } from '../scope.ts';
import { SPELLING, spellingsIn } from './names.ts';
import { terms } from './terms.ts';

export interface IndexedNote {
  path: string;
  stamp: number;
  /** How many terms it holds, with repeats. */
  length?: number;
  pinned?: true;
  projects?: string[];
  /** Whether the note goes on beyond the part that is searched. */
  isCut?: true;
  /** Why it could not be indexed. */
  problem?: string;
}

/**
 * On disk, this is a line of JSON for `notes`, and then `postings`. A prompt parses only the lines of its own terms.
 * Loading the whole saved index of a search library would take many times as long as the rest of the hook.
 */
export interface Index {
  /** A note's position is its number. An edit leaves a hole, and gives the note a new number. */
  notes: (IndexedNote | null)[];
  /** Lines of `<term> <gap>,<gap>…`. Adding up the gaps gives one code for each note that holds the term. */
  postings: Buffer;
}

/** How many values a term's mark in a note can have: a count, with or without `IN_TITLE`. */
export const MARKS = 16;
/** A code is a note's number times this, plus the term's spelling in that note times `MARKS`, plus its mark there. */
export const CODES_PER_NOTE = MARKS * Object.keys(SPELLING).length;
/** A mark is the count of the term in the note, up to this. More repeats would hardly change the ranking. */
const MAX_COUNT = 7;
/** Added to the mark when the term is in the note's file name, first heading, title, aliases or tags. */
export const IN_TITLE = 8;

/** A vault too large for one call is finished by the next ones. */
const BUDGET_MS = 4000;

/** Appends these notes to the index. A term can have several lines, so the old ones stay as they are. */
export function addNotes(index: Index, vault: string, stamps: Map<string, number>, log: (text: string) => void): void {
  const deadline = Date.now() + BUDGET_MS;
  const postings = new Map<string, number[]>();
  for (const [path, stamp] of stamps) {
    if (Date.now() > deadline) {
      log('The vault is not fully indexed yet. The next prompt carries on.');
      break;
    }
    try {
      const { title, body, ...facts } = describe(vault, path);
      const [titleTerms, bodyTerms] = [terms(title), terms(body)];
      const firstCode = CODES_PER_NOTE * index.notes.length;
      const spellings = spellingsIn(body, bodyTerms);
      index.notes.push({ path, stamp, length: titleTerms.length + bodyTerms.length, ...facts });
      const add = (term: string, place: number) => {
        const codes = postings.get(term);
        const last = codes?.[codes.length - 1] ?? -1;
        if (codes && last >= firstCode) {
          if (last % IN_TITLE < MAX_COUNT) codes[codes.length - 1] = last + 1;
          return;
        }
        const code = firstCode + MARKS * (spellings.get(term) ?? SPELLING.plain) + place + 1;
        if (codes) codes.push(code);
        else postings.set(term, [code]);
      };
      for (const term of titleTerms) add(term, IN_TITLE);
      for (const term of bodyTerms) add(term, 0);
    } catch (error) {
      index.notes.push({ path, stamp, problem: (error as Error).message });
    }
  }
  // Gaps have fewer digits than codes, and every prompt reads the whole file.
  const gaps = (codes: number[]) => codes.map((code, position) => code - (codes[position - 1] ?? 0));
  const lines = Array.from(postings, ([term, codes]) => `\n${term} ${gaps(codes)}`);
  index.postings = Buffer.concat([index.postings, Buffer.from(lines.join(''))]);
}

function describe(vault: string, path: string) {
  const { frontMatter, body, isCut } = readNote(vault, path);
  const values = (...names: string[]) => (frontMatter ? names.flatMap((name) => property(frontMatter, name)) : []);
  const heading = /^# (.*)/.exec(body)?.[1] ?? '';
  return {
    title: [basename(path).slice(0, -3), heading, ...values('title', 'aliases', 'tags')].join(' '),
    body,
    isCut: isCut || undefined,
    pinned: /^(true|yes)$/i.test(values('pinned').join()) || undefined,
    projects: readProjects(frontMatter, body),
  };
}
