import fs from 'node:fs';
import { hashOf, hashOfChunks } from '../plan/hash.ts';
import type { PlannedFile } from '../plan/types.ts';

const MAX_HELD_BYTES = 8 << 20;
const CHUNK_BYTES = 1 << 16;

/** A file in the output, as it is on disk. */
export interface FoundFile {
  /** Absent for a large file. Each host has a copy, so holding them all would take many times its size. */
  content?: Buffer;
  hash(): string;
  /** The hash that it would have with each CRLF turned into LF. */
  hashWithLf(): string;
}

export function readFound(file: string): FoundFile {
  const { size } = fs.statSync(file);
  const content = size > MAX_HELD_BYTES ? undefined : fs.readFileSync(file);
  const chunks = () => (content ? [content] : readChunks(file));
  let hash: string | undefined;
  return {
    content,
    hash: () => (hash ??= content ? hashOf(content) : hashOfChunks(chunks())),
    hashWithLf: () => hashOfChunks(withLf(chunks())),
  };
}

const compared = Buffer.allocUnsafeSlow(1 << 18);

/** Whether the file has this content and exec bit. Nearly every file has, so this keeps no copy of it. */
export function isAsPlanned(file: string, { content, executable }: PlannedFile): boolean {
  const descriptor = fs.openSync(file, 'r');
  try {
    const { size, mode } = fs.fstatSync(descriptor);
    if (size !== content.length) return false;
    if (process.platform !== 'win32' && ((mode & 0o100) !== 0) !== executable) return false;
    for (let at = 0; at < size; ) {
      const count = fs.readSync(descriptor, compared, 0, Math.min(compared.length, size - at), at);
      if (!count || compared.compare(content, at, at + count, 0, count) !== 0) return false;
      at += count;
    }
    return true;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Each chunk is valid only until the next is read. */
function* readChunks(file: string): Iterable<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = fs.openSync(file, 'r');
  try {
    for (let size = fs.readSync(descriptor, buffer); size > 0; size = fs.readSync(descriptor, buffer))
      yield buffer.subarray(0, size);
  } finally {
    fs.closeSync(descriptor);
  }
}

function* withLf(chunks: Iterable<Buffer>): Iterable<Buffer> {
  // A carriage return that ends a chunk waits here, since its line feed may start the next.
  let waiting = '';
  for (const chunk of chunks) {
    const text = (waiting + chunk.toString('latin1')).replaceAll('\r\n', '\n');
    waiting = text.endsWith('\r') ? '\r' : '';
    yield Buffer.from(waiting ? text.slice(0, -1) : text, 'latin1');
  }
  yield Buffer.from(waiting);
}
