import { clip } from 'lib/text/text.ts';

/** A few sentences of a note. A note's passages, joined, are its whole text. */
export interface Passage {
  text: string;
  /** The query's terms that it holds. */
  terms: string[];
  /** How well it matches the query, together with the passages on both sides. */
  score: number;
}

/** Up to 300 characters, which end with a line if they can, or else with a sentence, or else with a word. */
const PASSAGE = /.{1,300}(?:\n|$)|.{100,300}[.?!。]\s|.{1,300}\s|.{1,300}/gsu;
/** A question and its answer, or a heading and its text, often lie in passages that are next to each other. */
const NEIGHBOUR_WEIGHT = 0.5;
/** A passage right after a match is likelier to hold the answer than one with a poor match of its own. */
const FOLLOWER_WEIGHT = 0.2;
/** A passage with a term that no better one holds goes ahead, if it scores this part of the best one's score. */
const OTHER_SUBJECT = 0.3;
const GAP = '\n…\n';

/** `find` lists the query's terms in a text, and `weigh` says what some terms are worth together. */
export function splitIntoPassages(
  body: string,
  find: (text: string) => string[],
  weigh: (terms: string[]) => number,
): Passage[] {
  const passages = (body.match(PASSAGE) ?? []).map((text) => ({ text, terms: find(text), score: 0 }));
  passages.forEach((passage, position) => {
    const before = passages[position - 1]?.terms ?? [];
    const nearby = [...before, ...passage.terms, ...(passages[position + 1]?.terms ?? [])];
    if (nearby.length === 0) return;
    passage.score = weigh(passage.terms) + NEIGHBOUR_WEIGHT * weigh(nearby) + FOLLOWER_WEIGHT * weigh(before);
  });
  return passages;
}

/** The query's terms in the two neighbouring passages that match it best. */
export function closestTerms(passages: Passage[], weigh: (terms: string[]) => number): string[] {
  let best = { terms: [] as string[], weight: 0 };
  passages.forEach((passage, position) => {
    if (passage.terms.length === 0) return;
    const terms = [...passage.terms, ...(passages[position + 1]?.terms ?? [])];
    const weight = weigh(terms);
    if (weight > best.weight) best = { terms, weight };
  });
  return best.terms;
}

/** The whole note if it fits in `room`, or else its best passages in their order, with an ellipsis for each gap. */
export function excerpt(passages: Passage[], room: number): { text: string; positions: number[] } {
  const whole = passages.map(({ text }) => text).join('');
  if (whole.length <= room) return { text: whole, positions: [...passages.keys()] };

  // The heading says what the passages are about, and often when they were written.
  const heading = /^# .{1,100}\n/.exec(whole)?.[0] ?? '';
  const bestFirst = inOrderOfNeed(passages);
  const positions: number[] = [];
  let left = room - heading.length - GAP.length;
  for (const [position, { text }] of bestFirst) {
    left -= text.length + GAP.length;
    if (left < 0) break;
    positions.push(position);
  }
  // Not even one passage fits. No position is reported, since the model has not seen it whole.
  if (positions.length === 0) return { text: clip(bestFirst[0]?.[1].text ?? '', room), positions };

  positions.sort((a, b) => a - b);
  let text = positions[0] === 0 ? '' : heading;
  let expected = 0;
  for (const position of positions) {
    text = (position === expected ? text : text.trimEnd() + GAP) + passages[position]?.text;
    expected = position + 1;
  }
  return { text: (expected === passages.length ? text : text.trimEnd() + GAP).trim(), positions };
}

/** The best first, except that each subject of the prompt gets one passage before any gets a second. */
function inOrderOfNeed(passages: Passage[]): [number, Passage][] {
  const byScore = [...passages.entries()].sort(([, a], [, b]) => b.score - a.score);
  const minScore = OTHER_SUBJECT * (byScore[0]?.[1].score ?? 0);
  const covered = new Set<string>();
  const leading = byScore.filter(([, { terms, score }]) => {
    const before = covered.size;
    for (const term of terms) covered.add(term);
    return covered.size > before && score >= minScore;
  });
  return [...new Set([...leading, ...byScore])];
}
