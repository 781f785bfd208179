import fs from 'node:fs';
import path from 'node:path';
import type { HookState } from '../model/hook.ts';
import { asObject } from '../model/json.ts';
import { fileNameFor, isExpired, privateDir, removeExpired } from './folders.ts';
import { withMutex } from './mutex.ts';

const FORMAT = 1;

/** One JSON file for each session, replaced whole, so a reader needs no lock. */
export function openState(dir: () => string, session: string): HookState {
  const file = () => path.join(dir(), `${fileNameFor(session)}.json`);
  return {
    get: <T>(key: string) => read(file()).get(key) as T | undefined,
    update<T>(key: string, change: (current: T | undefined) => T): T {
      const target = file();
      if (!fs.existsSync(target)) removeExpired(privateDir(path.dirname(target)));
      return withMutex(`${target}.lock`, 60_000, () => {
        const values = read(target);
        const next = change(values.get(key) as T | undefined);
        if (next instanceof Promise) throw new Error('state.update needs a synchronous function');
        const text = JSON.stringify({ format: FORMAT, values: Object.fromEntries(values.set(key, next)) });
        fs.writeFileSync(`${target}.tmp`, text, { mode: 0o600 });
        fs.renameSync(`${target}.tmp`, target);
        return next;
      });
    },
  };
}

function read(file: string): Map<string, unknown> {
  const text = isExpired(file) ? '' : fs.readFileSync(file, 'utf8');
  // A power cut can leave the renamed file empty.
  return new Map(text ? Object.entries(asObject(JSON.parse(text).values)) : []);
}
