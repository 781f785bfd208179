import path from 'node:path';
import fs from 'fs-extra';
import { hosts } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError, hasErrors, warning } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan } from '../plan/types.ts';
import { withMutex } from '../runtime/mutex.ts';
import { type Change, type Diff, diffPlan } from './diff.ts';
import { TEMPORARY, workDir } from './disk.ts';
import { formatLock, lockPath } from './lock.ts';

const STALE_TURN_MS = 10 * 60_000;

export interface Written {
  /** In the order that it happened. */
  written: string[];
  removed: string[];
  diagnostics: Diagnostic[];
}

/** Makes the disk match the plan. Throws, with nothing changed, if that would cost the user a file or an edit. */
export function writePlan(projectDir: string, plan: Plan, force: boolean): Written {
  const turn = path.join(projectDir, workDir(plan.out));
  const lockFile = path.join(projectDir, lockPath(plan.out));
  const stamp = () => fs.statSync(lockFile, { throwIfNoEntry: false, bigint: true })?.ctimeNs;
  const seen = stamp();
  // What another build is half way through cannot be read safely, and looks like an edit.
  const first = fs.existsSync(turn) ? undefined : tryDiff(projectDir, plan, force);
  const hasWork = (diff: Diff) =>
    diff.lock.text !== diff.nextLock || diff.changes.some(({ state }) => force || state !== 'stray');
  if (first && (hasErrors(first.diagnostics) || !hasWork(first))) return apply(projectDir, plan, first, force);
  return withMutex(turn, STALE_TURN_MS, () =>
    apply(projectDir, plan, first && stamp() === seen ? first : diffPlan(projectDir, plan, force), force),
  );
}

function tryDiff(projectDir: string, plan: Plan, force: boolean): Diff | undefined {
  try {
    return diffPlan(projectDir, plan, force);
  } catch (cause) {
    // Another build removed a file that was just listed.
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw cause;
  }
}

function apply(
  projectDir: string,
  plan: Plan,
  { changes: all, lock, nextLock, diagnostics }: Diff,
  force: boolean,
): Written {
  if (!force) diagnostics.push(...all.flatMap(objection));
  if (hasErrors(diagnostics)) throw new HookwrightError(diagnostics);
  const changes = force ? all : all.filter(({ state }) => state !== 'stray');
  const writes = changes.filter((change) => change.after);
  const removals = changes
    .filter((change) => !change.after)
    .sort((a, b) => Number(isManifest(b)) - Number(isManifest(a)));
  const folders = new Set<string>();
  const put = (file: string, content: Buffer | string, executable = false) => {
    const target = path.join(projectDir, file);
    if (!folders.has(path.dirname(target))) fs.ensureDirSync(path.dirname(target));
    folders.add(path.dirname(target));
    replaceFile(target, content, executable ? 0o777 : 0o666);
  };

  // The lock first claims what is about to be written too, so that a killed build leaves nothing that looks foreign.
  const owned = writes.filter((change) => !change.shared);
  let lockText = lock.text;
  if (owned.length || lock.conflicted) {
    const earlier = [...lock.hashes].flatMap(([file, hashes]) => hashes.map((hash) => [file, hash] as const));
    const claimed = changes.flatMap(({ path: file, shared, before, after }) =>
      shared ? [] : [before, after].flatMap((content) => (content ? [[file, hashOf(content)] as const] : [])),
    );
    lockText = formatLock([...earlier, ...claimed]);
    put(lockPath(plan.out), lockText);
  }
  for (const change of removals)
    if (change.blocking || change.path.endsWith(TEMPORARY)) remove(projectDir, change.path);
  folders.clear();
  for (const { path: file, after, executable, shared, before } of writes) {
    const target = path.join(projectDir, file);
    // The user's own file keeps its mode, and stays a link if it is one.
    if (shared && before) replaceFile(fs.realpathSync(target), after as Buffer, fs.statSync(target).mode);
    else put(file, after as Buffer, executable);
  }
  for (const change of removals)
    if (!change.blocking && !change.path.endsWith(TEMPORARY)) remove(projectDir, change.path);
  if (lockText !== nextLock) put(lockPath(plan.out), nextLock);
  return { written: writes.map((change) => change.path), removed: removals.map((change) => change.path), diagnostics };
}

/** A reader sees the old file or the new one, never a part. */
export function replaceFile(target: string, content: Buffer | string, mode = 0o666): void {
  const temporary = target + TEMPORARY;
  try {
    fs.writeFileSync(temporary, content, { mode, flag: 'wx' });
    fs.renameSync(temporary, target);
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (code === 'EROFS' || code === 'EACCES') throw cause;
    fs.removeSync(temporary);
    if (code === 'EISDIR' && syscall === 'rename') removeEmptyTree(target);
    else if (code !== 'EEXIST') throw cause;
    replaceFile(target, content, mode);
  }
}

function removeEmptyTree(dir: string): void {
  for (const name of fs.readdirSync(dir)) removeEmptyTree(path.join(dir, name));
  fs.rmdirSync(dir);
}

/** Removes a file, and the folders that this leaves empty. */
function remove(projectDir: string, file: string): void {
  fs.rmSync(path.join(projectDir, file), { force: true });
  for (let dir = path.posix.dirname(file); dir !== '.'; dir = path.posix.dirname(dir)) {
    try {
      fs.rmdirSync(path.join(projectDir, dir));
    } catch {
      return;
    }
  }
}

/** A plugin that goes loses its marketplace entry and manifests first, so that none names a missing file. */
function isManifest({ path: file, shared }: Change): boolean {
  return (
    shared === true ||
    Object.values(hosts).some(({ spec }) => spec.manifestPaths.some((manifest) => file.endsWith(`/${manifest}`)))
  );
}

function objection({ path: file, state, after }: Change): Diagnostic[] {
  const forced = 'or run `hookwright generate --force`';
  if (state === 'edited') {
    return [
      error(
        'edited-output',
        `This file was edited by hand, and the build would ${after ? 'overwrite' : 'remove'} it.`,
        `Move the edit to the source, ${forced} to discard it.`,
        { file },
      ),
    ];
  }
  if (state === 'foreign')
    return [
      error(
        'foreign-output',
        'hookwright did not write this file, and it is in the way.',
        `Move it, ${forced} to replace it.`,
        { file },
      ),
    ];
  if (state === 'stray')
    return [
      warning(
        'stray-output',
        'hookwright did not write this file, but it would ship.',
        `Move it to the source, ${forced} to remove it.`,
        { file },
      ),
    ];
  return [];
}
