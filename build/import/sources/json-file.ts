import fs from 'node:fs';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { error, HookwrightError } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Locate } from '../../model/plugin.ts';
import { parseJsonObject } from '../../output/json-edit.ts';
import { readText } from '../../source/text.ts';
import { isInside, relativePath } from '../../util/paths.ts';

export interface JsonFile {
  absolute: string;
  value: JsonObject;
  at: Locate;
  /** The keys that the object at `key` has more than once. Only the last of each is in `value`. */
  repeats(key: (string | number)[]): string[];
}

const MAX_BYTES = 8 * 1024 * 1024;

/** A JSON object as people save it. Throws an error that names the file, the place and the cause. */
export function readJson(absolute: string, projectDir: string): JsonFile {
  const file = shownPath(absolute, projectDir);
  const refuse = (message: string) => new HookwrightError([error('bad-json', message, 'Correct it.', { file })]);
  if (!fs.statSync(absolute).isFile()) throw refuse('This is not a file.');
  const text = readText(absolute, file, MAX_BYTES);
  if (!text.trim()) throw refuse('The file is empty.');
  let tree: Node | undefined;
  const at: Locate = (...key) => {
    tree ??= parseTree(text);
    const node = tree && findNodeAtLocation(tree, key);
    if (!key.length || !node) return key.length ? at(...key.slice(0, -1)) : { file };
    const before = text.slice(0, node.offset);
    return { file, line: before.split('\n').length, column: node.offset - before.lastIndexOf('\n') };
  };
  const repeats: JsonFile['repeats'] = (key) => {
    tree ??= parseTree(text);
    const node = tree && findNodeAtLocation(tree, key);
    const names: string[] =
      node?.type === 'object' ? (node.children ?? []).map((each) => each.children?.[0]?.value) : [];
    const seen = new Set<string>();
    return [...new Set(names.filter((name) => seen.has(name) || !seen.add(name)))];
  };
  try {
    return { absolute, value: parseJsonObject(text, file), at, repeats };
  } catch (cause) {
    throw cause instanceof RangeError ? refuse('It is nested too deeply to read.') : cause;
  }
}

/** For a file that nobody asked to import, whose faults must not stop the import. */
export function readJsonIfValid(absolute: string, projectDir: string): JsonFile | undefined {
  try {
    return fs.existsSync(absolute) ? readJson(absolute, projectDir) : undefined;
  } catch (cause) {
    if (cause instanceof HookwrightError) return undefined;
    throw cause;
  }
}

/** A file's path in a message: from the project, if it is in there. */
export const shownPath = (absolute: string, projectDir: string): string =>
  isInside(projectDir, absolute) ? relativePath(projectDir, absolute) : absolute;
