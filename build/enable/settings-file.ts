import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, patch } from '@decimalturn/toml-patch';
import { diffArrays } from 'diff';
import fs from 'fs-extra';
import { stringify } from 'smol-toml';
import { error, HookwrightError } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { asObject, isObject, prettyJson } from '../model/json.ts';
import { editJson, parseJsonObject } from '../output/json-edit.ts';
import { wrongShape } from '../plan/shared-files/shapes.ts';
import { decodeUtf8 } from '../source/text.ts';

const BOM = '\uFEFF';

/** A host's settings in JSON or TOML, as the user saved them. */
export interface SettingsFile {
  exists: boolean;
  settings: JsonObject;
  /** The file's text with these settings. Only what differs changes, so comments and layout stay. */
  textWith(next: JsonObject): string;
}

export function openSettings(dir: string, file: string): SettingsFile {
  const absolute = path.join(dir, file);
  const exists = fs.existsSync(absolute);
  const bytes = exists ? fs.readFileSync(absolute) : Buffer.alloc(0);
  const text = decodeUtf8(bytes, file);
  const bom = bytes.toString('utf8', 0, 3) === BOM ? BOM : '';
  const isToml = file.endsWith('.toml');
  const settings = isToml ? parseToml(text, file) : parseJsonObject(text, file);
  return {
    exists,
    settings,
    textWith(next) {
      checkShapes(settings, next, file);
      if (!text.trim()) return isToml ? stringify(next) : prettyJson(next);
      return bom + (isToml ? editToml(text, settings, next, file) : editJson(text, settings, next));
    },
  };
}

/** A key that must hold a list or an object, and holds something else, is the user's to correct. */
function checkShapes(before: JsonObject, after: JsonObject, file: string): void {
  for (const [key, wanted] of Object.entries(after)) {
    const found = Object.hasOwn(before, key) ? before[key] : undefined;
    if (found === undefined || found === null || found === wanted) continue;
    if (isObject(wanted) && isObject(found)) checkShapes(found, wanted, file);
    else if (isObject(wanted) || (Array.isArray(wanted) && !Array.isArray(found))) throw wrongShape(file, key, wanted);
  }
}

function parseToml(text: string, file: string): JsonObject {
  try {
    // The parser's tables have no prototype, and would never equal a copy of them.
    return structuredClone(parse(text));
  } catch (cause) {
    const { message, line, column = 0 } = cause as Error & { line?: number; column?: number };
    const [why, at] = [message.split('\n').at(-1), { file, line, column: column + 1 }];
    throw new HookwrightError([error('bad-toml', `This is not valid TOML: ${why}.`, 'Correct the file there.', at)]);
  }
}

function editToml(text: string, before: JsonObject, next: JsonObject, file: string): string {
  // New tables at the end leave every byte above them alone.
  const appended = withTablesAdded(text, before, next);
  if (tomlMeans(appended, next)) return appended;
  // A trailing comma in an inline table is not TOML 1.0.
  const patched = withOwnLineEnds(text, patch(text, next, { inlineTableStart: 2, trailingComma: false }));
  if (tomlMeans(patched, next)) return patched;
  const message = 'The entries cannot be changed without a change to other settings.';
  throw new HookwrightError([error('bad-toml', message, 'Change the entries by hand.', { file })]);
}

/** The patcher drops spaces at the end of every line, and gives all lines one ending. This undoes that for the lines that it kept. */
function withOwnLineEnds(text: string, patched: string): string {
  const [before, after] = [text, patched].map((each) => each.split(/(?<=\n)/)) as [string[], string[]];
  const isSame = (one: string, other: string) =>
    one.trimEnd() === other.trimEnd() && one.endsWith('\n') === other.endsWith('\n');
  // The diff takes the lines that both sides share from its second argument.
  return diffArrays(after, before, { comparator: isSame })
    .flatMap(({ added, value }) => (added ? [] : value))
    .join('');
}

function withTablesAdded(text: string, before: JsonObject, next: JsonObject): string {
  const added = Object.entries(next).flatMap(([key, tables]) => {
    const fresh = Object.entries(asObject(tables)).filter(([name]) => !Object.hasOwn(asObject(before[key]), name));
    return fresh.length ? [[key, Object.fromEntries(fresh)]] : [];
  });
  const tables = `${text.endsWith('\n') ? '' : '\n'}\n${stringify(Object.fromEntries(added))}`;
  return text + (text.includes('\r\n') ? tables.replaceAll('\n', '\r\n') : tables);
}

function tomlMeans(text: string, settings: JsonObject): boolean {
  try {
    return isDeepStrictEqual(parseToml(text, ''), settings);
  } catch {
    // An inline table, for one, cannot be added to from below.
    return false;
  }
}
