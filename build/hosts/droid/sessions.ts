import fs from 'node:fs';
import path from 'node:path';

const HEAD_BYTES = 8192;
const MAX_COMPACTIONS = 200;
/** The start of a transcript that continues another: a header that names the parent, and then the summary. */
const CONTINUES = /^\{"type":"session_start".*,"parent":"([\w-]+)".*\n\{"type":"compaction_state"/;

/**
 * Droid starts a new session for each compaction that the user asks for, where Claude keeps the one it has. Hooks get
 * the id that the conversation began with, so that what they have stored under it is still theirs.
 */
export function firstSessionOf(id: string, transcript = ''): string {
  let first = id;
  for (let count = 0; transcript && count < MAX_COMPACTIONS; count++) {
    const [, parent] = CONTINUES.exec(headOf(path.join(path.dirname(transcript), `${first}.jsonl`))) ?? [];
    if (!parent) break;
    first = parent;
  }
  return first;
}

function headOf(file: string): string {
  try {
    const descriptor = fs.openSync(file, 'r');
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    const size = fs.readSync(descriptor, head);
    fs.closeSync(descriptor);
    return head.toString('utf8', 0, size);
  } catch {
    // The user may have deleted an earlier session.
    return '';
  }
}
