import type { Occurrences } from './cache.ts';
import { IN_TITLE, type Index } from './indexer.ts';

// The usual constants of BM25: how soon repeats of a term stop counting, and how much a note's length counts.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** What a match is worth however long its note is, as in BM25+. Without it, short notes bury every long one. */
const MATCH_FLOOR = 0.5;
/** A term in the title counts as this many more repeats. */
const TITLE_REPEATS = 2;

export interface Ranking {
  /** Each note's BM25 score, by its number. */
  scores: Float64Array;
  /** The numbers of the notes that hold any of the terms. */
  matching: number[];
  /** How well each term tells notes apart: its inverse document frequency. */
  weights: Map<string, number>;
  noteCount: number;
}

/** Scores the notes by BM25+. The index has all that this needs, so no note is read. */
export function rank({ notes }: Index, found: Map<string, Occurrences>): Ranking {
  const noteCount = notes.filter(Boolean).length;
  const averageLength = notes.reduce((sum, note) => sum + (note?.length ?? 0), 0) / noteCount;
  const scores = new Float64Array(notes.length);
  const matching: number[] = [];
  const weights = new Map<string, number>();
  for (const [term, { holders, marks }] of found) {
    const weight = Math.log(1 + (noteCount - holders.length + 0.5) / (holders.length + 0.5));
    weights.set(term, weight);
    holders.forEach((number) => {
      const mark = marks[number] ?? 0;
      const repeats = mark > IN_TITLE ? mark - IN_TITLE + TITLE_REPEATS : mark;
      const relativeLength = (notes[number]?.length ?? 0) / averageLength;
      const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
      if (!scores[number]) matching.push(number);
      const frequency = (repeats * (SATURATION + 1)) / (repeats + damping);
      scores[number] = (scores[number] ?? 0) + weight * (MATCH_FLOOR + frequency);
    });
  }
  return { scores, matching, weights, noteCount };
}
