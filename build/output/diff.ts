import path from 'node:path';
import { hosts } from '../hosts/index.ts';
import type { Diagnostic } from '../model/diagnostic.ts';
import { hashOf } from '../plan/hash.ts';
import type { Plan, PlannedFile } from '../plan/types.ts';
import { CACHE } from '../source/files/left-out.ts';
import { outOfLock } from '../source/former-outs.ts';
import type { FileChange, State } from './change.ts';
import { findEscape, findLinkedOutput, type Kind, listOthers, listOutput, rootOf } from './disk.ts';
import { type FoundFile, isAsPlanned, readFound } from './found-file.ts';
import { type Lock, lockOf, lockPath, readLock, rootsIn } from './lock.ts';
import { findOpenMerge, type OpenMerge } from './merge.ts';
import { diffShared } from './shared.ts';

export interface Diff {
  /** Writes in the plan's order, then removals. */
  changes: FileChange[];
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
  const isOutside = (file: string) => !file.startsWith(`${plan.out}/`);
  const others = [...plan.files.map((file) => file.path), ...lock.hashes.keys()].filter(isOutside);
  for (const [file, kind] of listOthers(projectDir, others)) disk.set(file, kind);
  const diagnostics = plan.shared.flatMap((file) => (file.wanted ? findEscape(projectDir, file.path) : []));
  const read = (file: string, kind?: Kind) => (kind === 'file' ? readFound(path.join(projectDir, file)) : undefined);
  // Git is asked only about what would otherwise be called an edit.
  let merge: OpenMerge | undefined;
  const openMerge = () => (merge ??= findOpenMerge(projectDir, plan.out));
  const wasWritten = (file: string, found: FoundFile) =>
    isListed(file, found, lock) || (found.content !== undefined && openMerge().produced(file, found.content));
  const stateOf = (file: PlannedFile, found: FoundFile): State | undefined => {
    // Only the exec bit is wrong.
    if (found.hash() === hashOf(file.content)) return 'stale';
    // Our .gitattributes does not reach outside the output, so there git may have changed the line endings.
    if (isOutside(file.path) && found.hashWithLf() === hashOf(file.content)) return undefined;
    return wasWritten(file.path, found) ? 'stale' : lock.hashes.has(file.path) ? 'edited' : 'foreign';
  };

  const changes: FileChange[] = [];
  for (const file of plan.files) {
    if (right?.has(file.path)) continue;
    const kind = disk.get(file.path);
    if (kind === 'file' && isAsPlanned(`${projectDir}/${file.path}`, file)) continue;
    const found = read(file.path, kind);
    const state = kind === 'link' ? 'foreign' : found ? stateOf(file, found) : 'missing';
    if (state)
      changes.push({
        path: file.path,
        state,
        step: file.step,
        ...asBefore(found),
        after: file.content,
        executable: file.executable,
      });
  }
  const owns = (dir: string) =>
    roots.has(dir) ||
    plan.formerOuts.some((out) => dir.startsWith(`${out}/`) && isPluginDir(dir.slice(out.length + 1)));
  const context = { force, owns, diagnostics };
  const formerLocks = readFormerLocks(projectDir, plan);
  const history = { locks: [lock, ...formerLocks.values()], openMerge };
  const former = lock.settings.filter((file) => !plan.shared.some((shared) => shared.path === file));
  const unwired = former.filter((file) => !findEscape(projectDir, file).length).map(plan.unwire);
  for (const shared of [...plan.shared, ...unwired])
    changes.push(...[diffShared(projectDir, shared, context, history) ?? []].flat());

  const planned = new Set(plan.files.map((file) => file.path));
  const isInTheWay = blockers(changes);
  for (const [file, kind] of disk) {
    if (kind === 'folder' || planned.has(file) || file === lockPath(plan.out)) continue;
    const blocking = isInTheWay(file);
    const isOurs = lock.hashes.has(file);
    if (!isOurs && !blocking && (!roots.has(rootOf(plan.out, file) ?? '') || CACHE.test(file.slice(plan.out.length))))
      continue;
    const found = read(file, kind);
    const unedited = found && isOurs && wasWritten(file, found);
    changes.push({
      path: file,
      state: unedited ? 'obsolete' : isOurs ? 'edited' : blocking ? 'foreign' : 'stray',
      ...asBefore(found),
      blocking,
    });
  }
  for (const [out, formerLock] of formerLocks)
    for (const change of leftovers(projectDir, out, formerLock)) if (!planned.has(change.path)) changes.push(change);
  return { changes, lock, nextLock: lockOf(plan), diagnostics };
}

const isPluginDir = (dir: string) => Object.hasOwn(hosts, path.posix.dirname(dir));
const asBefore = (found?: FoundFile) => ({ before: found?.content, beforeHash: found?.hash() });

/** Line endings that git changed are no edit. */
function isListed(file: string, found: FoundFile, lock: Lock): boolean {
  const hashes = lock.hashes.get(file);
  return hashes !== undefined && (hashes.includes(found.hash()) || hashes.includes(found.hashWithLf()));
}

/** The lock in each earlier output folder. A folder that is a link is skipped, since it may lead to the current one. */
function readFormerLocks(projectDir: string, { formerOuts }: Plan): Map<string, Lock> {
  const real = formerOuts.filter(
    (out) => !findEscape(projectDir, out).length && !findLinkedOutput(projectDir, out).length,
  );
  const locks = real.map((out) => [out, readLock(projectDir, out)] as const);
  // The name may come from a moved lock, and that folder may since have become another project's.
  return new Map(locks.filter(([out, lock]) => outOfLock(lock.text) === out));
}

/** What we wrote in an earlier output folder. Its lock comes last, so that a killed build finds the rest again. */
function leftovers(projectDir: string, out: string, lock: Lock): FileChange[] {
  const files = [...listOutput(projectDir, out, rootsIn(out, lock))].flatMap(([file, kind]): FileChange[] => {
    if (kind !== 'file' || !lock.hashes.has(file)) return [];
    const found = readFound(path.join(projectDir, file));
    return [{ path: file, state: isListed(file, found, lock) ? 'obsolete' : 'edited', ...asBefore(found) }];
  });
  const locks = [...lock.files.keys()].reverse();
  return [...files, ...locks.map((file): FileChange => ({ path: file, state: 'obsolete' }))];
}

/** Tells whether a file on disk is in the way of a planned one: at its path, or above or below it. Case is ignored. */
function blockers(changes: FileChange[]): (file: string) => boolean {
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
