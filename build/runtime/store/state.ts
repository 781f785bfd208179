import fs from 'node:fs';
import path from 'node:path';
import type { HookState } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import type { DataHome } from '../../model/protocol.ts';
import { whenNotBusy } from '../../util/busy.ts';
import { isExpired, removeExpired } from '../../util/expiry.ts';
import { withMutex } from '../../util/mutex.ts';
import { ownDataDir } from '../../util/user-folders.ts';
import { fileNameFor, privateDir } from './folders.ts';

const FORMAT = 1;

type Change = (current: unknown) => unknown;

/** One JSON file for each session, replaced whole, so a reader needs no lock. Throws if the disk refuses. */
export function openState(dir: () => string, session: string, onDamage?: (file: string) => void): HookState {
  const file = () => path.join(dir(), `${fileNameFor(session)}.json`);
  /** The updates that are under way, outermost first, each with the later changes of its own key. */
  const open: { key: string; nested: Change[] }[] = [];

  function updateLocked(key: string, change: Change): unknown {
    const before = read(file()).values.get(key);
    const nested: Change[] = [];
    const outer = open.findLast((each) => each.key === key);
    open.push({ key, nested });
    let next: unknown;
    try {
      // The outer result replaces what a nested update of the same key stored, so that update is made again.
      next = applyChange(change, before);
      for (const again of [...nested]) next = applyChange(again, next);
    } finally {
      open.pop();
    }
    outer?.nested.push(change);
    const { values, damaged } = read(file());
    if (damaged) {
      fs.renameSync(file(), `${file()}.damaged`);
      onDamage?.(`${file()}.damaged`);
    }
    const text = JSON.stringify({ format: FORMAT, values: Object.fromEntries(values.set(key, next)) });
    fs.writeFileSync(`${file()}.tmp`, text, { mode: 0o600 });
    whenNotBusy(() => fs.renameSync(`${file()}.tmp`, file()));
    return next;
  }

  return {
    get: <T>(key: string) => read(file()).values.get(key) as T | undefined,
    update<T>(key: string, change: (current: T | undefined) => T): T {
      const work = () => updateLocked(key, change as Change) as T;
      if (open.length) return work();
      if (!fs.existsSync(file())) removeExpired(privateDir(dir()));
      return withMutex(`${file()}.lock`, 60_000, work);
    },
  };
}

/**
 * Where a plugin that has hooks of both scopes keeps its state, as either copy may run the next call. A session that
 * began with version 0.1.0 has its file in the copy's own data folder, and brings it along.
 */
export function sharedStateDir({ host, plugin }: DataHome, dataDir: string, session: string): string {
  const dir = path.join(ownDataDir(host, plugin), 'state');
  const [former = '', shared = ''] = [path.join(dataDir, 'state'), dir].map((each) =>
    path.join(each, `${fileNameFor(session)}.json`),
  );
  if (fs.existsSync(former) && !fs.existsSync(shared) && privateDir(dir)) fs.copyFileSync(former, shared);
  return dir;
}

/** A hook's state. Where the disk refuses, values last for this event only: a counter must not deny every call. */
export function withMemoryFallback(stored: HookState, onFailure: (cause: unknown) => void): HookState {
  const unsaved = new Map<string, unknown>();
  const get = <T>(key: string) => {
    try {
      return (unsaved.has(key) ? unsaved.get(key) : stored.get(key)) as T | undefined;
    } catch {
      return undefined;
    }
  };
  return {
    get,
    update<T>(key: string, change: (current: T | undefined) => T): T {
      let changed: { value: T } | undefined;
      let changing = false;
      const tracked = (current: T | undefined) => {
        changing = true;
        changed = { value: change(current) };
        changing = false;
        return changed.value;
      };
      try {
        if (!unsaved.has(key)) return stored.update(key, tracked);
      } catch (cause) {
        // Only the disk's errors have a system call, and those from inside `change` are the hook's own.
        if (changing || !(cause as NodeJS.ErrnoException).syscall) throw cause;
        onFailure(cause);
      }
      const next = changed ? changed.value : (applyChange(change as Change, get(key)) as T);
      unsaved.set(key, next);
      return next;
    },
  };
}

function applyChange(change: Change, current: unknown): unknown {
  const next = change(current);
  if (next instanceof Promise) throw new Error('state.update needs a synchronous function');
  return next;
}

function read(file: string): { values: Map<string, unknown>; damaged?: true } {
  // A power cut can leave the renamed file empty.
  const text = isExpired(file) ? '' : fs.readFileSync(file, 'utf8');
  try {
    return { values: new Map(text ? Object.entries(asObject(JSON.parse(text).values)) : []) };
  } catch {
    return { values: new Map(), damaged: true };
  }
}
