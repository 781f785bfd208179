import fs from 'node:fs';
import type { JsonObject } from '../model/hook.ts';
import { isObject } from '../model/json.ts';
import { codeOf } from './builtins.ts';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

export interface Line {
  value: JsonObject;
  /** The offset of the byte after its JSON. */
  end: number;
}

/**
 * The lines of JSON that begin at the offset `from` or later, the last one first. A missing file has none, and a line
 * that does not parse, such as one that is still being written, is passed over.
 */
export function* linesFromEnd(file: string, from = 0): Generator<Line> {
  const descriptor = openIfPresent(file);
  if (descriptor === undefined) return;
  try {
    let position = fs.fstatSync(descriptor).size;
    let end = position;
    // The later parts of a line whose start is in a chunk that is still to be read.
    let rest: Buffer[] = [];
    while (position > from) {
      const length = Math.min(CHUNK_BYTES, position - from);
      position -= length;
      let chunk = Buffer.alloc(length);
      fs.readSync(descriptor, chunk, 0, length, position);
      for (let newline = chunk.lastIndexOf(NEWLINE); newline >= 0; newline = chunk.lastIndexOf(NEWLINE)) {
        yield* parsed([chunk.subarray(newline + 1), ...rest], end);
        chunk = chunk.subarray(0, newline);
        end = position + newline;
        rest = [];
      }
      rest.unshift(chunk);
    }
    yield* parsed(rest, end);
  } finally {
    fs.closeSync(descriptor);
  }
}

function parsed(parts: Buffer[], end: number): Line[] {
  try {
    const value: unknown = JSON.parse(Buffer.concat(parts).toString() || 'null');
    return isObject(value) ? [{ value, end }] : [];
  } catch {
    return [];
  }
}

function openIfPresent(file: string): number | undefined {
  try {
    return fs.openSync(file, 'r');
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT' || codeOf(cause) === 'ENOTDIR') return undefined;
    throw cause;
  }
}
