import fs from 'node:fs';
import path from 'node:path';

const EXPIRY_MS = 30 * 24 * 60 * 60 * 1000;

export function isExpired(file: string): boolean {
  return Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > EXPIRY_MS;
}

export function removeExpired(dir: string, ageMs = EXPIRY_MS): void {
  for (const name of fs.readdirSync(dir)) {
    const file = path.join(dir, name);
    const changed = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > ageMs) fs.rmSync(file, { force: true, recursive: true });
  }
}
