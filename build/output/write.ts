import fs from 'node:fs';
import path from 'node:path';
import { HOOKS_PATH } from '../adapter/manifest.ts';
import { hosts } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError, hasErrors, warning } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan } from '../plan/types.ts';
import { withMutex } from '../util/mutex.ts';
import type { FileChange } from './change.ts';
import { type Diff, diffPlan } from './diff.ts';
import { workDir } from './disk.ts';
import { besideOf, removeFile, replaceFile } from './files.ts';
import { changedLocks, formatLock, localLockPath, lockFiles, lockPath, parseLock } from './lock.ts';

const STALE_TURN_MS = 10 * 60_000;
const MANIFESTS = Object.values(hosts).flatMap(({ spec }) => spec.manifestPaths.map((manifest) => `/${manifest}`));

export interface Written {
  /** In the order that it happened. */
  written: string[];
  removed: string[];
  diagnostics: Diagnostic[];
}

/** Makes the disk match the plan. Throws, with nothing changed, if that would cost the user a file or an edit. */
export function writePlan(projectDir: string, plan: Plan, force: boolean): Written {
  const turn = path.join(projectDir, workDir(plan.out));
  const locks = [lockPath(plan.out), localLockPath(plan.out)].map((file) => path.join(projectDir, file));
  const stamp = () => locks.map((file) => fs.statSync(file, { throwIfNoEntry: false, bigint: true })?.ctimeNs).join();
  const seen = stamp();
  // While another build is writing, its unfinished work would look like hand edits, so we compare only after it.
  const first = fs.existsSync(turn) ? undefined : tryDiff(projectDir, plan, force);
  const hasWork = (diff: Diff) =>
    changedLocks(diff.lock.files, lockFiles(diff.nextLock, plan)).length > 0 ||
    diff.changes.some(({ state }) => force || state !== 'stray');
  if (first && (hasErrors(first.diagnostics) || !hasWork(first))) return apply(projectDir, plan, first, force);
  return withMutex(turn, STALE_TURN_MS, () => {
    // A killed build may have left these.
    for (const shared of first ? [] : plan.shared)
      fs.rmSync(besideOf(path.join(projectDir, shared.path)), { recursive: true, force: true });
    return apply(projectDir, plan, first && stamp() === seen ? first : diffPlan(projectDir, plan, force), force);
  });
}

function tryDiff(projectDir: string, plan: Plan, force: boolean): Diff | undefined {
  try {
    return diffPlan(projectDir, plan, force);
  } catch (cause) {
    // Another build may have changed a file that was just listed. A real fault recurs when we compare under the mutex.
    if ((cause as NodeJS.ErrnoException).syscall) return undefined;
    throw cause;
  }
}

function apply(projectDir: string, plan: Plan, diff: Diff, force: boolean): Written {
  const { lock, nextLock, diagnostics } = diff;
  if (!force) diagnostics.push(...diff.changes.flatMap(objection));
  if (hasErrors(diagnostics)) throw new HookwrightError(diagnostics);
  if (!force) diagnostics.push(...diff.changes.flatMap(unverified));
  const changes = diff.changes.filter(({ state }) => force || state !== 'stray');
  const writes = changes.filter((change) => change.after);
  const removals = changes.filter((change) => !change.after).sort((a, b) => removalRank(a) - removalRank(b));

  // The name starts with our pid, so that the next build to take the mutex removes the file if we are killed.
  const temporary = `${projectDir}/${workDir(plan.out)}/${process.pid}.tmp`;
  const folders = new Set<string>();
  const put = ({ path: file, after = Buffer.alloc(0), before, executable, shared }: Omit<FileChange, 'state'>) => {
    const target = `${projectDir}/${file}`;
    const folder = path.dirname(target);
    if (!folders.has(folder)) fs.mkdirSync(folder, { recursive: true });
    folders.add(folder);
    // The user's own file keeps its mode, and stays a link if it is one.
    if (shared && before) replaceFile(fs.realpathSync(target), after, fs.statSync(target).mode);
    else replaceFile(target, after, executable ? 0o777 : 0o666, shared ? undefined : temporary);
  };
  let locksOnDisk = lock.files;
  const putLock = (text: string) => {
    const next = lockFiles(text, plan);
    for (const file of changedLocks(locksOnDisk, next)) {
      const part = next.get(file);
      if (part === undefined) removeFile(projectDir, file);
      else put({ path: file, after: Buffer.from(part) });
    }
    locksOnDisk = next;
  };

  if (writes.length) putLock(claimingLock(diff, plan, changes));
  for (const change of removals) if (change.blocking) removeFile(projectDir, change.path);
  for (const change of writes) put(change);
  for (const change of removals) if (!change.blocking) removeFile(projectDir, change.path);
  putLock(nextLock);
  return { written: writes.map((change) => change.path), removed: removals.map((change) => change.path), diagnostics };
}

/** The lock while a build runs: both the old and the new, so that a kill leaves nothing that looks foreign. */
function claimingLock({ lock, nextLock }: Diff, plan: Plan, changes: FileChange[]): string {
  const rows: [string, string][] = [];
  const entries = [...lock.entries, ...parseLock(nextLock, plan.out).entries];
  for (const [file, hashes] of lock.hashes) for (const hash of hashes) rows.push([file, hash]);
  for (const { path: file, shared, beforeHash, after } of changes) {
    if (shared) entries.push({ file, fingerprints: shared.replaced });
    else for (const hash of [beforeHash, after && hashOf(after)]) if (hash) rows.push([file, hash]);
  }
  return formatLock(rows, [...lock.settings, ...plan.settings], entries);
}

/** Removals go in the reverse order of writing, so that no manifest names a file that is already gone. */
function removalRank({ path: file, shared }: FileChange): number {
  if (shared) return 0;
  if (file.endsWith(`/${HOOKS_PATH}`)) return 2;
  return MANIFESTS.some((manifest) => file.endsWith(manifest)) ? 1 : 3;
}

function objection({ path: file, state, after, shared }: FileChange): Diagnostic[] {
  const force = 'or run `hookwright generate --force`';
  if (state === 'edited') {
    const edited = shared ? "One of hookwright's entries in this file" : 'This file';
    const message = `${edited} was edited by hand, and the build would ${after ? 'overwrite' : 'remove'} it.`;
    return [error('edited-output', message, `Move the edit to the source, ${force} to discard it.`, { file })];
  }
  if (state === 'foreign') {
    const message = 'hookwright did not write this file, and it is in the way.';
    return [error('foreign-output', message, `Move it, ${force} to replace it.`, { file })];
  }
  if (state !== 'stray') return [];
  const message = 'hookwright did not write this file, but it would ship.';
  return [warning('stray-output', message, `Move it to the source, ${force} to remove it.`, { file })];
}

/** Tells of entries that were replaced although they may have held a hand edit. */
function unverified({ path: file, shared }: FileChange): Diagnostic[] {
  if (shared?.unverified) {
    const message = "hookwright's entries here were replaced, with no lock to tell whether they held a hand edit.";
    return [warning('unverified-entry', message, 'Look at `git diff`, and move any edit to the source.', { file })];
  }
  if (shared?.doubts.length) {
    const message = `These values were replaced, and hookwright 0.1.0 kept no record of whether they were set by hand: ${shared.doubts.join(', ')}.`;
    const fix = 'If you set one by hand, move it to the registry. This is shown only once.';
    return [warning('unverified-entry', message, fix, { file })];
  }
  return [];
}
