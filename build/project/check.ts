import type { Diagnostic } from '../model/diagnostic.ts';
import { buildInMemory } from './build.ts';
import { findIgnored, findProblems, type Problem } from './problems.ts';

export interface CheckOptions {
  /** A folder in the project. The default is the current one. */
  dir?: string;
  /** Fail on warnings too. */
  strict?: boolean;
}

export interface CheckResult {
  ok: boolean;
  problems: Problem[];
  /** Warnings. */
  diagnostics: Diagnostic[];
}

/** Compares the output with what the source would build, and writes nothing. Bad source throws a `HookwrightError`. */
export async function check({ dir = '.', strict = false }: CheckOptions = {}): Promise<CheckResult> {
  const build = await buildInMemory(dir);
  const ignored = findIgnored(build);
  const { problems, diagnostics } = findProblems(build);
  problems.push(...(await ignored));
  return { ok: !problems.length && !(strict && diagnostics.length), problems, diagnostics };
}
