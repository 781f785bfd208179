import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { error, HookwrightError } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { isObject } from '../model/json.ts';

// Each edit parses the text again, so past this many a list is replaced whole.
const MAX_ITEM_EDITS = 40;
const AS_SAVED = { allowTrailingComma: true, allowEmptyContent: true };

export function isJson(text: string): boolean {
  const errors: ParseError[] = [];
  parse(text, errors, AS_SAVED);
  return !errors.length;
}

/** Parses a JSON object as people save it, comments and trailing commas included. */
export function parseJsonObject(text: string, file: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, AS_SAVED) ?? {};
  const [first] = errors;
  if (!first && isObject(value)) return value;
  const lines = text.slice(0, first?.offset ?? 0).split('\n');
  const at = { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  const why = first
    ? printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase()
    : 'it does not hold an object';
  throw new HookwrightError([error('bad-json', `This is not valid JSON: ${why}.`, 'Correct the file there.', at)]);
}

/** Changes only what differs, so that the user's comments, order and indentation stay. */
export function editJson(text: string, before: JsonObject, after: JsonObject): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  let result = text;
  const set = (path: JSONPath, value: unknown, isArrayInsertion = false) => {
    if (value === undefined) result = without(result, path);
    else
      result =
        withAdded(result, path, value, indent, isArrayInsertion) ??
        applyEdits(result, modify(result, path, value, { formattingOptions, isArrayInsertion }));
  };
  const visit = (path: JSONPath, was: unknown, now: unknown): void => {
    if (isDeepStrictEqual(was, now)) return;
    if (isObject(was) && isObject(now)) {
      for (const key of Object.keys({ ...was, ...now })) visit([...path, key], was[key], now[key]);
    } else if (Array.isArray(was) && Array.isArray(now)) visitList(path, was, now);
    else set(path, now);
  };
  const visitList = (path: JSONPath, was: unknown[], now: unknown[]) => {
    const [wasTexts, nowTexts] = [was, now].map((list) => list.map((item) => JSON.stringify(item))) as [
      string[],
      string[],
    ];
    const changes = diffArrays(wasTexts, nowTexts, { maxEditLength: MAX_ITEM_EDITS });
    if (!changes) return set(path, now);
    let index = 0;
    for (const [at, { added, removed, value }] of changes.entries()) {
      // An item that is replaced is edited in place.
      const partner = removed ? changes[at + 1] : changes[at - 1];
      const paired = partner && (removed ? partner.added : partner.removed) ? partner.count : 0;
      for (const [offset, item] of value.entries()) {
        if (removed && offset < paired) visit([...path, index], JSON.parse(item), now[index++]);
        else if (removed) set([...path, index], undefined);
        else if (added && offset >= paired) set([...path, index], now[index++], true);
        else if (!added) index++;
      }
    }
  };
  visit([], before, after);
  return result;
}

/**
 * Adds a key or an item beside others. The library's own insertion lays out the neighbour's line anew, and takes its
 * comment. Undefined where the value replaces one, or has no neighbour.
 */
function withAdded(text: string, path: JSONPath, value: unknown, step: string, isItem: boolean): string | undefined {
  const tree = parseTree(text);
  const parent = tree && findNodeAtLocation(tree, path.slice(0, -1));
  const key = path.at(-1) as string | number;
  const previous = parent?.children?.[isItem ? Number(key) - 1 : parent.children.length - 1];
  if (!parent || !previous || (!isItem && (parent.type !== 'object' || findNodeAtLocation(parent, [key]))))
    return undefined;

  const label = isItem ? '' : `${JSON.stringify(key)}: `;
  const end = previous.offset + previous.length;
  const [head, tail] = [text.slice(0, end), text.slice(end)];
  const newLine = /\r?\n[ \t]*$/.exec(text.slice(parent.offset, previous.offset))?.[0];
  if (!newLine) return `${head}, ${label}${JSON.stringify(value)}${tail}`;

  // A comma and a comment on the neighbour's line stay there.
  const [rest = '', comma = '', comment = ''] = /^([ \t]*,)?([ \t]*(?:\/\/.*|\/\*.*?\*\/))?/.exec(tail) ?? [];
  const lines = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine);
  return `${head}${comma || ','}${comment}${lines}${comma && ','}${tail.slice(rest.length)}`;
}

/** The library's own removal takes the neighbours' comments with it, and can break a list that has no spaces. */
function without(text: string, path: JSONPath): string {
  const tree = parseTree(text);
  const value = tree && findNodeAtLocation(tree, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  if (!node) return text;
  const scanner = createScanner(text, true);
  const commaAfter = (sibling = node) => {
    scanner.setPosition(sibling.offset + sibling.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const previous = node.parent?.children?.findLast((sibling) => sibling.offset < node.offset);
  const comma = commaAfter() ?? (previous && commaAfter(previous));
  const cut = (from: number, to: number) =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const [head, tail] = [cut(0, node.offset), cut(node.offset + node.length, text.length)];
  // A line that is left empty goes too.
  if (/^[ \t]*\r?\n/.test(tail)) return head.replace(/\r?\n[ \t]*$|[ \t]+$/, '') + tail;
  // Within a line, so does the space that set the entry apart.
  return (previous ? head.replace(/(\S) $/, '$1') : head) + tail;
}
