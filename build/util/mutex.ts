import fs from 'node:fs';
import path from 'node:path';
import { codeOf, isAlive, sleep } from './builtins.ts';
import { whenNotBusy } from './busy.ts';

/**
 * Runs `work` while no other process holds `dir`. Each contender puts a file named by its pid there and goes ahead
 * only if it is alone. A dead holder's file can then be removed with no race, so a kill never leaves a lock behind.
 * `staleMs` covers a pid that has been reused.
 */
export function withMutex<T>(dir: string, staleMs: number, work: () => T): T {
  const mine = path.join(dir, String(process.pid));
  fs.mkdirSync(path.dirname(dir), { recursive: true });
  while (!whenNotBusy(() => tryEnter(dir, mine, staleMs))) sleep(1 + Math.random() * 12);
  try {
    return work();
  } finally {
    fs.rmSync(mine, { force: true });
    try {
      fs.rmdirSync(dir);
    } catch {
      // The next holder is already in.
    }
  }
}

function tryEnter(dir: string, mine: string, staleMs: number): boolean {
  try {
    fs.mkdirSync(dir);
  } catch (cause) {
    if (codeOf(cause) !== 'EEXIST') throw cause;
  }
  try {
    if (hasRival(dir, staleMs)) return false;
    fs.writeFileSync(mine, '');
    if (!hasRival(dir, staleMs)) return true;
    fs.unlinkSync(mine);
  } catch (cause) {
    // The last holder removed the folder meanwhile.
    if (codeOf(cause) !== 'ENOENT') throw cause;
  }
  return false;
}

function hasRival(dir: string, staleMs: number): boolean {
  return fs.readdirSync(dir).some((name) => {
    // A holder may keep more files here, each starting with its pid.
    const pid = Number.parseInt(name, 10);
    if (pid === process.pid) return false;
    const file = path.join(dir, name);
    const since = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    if (since === undefined) return false;
    if (pid > 0 && isAlive(pid) && Date.now() - since < staleMs) return true;
    fs.rmSync(file, { force: true });
    return false;
  });
}
