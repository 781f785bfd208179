import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Pair, parseDocument } from 'yaml';
import { type Diagnostic, error, HookwrightError, type Position } from '../model/diagnostic.ts';
import type { Locate } from '../model/plugin.ts';
import { readText } from './text.ts';

const MAX_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 64;
const MAX_ALIASES = 10_000;

export interface YamlFile {
  value: unknown;
  at: Locate;
}

/** Parses a YAML file that a person wrote, and keeps the way to each key's position. Throws every syntax error. */
export function readYaml(absolute: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  // The library's own test for repeated keys is quadratic.
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, stringKeys: true };
  const document = parseDocument(readText(absolute, file, MAX_BYTES), options);
  const position = (offset = 0): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };

  const problems = [...document.errors, ...document.warnings].map(({ code, message, pos }) =>
    code === 'RESOURCE_EXHAUSTION'
      ? tooDeep(position(pos[0]))
      : error(
          'bad-yaml',
          `${message}.`,
          'Indent with spaces, and quote a value that holds YAML punctuation.',
          position(pos[0]),
        ),
  );
  if (!problems.length) inspect(document.contents, 1, position, problems);
  if (problems.length) throw new HookwrightError(problems);
  try {
    return {
      value: document.toJS({ maxAliasCount: MAX_ALIASES }),
      at: (...path) => position(offsetOf(document, path)),
    };
  } catch (cause) {
    const fix = `Define each anchor before its use, and keep aliases under ${MAX_ALIASES} expansions.`;
    throw new HookwrightError([error('bad-yaml', `${(cause as Error).message}.`, fix, { file })]);
  }
}

const tooDeep = (at: Position) => error('too-large', `It nests over ${MAX_DEPTH} levels deep.`, 'Flatten it.', at);

function inspect(
  node: unknown,
  depth: number,
  position: (offset?: number) => Position,
  problems: Diagnostic[],
  open: string[] = [],
): void {
  if (!isNode(node)) return;
  const at = () => position(node.range?.[0]);
  if (depth > MAX_DEPTH) return void problems.push(tooDeep(at()));
  if (isAlias(node)) {
    if (open.includes(node.source)) {
      problems.push(error('bad-yaml', `The alias *${node.source} stands inside its own anchor.`, 'Remove it.', at()));
    }
    return;
  }
  const descend = (child: unknown) =>
    inspect(child, depth + 1, position, problems, node.anchor ? [...open, node.anchor] : open);
  if (isSeq(node)) node.items.forEach(descend);
  if (!isMap(node)) return;
  const seen = new Set<unknown>();
  for (const { key, value } of node.items) {
    if (isScalar(key) && seen.has(key.value)) {
      problems.push(
        error('bad-yaml', `The key "${key.value}" stands twice.`, 'Rename or remove one.', position(key.range?.[0])),
      );
    }
    if (isScalar(key)) seen.add(key.value);
    descend(value);
  }
}

const pairIndex = new WeakMap<object, Map<string, Pair>>();

function offsetOf(document: Document, path: (string | number)[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    let named: unknown;
    if (isMap(node)) {
      if (!pairIndex.has(node)) pairIndex.set(node, new Map(node.items.map((pair) => [String(pair.key), pair])));
      const pair = pairIndex.get(node)?.get(String(step));
      [named, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) named = node = node.items[Number(step)];
    if (!isNode(named)) break;
    offset = named.range?.[0] ?? offset;
  }
  return offset;
}
