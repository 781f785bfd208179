import type { VaultProject } from '../identity.ts';
import { readBody } from '../note.ts';
import { isVisibleIn } from '../project.ts';
import { timesUsed } from '../usage.ts';
import { lookUp } from './cache.ts';
import { IN_TITLE, type Index, type IndexedNote } from './indexer.ts';
import { closestTerms, type Passage, splitIntoPassages } from './passages.ts';
import { readQuery } from './query.ts';
import { type Ranking, rank } from './rank.ts';
import { isRelevant } from './relevance.ts';
import { finderOf } from './terms.ts';

export interface Hit {
  path: string;
  stamp: number;
  passages: Passage[];
}

interface SearchOptions {
  vault: string;
  maxNotes: number;
  /** These two take time, so they are called only when the prompt needs them. */
  openIndex: () => Index;
  findProject: () => Promise<VaultProject>;
}

interface Candidate {
  number: number;
  note: IndexedNote;
  score: number;
}

/** Reading a note can change its place, so a few more are read than will be given. */
const SPARE_CANDIDATES = 3;
/** A note that scores under this part of the best one's score is not read. */
const WORTH_READING = 0.3;
/** A note is given if it scores this part of the best relevant note's score, since it may well hold the answer. */
const RUNNER_UP = 0.65;

/**
 * The notes that the prompt is about, best first. The index ranks all notes, the best few are read to see whether
 * the prompt's terms stand together in them, and nothing is given unless one of those is relevant.
 */
export async function search(prompt: string, options: SearchOptions): Promise<Hit[]> {
  const query = readQuery(prompt);
  if (query.length === 0) return [];
  const index = options.openIndex();
  const wanted = query.map(({ term }) => term);
  const found = lookUp(index, wanted);
  if (found.size === 0) return [];

  const ranking = rank(index, found);
  const lookup = { query, found, noteCount: ranking.noteCount };
  const candidates = await bestVisible(index, ranking, options);
  // Most prompts end here, with no note read: none would be relevant even if all its matches stood together.
  if (!candidates.some(({ note, number }) => isRelevant(lookup, note, number, wanted))) return [];

  const find = finderOf([...found.keys()]);
  const rarityOf = (term: string) => ranking.weights.get(term) ?? 0;
  // The 1 lets a term that every note holds, such as a speaker's name, still tell one passage from another.
  const weigh = (terms: string[]) => [...new Set(terms)].reduce((sum, term) => sum + 1 + rarityOf(term), 0);
  const read = candidates.map(({ note, number, score }) => {
    const passages = splitIntoPassages(readBody(options.vault, note.path), find, weigh);
    const together = closestTerms(passages, weigh);
    const inTitle = wanted.filter((term) => (found.get(term)?.marks[number] ?? 0) > IN_TITLE);
    return {
      ...note,
      passages,
      score: score + weigh(together) + inTitle.reduce((sum, term) => sum + rarityOf(term), 0),
      passes: isRelevant(lookup, note, number, together),
    };
  });

  const bestScore = Math.max(0, ...read.filter(({ passes }) => passes).map(({ score }) => score));
  if (bestScore === 0) return [];
  return read
    .filter(({ score }) => score >= RUNNER_UP * bestScore)
    .map((hit) => ({ ...hit, score: hit.score * boostForUse(timesUsed(options.vault, hit.path)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, options.maxNotes);
}

/** The best of the notes that this project may see. Another project's notes never take a place from them. */
async function bestVisible(index: Index, ranking: Ranking, options: SearchOptions): Promise<Candidate[]> {
  const matching = ranking.matching.map((number) => ({
    number,
    note: index.notes[number] as IndexedNote,
    score: ranking.scores[number] ?? 0,
  }));
  // Finding the project may start git, so it is skipped when no matching note is kept to one.
  const project = matching.some(({ note }) => note.projects) && (await options.findProject());
  const visible = project ? matching.filter(({ note }) => isVisibleIn(project, note)) : matching;
  const bestScore = visible.reduce((best, { score }) => Math.max(best, score), 0);
  return visible
    .filter(({ score }) => score >= WORTH_READING * bestScore)
    .sort((a, b) => b.score - a.score)
    .slice(0, options.maxNotes + SPARE_CANDIDATES);
}

/** Always under 2, so that a note that is often used cannot outrank a much better match. */
function boostForUse(uses: number): number {
  return 1 + uses / (uses + 2);
}
