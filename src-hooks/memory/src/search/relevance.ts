// A ranking always has a winner, however poor. This file decides whether a note is worth the model's attention, by
// comparing the evidence for it with what chance alone would give. The numbers were fitted to public data, and
// docs/plugins.md has the results. After changing one, measure again with scripts/evaluate-recall.ts.

import { basename } from 'node:path';
import type { Occurrences } from './cache.ts';
import { IN_TITLE, type IndexedNote } from './indexer.ts';
import { isNameInVault } from './names.ts';
import type { QueryTerm } from './query.ts';
import { terms } from './terms.ts';

/**
 * For each kind of term: its `worth` as evidence, where 1 is a distinctive word that occurs once in one note's text,
 * and the `cost` that it adds to the bar if the whole prompt is of that kind. Some kinds often match by chance.
 */
const KINDS: Record<QueryTerm['kind'], { worth: number; cost: number }> = {
  distinctive: { worth: 1, cost: 0 },
  everyday: { worth: 0.8, cost: 0 },
  programming: { worth: 0.6, cost: 1.3 },
  foreign: { worth: 1, cost: 0.5 },
  fragment: { worth: 0.35, cost: 0.5 },
};
/** The part of its worth that a term loses by being in every note. It still shows that the prompt suits the vault. */
const COMMON_LOSS = 0.7;
const TITLE_FACTOR = 1.7;
/** The most that a term gains by being repeated, which suggests that the note is about it. */
const REPEAT_GAIN = 0.4;
const NAME_BONUS = 1;

// The bar that the evidence must reach is a sum of costs. A larger vault holds more chance matches, so some costs
// have a part that grows with the logarithm of its size.
const VAULT_COST = { base: 0, growth: 0.2 };
/** For the prompt's terms that the note lacks. It goes with their square root, so that a long prompt can pass. */
const MISSING_COST = { base: 0.87, growth: 0.08 };
/** For the logarithm of the note's length. */
const LENGTH_COST = 0.28;
/** Beyond this many terms the cost stops growing, or a short question could never find a very long note. */
const LONGEST = 600;
/** The whole bar for a note that the prompt names, however much else the prompt says. */
const NAMED_BAR = { base: 1.8, growth: 0.3 };

/** A word that the whole vault lacks is the stronger sign that the prompt is about something else. */
const MISSING = { fromVault: 1, fromNote: 0.4 };

/** The prompt's terms, and where in the vault they occur. */
export interface Lookup {
  query: QueryTerm[];
  found: Map<string, Occurrences>;
  noteCount: number;
}

/**
 * Whether the prompt is about this note. `together` has the terms that stand close to each other in its text. Only
 * those and the title's terms are evidence, since a long note holds almost any word somewhere.
 */
export function isRelevant(lookup: Lookup, note: IndexedNote, number: number, together: string[]): boolean {
  const { query, found, noteCount } = lookup;
  let evidence = 0;
  let missing = 0;
  const inTitle: string[] = [];
  for (const queryTerm of query) {
    const occurrences = found.get(queryTerm.term);
    const mark = occurrences?.marks[number] ?? 0;
    if (mark > IN_TITLE) inTitle.push(queryTerm.term);
    if (!occurrences) missing += MISSING.fromVault;
    else if (mark === 0) missing += MISSING.fromNote;
    else if (mark > IN_TITLE || together.includes(queryTerm.term)) {
      evidence += worthOf(queryTerm, mark, occurrences, noteCount);
    }
  }
  if (evidence >= barFor(lookup, note, missing)) return true;
  return evidence >= scaled(NAMED_BAR, noteCount) && isNamed(note, inTitle);
}

function worthOf(
  { kind, hasCapital }: QueryTerm,
  mark: number,
  { holders, spellings }: Occurrences,
  noteCount: number,
): number {
  // The 20 keeps a word from looking common in a vault of three notes.
  const commonness = Math.log(holders.length) / Math.log(noteCount + 20);
  const prominence = mark > IN_TITLE ? TITLE_FACTOR : 1 + REPEAT_GAIN * (1 - 1 / mark);
  const isName = kind === 'distinctive' && (hasCapital || isNameInVault(spellings));
  return KINDS[kind].worth * (1 - COMMON_LOSS * commonness) * prominence + (isName ? NAME_BONUS : 0);
}

function barFor({ query, noteCount }: Lookup, note: IndexedNote, missing: number): number {
  const kindCost = query.reduce((sum, { kind }) => sum + KINDS[kind].cost, 0) / query.length;
  // This is 0 for a note of twenty terms.
  const lengthCost = LENGTH_COST * Math.log((Math.min(note.length ?? 0, LONGEST) + 30) / 50);
  return kindCost + lengthCost + scaled(VAULT_COST, noteCount) + scaled(MISSING_COST, noteCount) * Math.sqrt(missing);
}

/** `base` is the amount in a vault of ten notes. */
function scaled({ base, growth }: { base: number; growth: number }, noteCount: number): number {
  return base + growth * Math.log((noteCount + 20) / 30);
}

/** Whether the prompt holds the note's whole file name, and at least two words of its title. */
function isNamed(note: IndexedNote, inTitle: string[]): boolean {
  const name = terms(basename(note.path).slice(0, -3));
  return inTitle.length >= 2 && name.length > 0 && name.every((term) => inTitle.includes(term));
}
