import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readStart } from 'lib/text/files.ts';
import { oneLine } from 'lib/text/text.ts';

/** Enough for the text of a long session. The limit keeps one stray log from slowing every prompt. */
export const MAX_MEGABYTES = 2;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$/ms;

/** Of a longer note, only the start is searched and shown. */
export function readNote(vault: string, path: string): { frontMatter: string; body: string; isCut: boolean } {
  const file = join(vault, path);
  const { size } = statSync(file);
  const maxBytes = MAX_MEGABYTES * 1_000_000;
  const isCut = size > maxBytes;
  const text = readStart(file, Math.min(size, maxBytes));
  const match = text.trimStart().startsWith('---') ? FRONT_MATTER.exec(text) : null;
  if (match?.index !== 0) return { frontMatter: '', body: text.trim(), isCut };
  // YAML lets all the properties be indented alike.
  const indent = /^([ \t]*)[^\s#]/m.exec(match[1] ?? '')?.[1] ?? '';
  const frontMatter = (match[1] ?? '').replace(new RegExp(`^${indent}`, 'gm'), '');
  return { frontMatter, body: text.slice(match[0].length).trim(), isCut };
}

export function readBody(vault: string, path: string): string {
  return readNote(vault, path).body;
}

/** How Obsidian links to the note. */
export function link(path: string): string {
  return `[[${oneLine(path.replace(/\.md$/i, ''))}]]`;
}

export function presentNote(vault: string, path: string, text: string): string {
  return `${link(path)} (${oneLine(join(vault, path))}):\n${text}`;
}
