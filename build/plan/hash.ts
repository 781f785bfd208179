import { createHash, hash } from 'node:crypto';
import { memoize } from '../util/memoize.ts';

const digest = (content: Buffer | string) => hash('sha256', content).slice(0, 32);
// Hosts share a mirrored file's buffer, so each is hashed once.
const digestOnce = memoize<Buffer, string>(digest, new WeakMap());

/** The first half of a SHA-256. */
export const hashOf = (content: Buffer | string): string =>
  typeof content === 'string' ? digest(content) : digestOnce(content);

export function hashOfChunks(chunks: Iterable<Buffer | string>): string {
  const running = createHash('sha256');
  for (const chunk of chunks) running.update(chunk);
  return running.digest('hex').slice(0, 32);
}
