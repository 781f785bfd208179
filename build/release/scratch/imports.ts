import { posix as path } from 'node:path';
import { parse } from 'jsonc-parser';
import { asObject, asText } from '../../model/json.ts';
import { JS_OR_TS } from '../../util/paths.ts';

const SPECIFIER = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"`]([^'"`\n]+)/g;
const TYPE_IMPORT = /^(import|export) type [^;'"]*['"].*/gm;
/** A computed import, or code that asks where it is and so may name any file beside it. */
const OPEN_ENDED = /\b(?:require|import)\s*\((?!\s*["'][^"'\n]*["']\s*[,)])|import\.meta|__dirname|__filename/;
const HAS_SETTINGS = /"(extends|paths|baseUrl|imports)"\s*:/;

/** A bare specifier that matches `pattern` may be the file `target`. A star in both stands for the same text. */
export interface Alias {
  pattern: string;
  target: string;
}

interface Leads {
  specifiers: string[];
  aliases: Alias[];
  /** The text does not show all that the file leads to. */
  isOpenEnded?: boolean;
}

/** What a file may lead the bundler to. Only the text is searched, so it errs towards too much. */
export function leadsIn(file: string, content: Buffer): Leads {
  const text = JS_OR_TS.test(file) || file.endsWith('.json') ? content.toString() : '';
  if (JS_OR_TS.test(file)) {
    const specifiers = Array.from(text.replace(TYPE_IMPORT, '').matchAll(SPECIFIER), ([, name = '']) => name);
    return { specifiers, aliases: [], isOpenEnded: OPEN_ENDED.test(text) };
  }
  const settings = asObject(HAS_SETTINGS.test(text) ? parse(text) : {});
  const { paths, baseUrl } = asObject(settings.compilerOptions);
  const base = path.join(path.dirname(file), asText(baseUrl) ?? '.');
  const patterns = { ...(baseUrl !== undefined && { '*': '*' }), ...asObject(paths), ...asObject(settings.imports) };
  const aliases = Object.entries(patterns).flatMap(([pattern, targets]) =>
    textsIn(targets).map((target) => ({ pattern, target: path.join(base, target) })),
  );
  return { specifiers: textsIn(settings.extends), aliases };
}

export function aliased(specifier: string, { pattern, target }: Alias): string[] {
  const [start = '', end] = pattern.split('*');
  if (end === undefined) return specifier === pattern ? [target] : [];
  const matches = specifier.startsWith(start) && specifier.endsWith(end);
  return matches ? [target.replace('*', () => specifier.slice(start.length, specifier.length - end.length))] : [];
}

export const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);
