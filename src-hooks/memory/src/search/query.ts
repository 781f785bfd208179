import { capitalisedInSentence } from './names.ts';
import { finderOf, seemsEnglish, terms, UNSPACED_ALPHABETS } from './terms.ts';
import { EVERYDAY_WORDS, PROGRAMMING_WORDS } from './vocabulary.ts';

/** A term of the prompt, with what can be told of it without looking at the vault. */
export interface QueryTerm {
  term: string;
  /**
   * How widely the word is used. A `distinctive` word is in neither of the lists in `vocabulary.ts`. The lists are
   * English, so that says nothing of a `foreign` word. A `fragment` is one of several terms that a word was cut into.
   */
  kind: 'programming' | 'everyday' | 'distinctive' | 'foreign' | 'fragment';
  /** Whether the prompt gives it a capital in mid-sentence. */
  hasCapital: boolean;
}

const MAX_CHARS = 4000;
const MAX_TERMS = 60;

/** The terms to search for. Of a long prompt only both ends count, as the request comes before or after a paste. */
export function readQuery(prompt: string): QueryTerm[] {
  const half = MAX_CHARS / 2;
  const text = prompt.length > MAX_CHARS ? `${prompt.slice(0, half)} ${prompt.slice(-half)}` : prompt;
  const wanted = [...new Set(terms(text))];
  if (wanted.length === 0) return [];
  wanted.splice(MAX_TERMS / 2, wanted.length - MAX_TERMS);

  const find = finderOf(wanted);
  const programming = find(PROGRAMMING_WORDS);
  const everyday = find(EVERYDAY_WORDS);
  const capitalised = find(capitalisedInSentence(text));
  const isEnglish = seemsEnglish(text);
  const kindOf = (term: string): QueryTerm['kind'] => {
    if (programming.includes(term)) return 'programming';
    if (everyday.includes(term)) return 'everyday';
    if (term.match(UNSPACED_ALPHABETS)) return 'fragment';
    return isEnglish ? 'distinctive' : 'foreign';
  };
  return wanted.map((term) => ({ term, kind: kindOf(term), hasCapital: capitalised.includes(term) }));
}
