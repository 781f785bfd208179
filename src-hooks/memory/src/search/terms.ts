import { IRREGULAR_FORMS, OTHER_STOP_WORDS, STOP_WORDS } from './vocabulary.ts';

const ENGLISH_GRAMMAR = new Set(STOP_WORDS.split(/\s+/));
const OTHER_GRAMMAR = new Set(OTHER_STOP_WORDS.split(/\s+/));
const PLAIN_FORMS = new Map(IRREGULAR_FORMS.split(/\s+/).map((pair) => pair.split(':') as [string, string]));

/** Japanese and Chinese. */
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]+/g;
/** Thai, Lao, Burmese and Khmer. */
export const UNSPACED_ALPHABETS = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+/g;
const BEYOND_ASCII = /[\u00c0-\u1fff\u2c00-\ud7ff]/;
const stems = new Map<string, string>();

/** The searchable words of a text. Any change here needs a new VERSION in cache.ts. */
export function terms(text: string): string[] {
  return words(text.toLowerCase()).map(termOf).filter(Boolean);
}

/**
 * Makes a function that lists which of the wanted terms a text holds. It is far quicker than `terms`, because a
 * word that starts like none of them is ruled out without being stemmed.
 */
export function finderOf(wanted: string[]): (text: string) => string[] {
  const irregular = [...PLAIN_FORMS.keys()].filter((word) => wanted.includes(termOf(word)));
  // A stem may end in another letter than its word does, as `query` and `queries` do.
  const starts = [...wanted.map((term) => term.replace(/y$/, '')), ...irregular].join('|');
  const startsRight = new RegExp(`^(?:${starts})`);
  const inAscii = new RegExp(`(?<![a-z0-9])(?:${starts})[a-z0-9]*`, 'g');
  return (text) => {
    const lower = text.toLowerCase();
    const likely = BEYOND_ASCII.test(lower)
      ? words(lower).filter((word) => startsRight.test(word))
      : lower.match(inAscii);
    return likely?.map(termOf).filter((term) => wanted.includes(term)) ?? [];
  };
}

/** Whether the text shows at least as many signs of English as of any other language. */
export function seemsEnglish(text: string): boolean {
  const all = text.toLowerCase().match(/[a-z\u00c0-\u1fff\u2c00-\ud7ff]+/g) ?? [];
  const english = all.filter((word) => ENGLISH_GRAMMAR.has(word));
  const other = all.filter((word) => OTHER_GRAMMAR.has(word) || BEYOND_ASCII.test(word));
  return english.length >= other.length;
}

function isGrammar(word: string): boolean {
  return ENGLISH_GRAMMAR.has(word) || OTHER_GRAMMAR.has(word);
}

function words(text: string): string[] {
  // Most text has no letter beyond ASCII, and is split far quicker.
  if (!BEYOND_ASCII.test(text)) return text.match(/[a-z0-9]+/g) ?? [];
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  // Some scripts put no space between words, so overlapping pieces stand for the words: two characters at a
  // time where each is a syllable, and four where each is a letter.
  const spaced = plain
    .normalize()
    .replace(UNSPACED, (run) => ` ${run.replace(/.(?=(.))/g, '$&$1 ')} `)
    .replace(UNSPACED_ALPHABETS, (run) => ` ${run.replace(/.(?=(...))/g, '$&$1 ')} `);
  return spaced.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

function termOf(word: string): string {
  let term = stems.get(word);
  if (term === undefined) {
    term = stem(PLAIN_FORMS.get(word) ?? word);
    stems.set(word, term);
  }
  return term;
}

/** Folds English inflections: `cache`, `caches`, `cached` and `caching` are one term. Empty for a word to ignore. */
function stem(word: string): string {
  if (word.length < 2 || word.length > 40 || isGrammar(word) || /^\d\d$/.test(word)) return '';
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^su])s$/, '');
  if (ENGLISH_GRAMMAR.has(singular)) return '';
  return singular
    .replace(/(?<=..)ied$/, 'y')
    .replace(/(?<=....)ment$|(?<=...[st])ion$|(?<=[aeiouy].+)(?<=...)(ing|(?<!e)ed)$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=..)([bdglmnprt])\1$/, '$1');
}
