import { parse } from 'shell-quote';
import { PLACEHOLDER } from '../../model/script.ts';
import { shQuote } from '../../util/quote.ts';

/** Stand-ins for a variable inside a word. They are private-use characters, and a line that holds one stays whole. */
export const MARKS = { CLAUDE_PLUGIN_ROOT: '\ue000', CLAUDE_PLUGIN_DATA: '\ue001', CLAUDE_PROJECT_DIR: '\ue002' };
/** Stand-ins for the plugin's root under a name that Claude does not set, and for HOME. Each only starts a path. */
const OTHER_ROOT = '\ue003';
export const HOME = '\ue004';
export const MARK = /[\ue000-\ue004]/;

const VARIABLE = String.raw`\$(?:[A-Z_]+(?!\w)|\{[A-Z_]+(?::?-(?:[\w./-]|\$[A-Z_]+(?!\w)|\$\{[A-Z_]+(?::?-[\w./]*)?\})*)?\})`;
const PIECE = String.raw`[\w@%+=:,./\u00a1-\u167f-]|\\[ "'$\\]|'[^']*'|"(?:[^"\\$\x60]|\\[^\n]|${VARIABLE})*"|${VARIABLE}`;
// shell-quote passes over what it does not know, such as a lone quote, a newline or braces, so it gets only plain words.
const PLAIN_WORDS = new RegExp(String.raw`^(?:${PIECE}|[ \t])+$`);
const MAX_PLAIN_LENGTH = 20_000;

/** The words of a line that runs one program and does nothing else, with marks for Claude's variables. */
export function wordsOf(line: string): string[] | undefined {
  const text = line.trim().replace(/^((?:[\w-]+ +)*)~(?=\/)/, '$1${HOME}');
  if (text.length > MAX_PLAIN_LENGTH || MARK.test(text) || !PLAIN_WORDS.test(text)) return undefined;
  const words = parse(text, (name) => markFor(name) ?? { unknown: name });
  return words.every((word) => typeof word === 'string') ? words : undefined;
}

/** Claude's form with `args` has no shell, and fills in the three placeholders. */
export const markPlaceholders = (word: string): string =>
  word.replace(PLACEHOLDER, (_, name: keyof typeof MARKS) => MARKS[name]);

export const withPlaceholders = (word: string): string =>
  Object.entries(MARKS).reduce((text, [name, mark]) => text.replaceAll(mark, `\${${name}}`), word);

export function lineOf(words: string[]): string {
  const plain = (text: string) => (/^[\w./-]*$/.test(text) ? text : shQuote(text));
  const piece = (text: string) => (MARK.test(text) ? `"${withPlaceholders(text)}"` : plain(text));
  const quoted = (word: string) =>
    word
      .split(new RegExp(`(${MARK.source})`))
      .map(piece)
      .join('') || "''";
  return words.map(quoted).join(' ');
}

/** Quotes each bare use of Claude's variables, which would split at a space. A line too involved to be sure of stays. */
export function quoteVariables(line: string): string {
  if (/[`#\\]|\$[('"]|<<|\$\{(?!\w+\})/.test(line)) return line;
  const names = Object.keys(MARKS).join('|');
  return line.replace(new RegExp(`'[^']*'?|"[^"]*"?|\\$\\$|\\$(?:(?:${names})\\b|\\{(?:${names})\\})`, 'g'), (token) =>
    /^\$[^$]/.test(token) ? `"${token}"` : token,
  );
}

function markFor(expression: string): string | undefined {
  const [, name = '', fallback] = /^(\w+)(?::?-(.*))?$/.exec(expression) ?? [];
  // These are always set, so their fallback never counts.
  if (Object.hasOwn(MARKS, name)) return MARKS[name as keyof typeof MARKS];
  if (name === 'HOME') return HOME;
  if (!/PLUGIN_(ROOT|DIR)$/.test(name)) return undefined;
  if (fallback === undefined) return OTHER_ROOT;
  return /^\$(CLAUDE_PLUGIN_ROOT|\{CLAUDE_PLUGIN_ROOT(:?-[\w./]*)?\})$/.test(fallback)
    ? MARKS.CLAUDE_PLUGIN_ROOT
    : undefined;
}
