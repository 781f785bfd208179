import fs from 'node:fs';
import { error, HookwrightError } from '../model/diagnostic.ts';

/** Reads a file that a person wrote: UTF-8, with or without a BOM, with any line ending. `file` names it in errors. */
export function readText(absolute: string, file: string, maxBytes: number): string {
  const refuse = (code: string, message: string, fix: string) =>
    new HookwrightError([error(code, message, fix, { file })]);
  if (fs.statSync(absolute).size > maxBytes) {
    throw refuse('too-large', `The file is over the limit of ${maxBytes >> 20} MB.`, 'Split it, or make it smaller.');
  }
  const bytes = fs.readFileSync(absolute);
  try {
    if (!bytes.includes(0)) return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    // Reported below, with UTF-16.
  }
  throw refuse('not-utf8', 'The file is not UTF-8 text.', 'Save it as UTF-8.');
}
