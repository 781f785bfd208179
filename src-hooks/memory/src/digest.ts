import { createHash } from 'node:crypto';

/** Names in the vault are made from this, so it must never change. */
export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
