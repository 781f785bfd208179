import { isUtf8 } from 'node:buffer';
import { structuredPatch } from 'diff';
import type { Problem } from '../model/diagnostic.ts';
import { type Diagnostic, HookwrightError, hasErrors } from '../model/diagnostic.ts';
import type { FileChange } from '../output/change.ts';
import { diffPlan } from '../output/diff.ts';
import { changedLocks, localLockPath, lockFiles, lockPath } from '../output/lock.ts';
import type { Plan } from '../plan/types.ts';
import { git } from '../util/git.ts';
import { shQuote } from '../util/quote.ts';
import { type Build, sortedUnique } from './build.ts';

const DIFF_LINES = 10;
const DIFF_WIDTH = 120;
// A diff costs time, and nobody reads more than these.
const MAX_DIFFS = 20;
// A diff takes about sixteen times the memory of its files.
const MAX_DIFF_BYTES = 4 << 20;
const GENERATE = 'hookwright generate';

interface Comparison {
  /** Paths that are known to match, and are not on disk. */
  right?: Set<string>;
  /** Pass over what `branches` keeps out of git, even where it has been built. */
  onlyCommitted?: boolean;
}

/** How the output on disk differs from the plan. */
export function findProblems(
  { project, plan, diagnostics: warnings }: Build,
  { right, onlyCommitted }: Comparison = {},
): {
  problems: Problem[];
  diagnostics: Diagnostic[];
} {
  const { changes, lock, nextLock, diagnostics: found } = diffPlan(project.dir, plan, false, right);
  const diagnostics = sortedUnique([...warnings, ...found]);
  if (hasErrors(diagnostics)) throw new HookwrightError(diagnostics);
  // A fresh clone has none of the uncommitted output, and nothing is wrong with that.
  const isBuiltHere = lock.files.has(localLockPath(plan.out)) && !onlyCommitted;
  const counts = (path: string) => isBuiltHere || !isUncommitted(plan, path);
  const problems = changes
    .filter(({ path }) => counts(path))
    .map((change, index) => problemOf(change, index < MAX_DIFFS));
  for (const path of changedLocks(lock.files, lockFiles(nextLock, plan)).filter(counts)) {
    const state = lock.files.get(path) ? 'stale' : 'missing';
    problems.push({ path, state, detail: 'does not list the output', fix: GENERATE });
  }
  return { problems, diagnostics };
}

const isUncommitted = ({ uncommitted }: Plan, file: string) => uncommitted.some((path) => isAtOrBelow(path, file));
const isAtOrBelow = (path: string, file: string) => file === path || file.startsWith(`${path}/`);

/** Output that git still tracks although `branches` is set, as after a switch. `tracked` is relative to the project. */
export function findStillTracked({ uncommitted }: Plan, tracked: string[]): Problem[] {
  const paths = uncommitted.filter((path) => tracked.some((file) => isAtOrBelow(path, file)));
  const fix = `git rm -r -q --cached -- ${paths.map(shellWord).join(' ')}`;
  return paths.map((path) => ({ path, state: 'stray', detail: 'is in git, although `branches` is set', fix }));
}

/** Output that git would leave out of a commit, so users would never get it. */
export async function findIgnored(build: Build): Promise<Problem[]> {
  const { project, plan } = build;
  const files = [...plan.files, ...plan.shared.filter((file) => file.wanted)].map((file) => file.path);
  const folders = [plan.out, ...files.filter((file) => !isAtOrBelow(plan.out, file))];
  const listed = await git(project.dir, [
    '--literal-pathspecs',
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--',
    ...folders,
  ]);
  if (!listed) return [];
  const candidates = new Set([...files, lockPath(plan.out)].filter((file) => !isUncommitted(plan, file)));
  const ignored = listed.split('\0').filter((file) => candidates.has(file));
  const mayBePrivate = ignored.length ? privateOutput(build) : new Set();
  return ignored.map((path) =>
    mayBePrivate.has(path)
      ? {
          path,
          state: 'ignored',
          detail: 'is ignored by git and may be private; if it is for every user, change the rule that ignores it',
          fix: `git check-ignore --verbose -- ${shellWord(path)}`,
        }
      : {
          path,
          state: 'ignored',
          detail: 'is ignored by git, so it would not be committed',
          fix: `git add --force -- ${shellWord(path)}`,
        },
  );
}

/** Output that may be ignored on purpose: copies of ignored files, and files that hold the user's own settings too. */
function privateOutput({ project, plan }: Build): Set<string> {
  const sources = new Set(
    project.plugins.flatMap(({ checkout, included }) => [...checkout.ignoredAmong([...included])]),
  );
  const copies = plan.files.filter(({ source }) => source && sources.has(source));
  return new Set([...copies, ...plan.shared].map(({ path }) => path));
}

export const shellWord = (path: string) => (/^[\w./-]+$/.test(path) ? path : shQuote(path));

function problemOf({ path, state, before, after }: FileChange, withDiff: boolean): Problem {
  const diff = withDiff && before && after ? shortDiff(before, after) : undefined;
  const forced = `${GENERATE} --force`;
  switch (state) {
    case 'missing':
      return { path, state, detail: 'has not been built', fix: GENERATE };
    case 'stale':
      return {
        path,
        state,
        detail: after && before?.equals(after) ? 'has the wrong exec bit' : 'is out of date',
        diff,
        fix: GENERATE,
      };
    case 'edited':
      return { path, state, detail: 'was edited by hand; move the edit to the source first', diff, fix: forced };
    case 'foreign':
      return { path, state: 'edited', detail: 'was not written by hookwright, and is in the way', diff, fix: forced };
    case 'obsolete':
      return { path, state: 'stray', detail: 'is no longer built', fix: GENERATE };
    case 'stray':
      return { path, state, detail: 'was not written by hookwright; move it to the source to keep it', fix: forced };
  }
}

function shortDiff(before: Buffer, after: Buffer): string | undefined {
  if (Math.max(before.length, after.length) > MAX_DIFF_BYTES) return undefined;
  if (!isUtf8(before) || !isUtf8(after)) return undefined;
  const patch = structuredPatch('', '', before.toString(), after.toString(), '', '', {
    context: 0,
    maxEditLength: 500,
  });
  const lines = patch?.hunks.flatMap((hunk) => [`@@ line ${hunk.oldStart}`, ...hunk.lines]) ?? [];
  const shown = lines
    .slice(0, DIFF_LINES)
    .map((line) => (line.length > DIFF_WIDTH ? `${line.slice(0, DIFF_WIDTH)}…` : line));
  return (
    [...shown, ...(lines.length > DIFF_LINES ? [`… ${lines.length - DIFF_LINES} more lines`] : [])].join('\n') ||
    undefined
  );
}
