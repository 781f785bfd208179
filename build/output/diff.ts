import path from 'node:path';
import fs from 'fs-extra';
import { hosts } from '../hosts/index.ts';
import { type Diagnostic, error } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan, PlannedFile, Step } from '../plan/types.ts';
import { outOfLock } from '../source/former-outs.ts';
import { CACHE } from '../source/left-out.ts';
import { isInside } from '../source/paths.ts';
import { type Kind, listOutput, rootOf } from './disk.ts';
import { CONFLICT, type Lock, lockOf, lockPath, readLock } from './lock.ts';
import { diffShared } from './shared.ts';

/**
 * stale: ours, and out of date. edited: ours, but changed by hand. foreign: not ours, and in the way.
 * obsolete: ours, and no longer planned. stray: not ours, inside a built plugin.
 */
export type State = 'missing' | 'stale' | 'edited' | 'foreign' | 'obsolete' | 'stray';

export interface Change {
  path: string;
  state: State;
  /** Absent for a removal. */
  step?: Step;
  before?: Buffer;
  /** Absent to remove the file. */
  after?: Buffer;
  executable?: boolean;
  shared?: boolean;
  /** It stands where a planned file must go, so it cannot wait until last. */
  blocking?: boolean;
}

export interface Diff {
  /** Writes in the plan's order, then removals. */
  changes: Change[];
  lock: Lock;
  /** The lock's text once the changes are made. */
  nextLock: string;
  diagnostics: Diagnostic[];
}

/** Compares the plan with the disk, and changes nothing. The paths in `right` are known to match. */
export function diffPlan(projectDir: string, plan: Plan, force = false, right?: Set<string>): Diff {
  const lock = readLock(projectDir, plan.out);
  const roots = new Set([...plan.roots, ...rootsIn(plan.out, lock)]);
  const disk = listOutput(projectDir, plan.out, roots);
  const diagnostics = escapes(projectDir, [
    `${plan.out}/.`,
    ...plan.shared.filter((file) => file.wanted).map((file) => file.path),
  ]);
  const read = (file: string, kind?: Kind) =>
    kind === 'file' ? fs.readFileSync(path.join(projectDir, file)) : undefined;

  const changes: Change[] = [];
  for (const file of plan.files) {
    if (right?.has(file.path)) continue;
    const kind = disk.get(file.path);
    const before = read(file.path, kind);
    const state = kind === 'link' ? 'foreign' : before ? stateOf(projectDir, file, before, lock) : 'missing';
    if (state)
      changes.push({
        path: file.path,
        state,
        step: file.step,
        before,
        after: file.content,
        executable: file.executable,
      });
  }
  const owns = (dir: string) =>
    roots.has(dir) ||
    plan.formerOuts.some((out) => dir.startsWith(`${out}/`) && isPluginDir(dir.slice(out.length + 1)));
  const context = { force, owns, diagnostics };
  const former = lock.settings.filter((file) => !plan.shared.some((shared) => shared.path === file));
  const unwired = former.filter((file) => !escapes(projectDir, [file]).length).map(plan.unwire);
  for (const shared of [...plan.shared, ...unwired])
    changes.push(...[diffShared(projectDir, shared, context) ?? []].flat());

  const planned = new Set(plan.files.map((file) => file.path));
  const isInTheWay = blockers(changes);
  for (const [file, kind] of disk) {
    if (kind === 'folder' || planned.has(file) || file === lockPath(plan.out)) continue;
    const blocking = isInTheWay(file);
    const isOurs = lock.hashes.has(file);
    if (!isOurs && !blocking && (!roots.has(rootOf(plan.out, file) ?? '') || CACHE.test(file.slice(plan.out.length))))
      continue;
    const before = read(file, kind);
    const unedited = before && wasWritten(file, before, lock);
    changes.push({
      path: file,
      state: unedited ? 'obsolete' : isOurs ? 'edited' : blocking ? 'foreign' : 'stray',
      before,
      blocking,
    });
  }
  for (const out of plan.formerOuts)
    for (const change of leftovers(projectDir, out)) if (!planned.has(change.path)) changes.push(change);
  return { changes, lock, nextLock: lockOf(plan), diagnostics };
}

const rootsIn = (out: string, lock: Lock) => Array.from(lock.hashes.keys(), (file) => rootOf(out, file) ?? file);
const isPluginDir = (dir: string) => Object.hasOwn(hosts, path.posix.dirname(dir));

/** What we wrote in an earlier output folder. Its lock comes last, so that a killed build finds the rest again. */
function leftovers(projectDir: string, out: string): Change[] {
  if (!fs.existsSync(path.join(projectDir, lockPath(out))) || escapes(projectDir, [lockPath(out)]).length) return [];
  const lock = readLock(projectDir, out);
  // The name may come from a moved lock, and that folder may since have become another project's.
  if (outOfLock(lock.text) !== out) return [];
  const files = [...listOutput(projectDir, out, rootsIn(out, lock))].flatMap(([file, kind]): Change[] => {
    if (kind !== 'file' || !lock.hashes.has(file)) return [];
    const before = fs.readFileSync(path.join(projectDir, file));
    return [{ path: file, state: wasWritten(file, before, lock) ? 'obsolete' : 'edited', before }];
  });
  return [...files, { path: lockPath(out), state: 'obsolete' }];
}

function stateOf(projectDir: string, file: PlannedFile, before: Buffer, lock: Lock): State | undefined {
  if (before.equals(file.content)) {
    const modeIsRight =
      process.platform === 'win32' ||
      Boolean(fs.statSync(path.join(projectDir, file.path)).mode & 0o100) === file.executable;
    return modeIsRight ? undefined : 'stale';
  }
  return wasWritten(file.path, before, lock) ? 'stale' : lock.hashes.has(file.path) ? 'edited' : 'foreign';
}

/** Git's doing counts as ours: changed line endings, conflict markers, and its merge of two versions that we wrote. */
function wasWritten(file: string, content: Buffer, lock: Lock): boolean {
  const hashes = lock.hashes.get(file);
  if (!hashes) return false;
  if (hashes.includes(hashOf(content))) return true;
  const text = content.toString();
  return (
    hashes.includes(hashOf(text.replaceAll('\r\n', '\n'))) ||
    CONFLICT.test(text) ||
    (lock.conflicted && new Set(hashes).size > 1)
  );
}

/** Tells whether a file on disk stands on, above or below a file still to be made, on any file system. */
function blockers(changes: Change[]): (file: string) => boolean {
  const files = new Set(changes.filter(({ state }) => state === 'missing').map((change) => change.path.toLowerCase()));
  const folders = new Set<string>();
  for (const file of files)
    for (let dir = path.posix.dirname(file); !folders.has(dir); dir = path.posix.dirname(dir)) folders.add(dir);
  return (file) => {
    const folded = file.toLowerCase();
    for (let above = folded; above !== '.'; above = path.posix.dirname(above)) if (files.has(above)) return true;
    return folders.has(folded);
  };
}

/** A link in a clone must not lead a write out of the project. */
function escapes(projectDir: string, files: string[]): Diagnostic[] {
  return files.flatMap((file) => {
    let existing = path.join(projectDir, file);
    while (!fs.existsSync(existing)) existing = path.dirname(existing);
    if (isInside(projectDir, fs.realpathSync.native(existing))) return [];
    const at = { file: path.posix.normalize(file) };
    return [
      error(
        'outside-project',
        'A symlink leads this output out of the project.',
        'Replace the link with a real file or folder.',
        at,
      ),
    ];
  });
}
