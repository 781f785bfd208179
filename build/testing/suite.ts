import { availableParallelism } from 'node:os';
import { hostsNamed } from '../hosts/index.ts';
import { loadDriver } from '../hosts/load.ts';
import { loadReplay } from '../hosts/replaying/load.ts';
import { type Diagnostic, error, HookwrightError, hasErrors, warning } from '../model/diagnostic.ts';
import { diffPlan } from '../output/diff.ts';
import { entriesFor } from '../plan/entries.ts';
import { type Build, buildInMemory, tidy } from '../project/build.ts';
import { suggest } from '../source/suggest.ts';
import { loadCases } from './cases/load.ts';
import type { Case } from './cases/types.ts';
import { type HookStatus, hookStatuses, triggerTheRest } from './coverage.ts';
import type { CaseResult, Engine, Target } from './types.ts';

export interface SuiteOptions {
  /** A folder in the project. The default is the current one. */
  dir?: string;
  /** Default: all. */
  hosts?: string[];
  plugins?: string[];
  /** Only cases whose name or file holds one of these. */
  filters?: string[];
}

export interface SuiteResult {
  ok: boolean;
  /** Whether the output is older than the source. The cases still ran, against the output. */
  stale: boolean;
  cases: CaseResult[];
  hooks: HookStatus[];
  diagnostics: Diagnostic[];
}

/** Each chosen plugin on each chosen host, and how the output on disk stands to the source. */
export async function loadTargets({ dir = '.', hosts, plugins }: SuiteOptions) {
  const build = await buildInMemory(dir);
  const { project } = build;
  const built = [...new Set(project.plugins.flatMap((plugin) => plugin.hosts))];
  const unknown = (kind: string, known: string[], names: string[] = []) =>
    names
      .filter((name) => !known.includes(name))
      .map((name) => {
        const message = kind === 'host' ? `Nothing is built for ${name}.` : `There is no ${kind} "${name}".`;
        return error('usage', message, suggest(name, known));
      });
  const errors = [
    ...unknown('host', built, hosts),
    ...unknown(
      'plugin',
      project.plugins.map(({ meta }) => meta.name),
      plugins,
    ),
  ];
  if (errors.length) throw new HookwrightError(errors);

  const targets: Target[] = [];
  for (const plugin of project.plugins.filter(({ meta }) => !plugins || plugins.includes(meta.name))) {
    for (const host of hostsNamed(plugin.hosts.filter((name) => !hosts || hosts.includes(name)))) {
      const entries = (['plugin', 'project'] as const).flatMap((copy) =>
        entriesFor(plugin, host, copy).map((entry) => ({ ...entry, copy })),
      );
      targets.push({
        project,
        plugin,
        host,
        entries,
        replay: await loadReplay(host.name),
        driver: await loadDriver(host.name),
      });
    }
  }
  return { project, targets, ...compareOutput(build) };
}

/** The targets, each with all its plugin's cases and the chosen ones. Throws every error of every case file. */
export async function loadSuite(options: SuiteOptions) {
  const { filters = [] } = options;
  const loaded = await loadTargets(options);
  const found: Diagnostic[] = [];
  const plugins = new Set(loaded.targets.map(({ plugin }) => plugin));
  const cases = new Map([...plugins].map((plugin) => [plugin, loadCases(plugin, loaded.project, found)]));
  if (hasErrors(found)) throw new HookwrightError(tidy(found));

  const isChosen = ({ name, at }: Case) =>
    !filters.length || filters.some((filter) => `${name}\n${at?.file}`.toLowerCase().includes(filter.toLowerCase()));
  const all = [...cases.values()].flat();
  if (filters.length && !all.some(isChosen)) {
    const message = `No case has ${filters.map((filter) => `"${filter}"`).join(' or ')} in its name or file.`;
    throw new HookwrightError([error('usage', message, 'Correct the filter, or leave it out.')]);
  }
  return { ...loaded, all, casesOf: ({ plugin }: Target) => cases.get(plugin)?.filter(isChosen) ?? [] };
}

/** Plays the cases, and then, if `thorough`, a sample event for each hook that none of them reached. */
export async function runTarget(
  target: Target,
  engine: Engine,
  cases: Case[],
  thorough: boolean,
  play: (each: Case) => Promise<CaseResult>,
) {
  const written = await Promise.all(cases.map(play));
  const rest = thorough ? await triggerTheRest(target, engine, written, play) : undefined;
  const results = [...written, ...(rest?.results ?? [])];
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

/** Runs a few tasks at a time. One more than there are cores fills the time that a task spends waiting. */
export function createQueue(most: number): <T>(task: () => Promise<T>) => Promise<T> {
  let free = Math.min(most, availableParallelism() + 1);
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

function compareOutput({ project, plan }: Build): Pick<SuiteResult, 'stale' | 'diagnostics'> {
  const { changes } = diffPlan(project.dir, plan);
  const old = changes.find(({ state }) => state === 'stale' || state === 'missing');
  const edited = changes.find(({ state }) => state === 'edited');
  const diagnostics = [
    old &&
      error(
        'stale-output',
        `The output is not what the source builds: ${old.path} is ${old.state}.`,
        'Run `hookwright generate`. Until then, it is the old output that runs.',
      ),
    edited &&
      warning(
        'stale-output',
        `${edited.path} was edited by hand, and runs as it is.`,
        'Run `hookwright check` to see how it differs.',
      ),
  ];
  return { stale: old !== undefined, diagnostics: diagnostics.filter((each) => each !== undefined) };
}
