import fs from 'node:fs';
import path from 'node:path';
import type { TranscriptSource } from '../model/transcript.ts';
import { sha256 } from '../util/builtins.ts';
import { type Line, linesFromEnd } from '../util/json-lines.ts';
import { withMutex } from '../util/mutex.ts';
import { type Conversion, claudeLines, newConversion } from './claude-lines.ts';
import { recordsFromEnd, type TranscriptFormat } from './format.ts';
import type { DecodeCall } from './transcript.ts';

const STALE_LOCK_MS = 60_000;
const LINES_PER_WRITE = 1000;
const TAIL_BYTES = 128;

/** How far the copy has got. It is written last, so whatever a killed process added beyond it is cut off again. */
interface Progress {
  format: 1;
  /** How much of the host's file is in the copy, and how that part ends. */
  sourceBytes: number;
  sourceTail: string;
  copyBytes: number;
  conversion: Conversion;
}

/** Adds what is new in the host's `file` to its copy in Claude's format, and gives the copy's path. */
export function updateClaudeFile(
  file: string,
  dir: string,
  input: TranscriptSource['input'],
  format: TranscriptFormat,
  decodeCall: DecodeCall,
): string {
  const folder = path.join(dir, sha256(file).slice(0, 16));
  // Scripts take the session's id from the file's name, as it is on Claude.
  const copy = path.join(folder, `${input.session_id.replace(/[^\w-]/g, '_').slice(-200) || 'session'}.jsonl`);
  const progressFile = `${copy}.progress`;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });

  withMutex(path.join(folder, 'lock'), STALE_LOCK_MS, () => {
    const progress = validProgress(progressFile, file, copy);
    // The host may write meanwhile, so the newest line comes from the same reading as the rest.
    const added = linesFromEnd(file, progress.sourceBytes);
    const newest: Line | undefined = added.next().value;
    const records = newest ? [...recordsFromEnd(startingWith(newest, added), format)].reverse() : [];
    const lines = claudeLines(records, progress.conversion, input, decodeCall);

    fs.appendFileSync(copy, '', { mode: 0o600 });
    fs.truncateSync(copy, progress.copyBytes);
    for (let start = 0; start < lines.length; start += LINES_PER_WRITE) {
      const texts = lines.slice(start, start + LINES_PER_WRITE).map((line) => `${JSON.stringify(line)}\n`);
      fs.appendFileSync(copy, texts.join(''));
    }
    if (!newest) return;
    const sizes = { sourceBytes: newest.end, sourceTail: tailOf(file, newest.end), copyBytes: fs.statSync(copy).size };
    fs.writeFileSync(progressFile, JSON.stringify({ ...progress, ...sizes }), { mode: 0o600 });
  });
  return copy;
}

function* startingWith<T>(first: T, rest: Iterable<T>): Generator<T> {
  yield first;
  yield* rest;
}

/** The stored progress, or else the start: a host may have rewritten its file, and a script may have cut the copy. */
function validProgress(progressFile: string, file: string, copy: string): Progress {
  try {
    const stored: Progress = JSON.parse(fs.readFileSync(progressFile, 'utf8'));
    const isIntact =
      tailOf(file, stored.sourceBytes) === stored.sourceTail && fs.statSync(copy).size >= stored.copyBytes;
    if (stored.format === 1 && isIntact) return stored;
  } catch {
    // One of the three files is missing or damaged.
  }
  return { format: 1, sourceBytes: 0, sourceTail: '', copyBytes: 0, conversion: newConversion() };
}

/** The last bytes before the offset `end`. */
function tailOf(file: string, end: number): string {
  const bytes = Buffer.alloc(Math.min(TAIL_BYTES, end));
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, bytes, 0, bytes.length, end - bytes.length);
  } finally {
    fs.closeSync(descriptor);
  }
  return bytes.toString('base64');
}
