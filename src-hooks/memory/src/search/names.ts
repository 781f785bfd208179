// A name is strong evidence of what a prompt is about. People often type one in lower case, so the notes' spelling counts too.

import { terms } from './terms.ts';

/** How a note writes a word. A capital that only ever starts a sentence may or may not mark a name. */
export const SPELLING = { plain: 0, capitalised: 1, name: 2 };

const CAPITALISED = /\b[A-Z][a-zà-ÿ]+(?![\wà-ÿ])/g;
const CAPITALISED_IN_SENTENCE = /(?<=[a-z,] )[A-Z][a-zà-ÿ]+/g;
/** Who speaks a line of a conversation. A chat handle often has no capital. */
const SPEAKER = /^[^\s:]{2,30}(?=: )/gm;
/** The part of the notes with a word that must not write it plainly, for it to be a name. */
const AGREEMENT = 0.8;

/** The words that have a capital in mid-sentence, as a person, a place or a product does. */
export const capitalisedInSentence = (text: string): string => matchesIn(text, CAPITALISED_IN_SENTENCE);

/** The spelling of each of the text's terms that is not plain. `all` is its terms, with repeats. */
export function spellingsIn(text: string, all: string[]): Map<string, number> {
  const capitals = new Map<string, number>();
  for (const term of terms(matchesIn(text, CAPITALISED))) capitals.set(term, (capitals.get(term) ?? 0) + 1);
  // A word that occurs more often than it has a capital is an ordinary one, in a title or at a sentence's start.
  for (const term of all) {
    const left = capitals.get(term);
    if (left === 0) capitals.delete(term);
    else if (left) capitals.set(term, left - 1);
  }

  const spellings = new Map<string, number>();
  for (const term of capitals.keys()) spellings.set(term, SPELLING.capitalised);
  for (const term of terms(capitalisedInSentence(text))) if (capitals.has(term)) spellings.set(term, SPELLING.name);
  for (const term of terms(matchesIn(text, SPEAKER))) spellings.set(term, SPELLING.name);
  return spellings;
}

/** Whether a word is a name in this vault, given how many notes use each of the spellings. */
export function isNameInVault([plain = 0, capitalised = 0, name = 0]: number[]): boolean {
  return name > 0 && name + capitalised > AGREEMENT * (name + capitalised + plain);
}

const matchesIn = (text: string, pattern: RegExp) => text.match(pattern)?.join(' ') ?? '';
