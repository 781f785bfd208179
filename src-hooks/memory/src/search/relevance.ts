import { basename } from 'node:path';
import { isVisibleIn, type Project } from '../project.ts';
import { type Index, lookUp } from './cache.ts';
import { terms } from './terms.ts';

export interface Candidate {
  path: string;
  /** The query's terms that are in the note's title, aliases or tags. */
  title: string;
}

interface Match {
  /** About 1 for each rare word in the title. */
  evidence: number;
  /** The summed rarity of the query's terms that the note holds. */
  covered: number;
  title: string[];
}

const MAX_CANDIDATES = 10;
/** A word in a note's text is weaker evidence than one in its title. */
const BODY_WEIGHT = 0.55;
const MIN_EVIDENCE = 1.1;
/** The part of the query, weighted by rarity, that a note must account for. Twice the evidence needs half of it. */
const MIN_COVERAGE = 0.5;
/** Common in any talk about programs, however rare they are in a small vault. */
const EVERYDAY = `app build call class create data error fail function issue line list method name open page problem
  project remove run set start test time type update user value version`;

/**
 * A ranking always has a winner, however poor. This decides which notes deserve ranking at all: those that account
 * for much of the prompt, and those that the prompt names.
 */
export function findRelevant(index: Index, project: Project, query: string[]) {
  const { matches, rarity } = weigh(index, query);
  const total = [...rarity.values()].reduce((sum, weight) => sum + weight, 0);
  const candidates: (Candidate & { evidence: number })[] = [];
  matches.forEach(({ evidence, covered, title }, number) => {
    const note = index.notes[number];
    if (!note || evidence < MIN_EVIDENCE / 2 || !isVisibleIn(project, note)) return;
    const coverage = covered / total;
    const named = () => title.length >= 2 && terms(basename(note.path, '.md')).every((term) => rarity.has(term));
    const relevant =
      evidence < MIN_EVIDENCE
        ? coverage > 0.99 && title.length > 0
        : coverage >= MIN_COVERAGE / Math.min(evidence / MIN_EVIDENCE, 2) || named();
    if (relevant) candidates.push({ path: note.path, title: title.join(' '), evidence });
  });
  return { candidates: candidates.sort((a, b) => b.evidence - a.evidence).slice(0, MAX_CANDIDATES), rarity };
}

function weigh(index: Index, query: string[]) {
  // The 20 keeps a word from looking common in a vault of three notes.
  const scale = Math.log(index.notes.filter(Boolean).length + 20);
  const everyday = new Set(terms(EVERYDAY));
  const rarity = new Map<string, number>();
  const matches = new Map<number, Match>();
  for (const [term, codes] of lookUp(index, query)) {
    const rarityAmong = (holders: number) => (everyday.has(term) ? 0.5 : 1) * (1 - Math.log(holders || 1) / scale);
    const anywhere = rarityAmong(codes.length);
    const inTitles = rarityAmong(codes.filter((code) => code & 1).length);
    rarity.set(term, anywhere);
    for (const code of codes) {
      const match = matches.get(code >> 1) ?? { evidence: 0, covered: 0, title: [] };
      matches.set(code >> 1, match);
      match.covered += anywhere;
      match.evidence += code & 1 ? inTitles : anywhere * BODY_WEIGHT;
      if (code & 1) match.title.push(term);
    }
  }
  return { matches, rarity };
}
