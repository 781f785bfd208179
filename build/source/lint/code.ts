import path from 'node:path';
import { memoize } from '../../util/memoize.ts';
import { shebangOf } from '../registry/interpreter.ts';

export type Language = 'js' | 'python' | 'shell' | 'other';

/** A program that a hook runs, with its comments blanked out, so that line numbers hold. */
export interface Code {
  /** In the plugin. Absent for a hook's own command line. */
  path?: string;
  language: Language;
  text: string;
}

const LANGUAGES: [Language, extension: RegExp, program: RegExp][] = [
  ['js', /^\.[cm]?[jt]s$/, /\b(node|bun|deno|tsx)\b/],
  ['python', /^\.py$/, /\b(python[\d.]*|uv)\b/],
  ['shell', /^\.(sh|bash|zsh|cmd)$/, /\b(ba|da|z|k)?sh\b/],
  ['other', /^\.(rb|pl|php|lua|ps1)$/, /./],
];
const HASH_COMMENT = /^[ \t]*#.*/gm;
const COMMENTS: Record<Language, RegExp> = {
  js: /^[ \t]*(\/\/.*|\/\*[\s\S]*?(\*\/|(?![\s\S])))|[ \t]\/\/ .*|^#!.*/gm,
  python: /^[ \t]*#.*| {2}# .*|("""|''')[\s\S]*?(\1|(?![\s\S]))/gm,
  shell: HASH_COMMENT,
  other: HASH_COMMENT,
};
// A larger file is a bundle, whose every string would look like a clue.
const MAX_CODE_BYTES = 1024 * 1024;

/** Undefined for data, a binary or a bundle. */
export function readCode(file: string, content: Buffer): Code | undefined {
  if (content.length > MAX_CODE_BYTES || content.includes(0)) return undefined;
  const shebang = shebangOf(content) ?? '';
  const [language] =
    LANGUAGES.find(([, extension]) => extension.test(path.extname(file))) ??
    LANGUAGES.find(([, , program]) => program.test(shebang)) ??
    [];
  const blank = (comment: string) => (comment.includes('\n') ? comment.replace(/[^\n]+/g, '') : '');
  return language && { path: file, language, text: content.toString().replace(COMMENTS[language], blank) };
}

const searchesIn = memoize((_: Code) => new Map<string, RegExpExecArray[]>(), new WeakMap());
const keyOf = memoize((pattern: RegExp) => String(pattern), new WeakMap());

/** The matches of a pattern, or its first if it is not global. Many hooks can reach one file, so they are kept. */
export function matchesIn(code: Code, pattern: RegExp): RegExpExecArray[] {
  const known = searchesIn(code);
  const key = keyOf(pattern);
  let matches = known.get(key);
  if (!matches) {
    const found = pattern.global ? [...code.text.matchAll(pattern)] : [pattern.exec(code.text)];
    matches = found.filter((match) => match !== null);
    known.set(key, matches);
  }
  return matches;
}

export const someMatch = (files: Code[], pattern: RegExp): boolean =>
  files.some((code) => matchesIn(code, pattern).length > 0);

export const lineAt = ({ text }: Code, index: number): number => (text.slice(0, index).match(/\n/g)?.length ?? 0) + 1;
