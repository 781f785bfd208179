import { isDeepStrictEqual } from 'node:util';
import { isAlias, isMap, isScalar, parseDocument, type YAMLMap } from 'yaml';
import { error, HookwrightError } from '../model/diagnostic.ts';

// The same offsets, as one character stands in for another.
const parse = (text: string) => parseDocument(text.replace(/\r(?!\n)/g, '\n'), { merge: true, uniqueKeys: false });
const valuesOf = (text: string) => parse(text).toJS({ maxAliasCount: -1 });

/**
 * A registry's text with this version, and every other byte as it was. One that inherits its version is left alone,
 * unless `add` is set.
 */
export function withVersion(text: string, version: string, { file, add }: { file: string; add: boolean }): string {
  const before = valuesOf(text);
  if (before.version === version || (!before.version && !add)) return text;
  const document = parse(text);
  const written = document.get('version', true);
  const node = isAlias(written) ? written.resolve(document) : written;
  let edited = text;
  if (isScalar(node) && node.range) {
    const [start, end] = node.range;
    const scalar = before.version ? text.slice(start, end).replace(before.version, version) : ` ${version} `;
    edited = text.slice(0, start) + scalar + text.slice(end);
  } else if (isMap(document.contents)) edited = withLine(text, document.contents, `version: ${version}`);

  // Whatever shares the version through an anchor is meant to follow it.
  const after = parse(edited).errors.length ? {} : valuesOf(edited);
  const isShared = isScalar(node) && node.anchor;
  if (after.version === version && (isShared || isDeepStrictEqual(after, { ...before, version }))) return edited;
  const fix = `Write it as \`version: ${before.version ?? version}\` on a line of its own.`;
  throw new HookwrightError([error('bad-value', 'The version cannot be changed as it is written.', fix, { file })]);
}

/** Adds a line after `name`, with its indent and the file's line ending. */
function withLine(text: string, map: YAMLMap, line: string): string {
  const pair = map.items.find(({ key }) => isScalar(key) && key.value === 'name');
  if (!isScalar(pair?.key) || !isScalar(pair.value) || !pair.key.range || !pair.value.range) return text;
  const valueEnd = pair.value.range[1];
  if (map.flow) return `${text.slice(0, valueEnd)}, ${line}${text.slice(valueEnd)}`;
  const indent = / *$/.exec(text.slice(0, pair.key.range[0]))?.[0];
  const end = valueEnd - 1 + text.slice(valueEnd - 1).search(/\r|\n|$/);
  return `${text.slice(0, end)}${/\r\n?|\n/.exec(text)?.[0] ?? '\n'}${indent}${line}${text.slice(end)}`;
}
