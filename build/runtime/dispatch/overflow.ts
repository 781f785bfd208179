import fs from 'node:fs';
import path from 'node:path';
import { RESULTS } from '../../model/results.ts';
import { removeExpired } from '../../util/expiry.ts';
import { privateDir } from '../store/folders.ts';
import type { DispatchSession } from './session.ts';

const GAP = RESULTS.context.merge.join;
const CUT = ' […]';

/** Joins the hooks' texts. Over the host's cap, each keeps a fair share, and a file holds them whole. */
export function fitContext(session: DispatchSession, pieces: string[], cap = Number.POSITIVE_INFINITY): string {
  const whole = pieces.join(GAP);
  if (whole.length <= cap) return whole;
  let pointer: string;
  try {
    const dir = privateDir(path.join(session.dataDir(), 'context'));
    removeExpired(dir);
    const file = path.join(dir, `${Date.now()}-${process.pid}.md`);
    fs.writeFileSync(file, whole, { mode: 0o600 });
    pointer = `This context was cut to fit. Its full text is in ${file}`;
  } catch {
    pointer = 'This context was cut to fit.';
  }
  const share = fairShare(pieces, cap - pointer.length - pieces.length * (GAP.length + CUT.length));
  const shown = pieces.map((piece) => (piece.length <= share ? piece : cut(piece, share) + CUT));
  return cut([pointer, ...shown].join(GAP), cap);
}

/** The longest length that all pieces can be held to, so that short ones stay whole. */
function fairShare(pieces: string[], room: number): number {
  const lengths = pieces.map((piece) => piece.length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(0, share);
    left -= length;
  }
  return room;
}

// Half a surrogate pair makes some model APIs refuse the request.
const cut = (text: string, length: number) => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
