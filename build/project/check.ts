import type { Diagnostic, Problem } from '../model/diagnostic.ts';
import { trackedFiles } from '../util/git.ts';
import { buildInMemory } from './build.ts';
import { findIgnored, findProblems, findStillTracked } from './problems.ts';

export interface CheckOptions {
  /** A folder in the project. The default is the current one. */
  dir?: string;
  /** Fail on warnings too. */
  strict?: boolean;
  /** Check this commit instead of the working tree. */
  rev?: string;
  /** Also fail if a plugin's bytes differ from this commit's and its version does not. */
  since?: string;
}

export interface CheckResult {
  ok: boolean;
  problems: Problem[];
  /** Warnings. */
  diagnostics: Diagnostic[];
}

const history = () => import('../release/check-history.ts');

/** Compares the output with what the source would build, and writes nothing. Bad source throws a `HookwrightError`. */
export async function check({ dir = '.', strict = false, rev, since }: CheckOptions = {}): Promise<CheckResult> {
  const { problems, diagnostics } = await (rev === undefined
    ? checkWorkingTree(dir, since)
    : (await history()).checkRevision(dir, rev, since));
  return { ok: !problems.length && !(strict && diagnostics.length), problems, diagnostics };
}

async function checkWorkingTree(dir: string, since?: string): Promise<Omit<CheckResult, 'ok'>> {
  const build = await buildInMemory(dir);
  const ignored = findIgnored(build);
  const { problems, diagnostics } = findProblems(build);
  const tracked = build.project.branches ? [...(await trackedFiles(build.project.dir)).keys()] : [];
  problems.push(...findStillTracked(build.plan, tracked));
  const unbumped = since === undefined ? [] : await (await history()).checkSince(build, since);
  return { problems: [...problems, ...(await ignored), ...unbumped], diagnostics };
}
