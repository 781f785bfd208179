// Grammar, and the words of a request that say nothing about its subject.
const STOP_WORDS = new Set(
  `about above actually add after again ahead all already also always am an and another any anything are aren around
  as at back be because been before being below best better between both but by can cannot change check code come
  continue could did didn do does doesn doing don done down each else even ever every everything explain few file
  find first fix for from get getting give go going good got great had happen has have having he hello help her here
  hey hi him his how if in instead into is isn it its just keep know last let like little ll look lot made make many
  may maybe me might more most much must my need never new next no not nothing now of off ok okay on once one only or
  other our out over own please put quick re really right same say see seem she should show so some something still
  such sure take tell than thank that the their them then there these they thing think this those though through to
  too try two under until up us use used using ve very want was way we well were what when where whether which while
  who why will with without won work would write wrong yes yet you your`.split(/\s+/),
);

const MAX_QUERY_CHARS = 4000;
const MAX_QUERY_TERMS = 60;
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]+/g;
const BEYOND_ASCII = /[\u00c0-\u1fff\u2c00-\ud7ff]/;
const stems = new Map<string, string>();

/** The searchable words of a text. Any change here needs a new VERSION in cache.ts. */
export function terms(text: string): string[] {
  return words(text.toLowerCase()).map(termOf).filter(Boolean);
}

/** Finds only these terms in a text. Most words start like none of them, and need no stemming to be ruled out. */
export function finderOf(wanted: string[]): (text: string) => string[] {
  const starts = new Set(wanted.map((term) => term.slice(0, 2)));
  const inAscii = new RegExp(`(?<![a-z0-9])(?:${[...starts].join('|')})[a-z0-9]*`, 'g');
  return (text) => {
    const lower = text.toLowerCase();
    const likely = BEYOND_ASCII.test(lower)
      ? words(lower).filter((word) => starts.has(word.slice(0, 2)))
      : lower.match(inAscii);
    return likely?.map(termOf).filter((term) => wanted.includes(term)) ?? [];
  };
}

/** In a long prompt the request comes before or after what was pasted. */
export function queryTerms(prompt: string): string[] {
  const half = MAX_QUERY_CHARS / 2;
  const text = prompt.length > MAX_QUERY_CHARS ? `${prompt.slice(0, half)} ${prompt.slice(-half)}` : prompt;
  const all = [...new Set(terms(text))];
  all.splice(MAX_QUERY_TERMS / 2, all.length - MAX_QUERY_TERMS);
  return all;
}

function words(text: string): string[] {
  // Most text has no letter beyond ASCII, and is split far quicker.
  if (!BEYOND_ASCII.test(text)) return text.match(/[a-z0-9]+/g) ?? [];
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  // Chinese and Japanese put no space between words, so each pair of characters stands for one.
  const spaced = plain.normalize().replace(UNSPACED, (run) => ` ${run.replace(/.(?=(.))/g, '$&$1 ')} `);
  return spaced.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

function termOf(word: string): string {
  let term = stems.get(word);
  if (term === undefined) {
    term = stem(word);
    stems.set(word, term);
  }
  return term;
}

/** Folds English inflections: `cache`, `caches`, `cached` and `caching` are one term. Empty for a word to ignore. */
function stem(word: string): string {
  if (word.length < 2 || word.length > 40 || STOP_WORDS.has(word) || /^\d\d$/.test(word)) return '';
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^su])s$/, '');
  if (STOP_WORDS.has(singular)) return '';
  return singular
    .replace(/(?<=..)ied$/, 'y')
    .replace(/(?<=....)ment$|(?<=...[st])ion$|(?<=[aeiouy].+)(?<=...)(ing|(?<!e)ed)$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=..)([bdglmnprt])\1$/, '$1');
}
