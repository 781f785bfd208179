import { availableParallelism } from 'node:os';
import { type Diagnostic, error, HookwrightError, hasErrors } from '../model/diagnostic.ts';
import { sortedUnique } from '../project/build.ts';
import { loadCases } from './cases/load.ts';
import type { Case } from './cases/types.ts';
import { type HookStatus, hookStatuses, triggerQuietAnswers, triggerTheRest } from './coverage.ts';
import { loadTargets, type TargetOptions } from './targets.ts';
import type { CaseResult, Engine, TestTarget } from './types.ts';

export interface SuiteOptions extends TargetOptions {
  /** Only cases whose name or file holds one of these. */
  filters?: string[];
  /** The most cases to run at a time. The default depends on the number of cores. */
  jobs?: number;
}

export interface SuiteResult {
  ok: boolean;
  /** Whether the output is older than the source. The cases still ran, against the output. */
  stale: boolean;
  cases: CaseResult[];
  hooks: HookStatus[];
  diagnostics: Diagnostic[];
}

/** The targets, each with all its plugin's cases and the chosen ones. Throws every error of every case file. */
export async function loadSuite(command: 'test' | 'verify', options: SuiteOptions) {
  const { filters = [] } = options;
  const loaded = await loadTargets(options);
  const found: Diagnostic[] = [];
  const plugins = new Set(loaded.targets.map(({ plugin }) => plugin));
  const cases = new Map([...plugins].map((plugin) => [plugin, loadCases(plugin, loaded.project, found)]));
  if (hasErrors(found)) throw new HookwrightError(sortedUnique(found));

  const isChosen = ({ name, at, only = command }: Case) =>
    only === command &&
    (!filters.length || filters.some((filter) => `${name}\n${at?.file}`.toLowerCase().includes(filter.toLowerCase())));
  const all = [...cases.values()].flat();
  if (filters.length && !all.some(isChosen)) {
    const message = `No case for \`${command}\` has ${filters.map((filter) => `"${filter}"`).join(' or ')} in its name or file.`;
    throw new HookwrightError([error('usage', message, 'Correct the filter, or leave it out.')]);
  }
  return { ...loaded, all, casesOf: ({ plugin }: TestTarget) => cases.get(plugin)?.filter(isChosen) ?? [] };
}

/** Plays the cases, and then, if `thorough`, a sample event for each hook that none of them reached. */
export async function runTarget(
  target: TestTarget,
  engine: Engine,
  cases: Case[],
  thorough: boolean,
  play: (each: Case) => Promise<CaseResult>,
) {
  const written = await Promise.all(cases.map(play));
  const rest = thorough ? await triggerTheRest(target, engine, written, play) : undefined;
  const results = [...written, ...(rest?.results ?? [])];
  if (thorough) results.push(...(await triggerQuietAnswers(target, engine, results, play)));
  return {
    cases: results,
    hooks: hookStatuses(target, results, (hook) => rest?.untried.get(hook) ?? 'no chosen case reached it'),
  };
}

/** A run that judged nothing has not passed. */
export function conclude(
  parts: Pick<SuiteResult, 'cases' | 'hooks'>[],
  { stale, diagnostics }: Pick<SuiteResult, 'stale' | 'diagnostics'>,
): SuiteResult {
  const cases = parts.flatMap((part) => part.cases);
  const ok =
    !stale && cases.every(({ status }) => status !== 'failed') && cases.some(({ status }) => status !== 'skipped');
  return { ok, stale, cases, hooks: parts.flatMap((part) => part.hooks), diagnostics };
}

/** One more than there are cores fills the time that a task spends waiting. */
export const defaultJobs = (most: number): number => Math.min(most, availableParallelism() + 1);

/** Runs this many tasks at a time. */
export function createQueue(jobs: number): <T>(task: () => Promise<T>) => Promise<T> {
  let free = jobs;
  const waiting: (() => void)[] = [];
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
