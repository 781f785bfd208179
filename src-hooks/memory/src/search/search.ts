import { readBody } from '../note.ts';
import type { Project } from '../project.ts';
import type { Index } from './cache.ts';
import { type Candidate, findRelevant } from './relevance.ts';

export interface Hit extends Candidate {
  body: string;
}

/** The notes that are relevant to the query, best first. */
export async function search(vault: string, index: Index, project: Project, query: string[]): Promise<Hit[]> {
  const { candidates, rarity } = findRelevant(index, project, query);
  const hits = candidates.map((candidate) => ({ ...candidate, body: readBody(vault, candidate.path) }));
  if (hits.length < 2) return hits;
  // Imported late, since most prompts leave nothing to rank.
  const { rank } = await import('./rank.ts');
  return rank(vault, hits, rarity);
}
