import type { Driver } from '../adapter/harness/real/types.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../model/diagnostic.ts';
import { hookStatuses } from './coverage.ts';
import { playCase } from './play-case.ts';
import { realEngine } from './real/engine.ts';
import { findHost, installHost } from './real/install.ts';
import { IsolationError } from './real/isolation.ts';
import type { InstalledHost } from './real/workspace.ts';
import {
  conclude,
  createQueue,
  defaultJobs,
  loadSuite,
  runTarget,
  type SuiteOptions,
  type SuiteResult,
} from './suite.ts';
import type { CaseResult } from './types.ts';

export interface VerifyOptions extends SuiteOptions {
  /** Use the pinned versions, from a cache, in place of the hosts on PATH. */
  install?: boolean;
  onInstall?(host: string, folder: string): void;
  onResult?(result: CaseResult): void;
}

export interface VerifyResult extends SuiteResult {
  /** `null` for a host that is absent. */
  versions: Record<string, string | null>;
}

/** Runs the cases, and a sample event for each hook that they miss, inside the real hosts. */
export async function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  const suite = await loadSuite('verify', options);
  const diagnostics = [...suite.diagnostics];
  const drivers = [...new Set(suite.targets.flatMap(({ driver }) => driver ?? []))];
  const unverified = [...new Set(suite.targets.flatMap(({ host, driver }) => (driver ? [] : host)))];
  for (const { name, unverified: why } of unverified) {
    const fix = `\`hookwright test --host ${name}\` replays the cases on a model of it.`;
    diagnostics.push(warning('host-unverified', `SKIPPED ${name}: ${why}`, fix));
  }
  const found = await Promise.all(drivers.map((driver) => locate(driver, options, diagnostics)));
  const queue = createQueue(options.jobs ?? defaultJobs(6));
  const parts = await Promise.all(
    suite.targets.map((target) => {
      const { driver, host } = target;
      const installed = driver && found[drivers.indexOf(driver)];
      if (!installed)
        return {
          cases: [],
          hooks: hookStatuses(target, [], () => host.unverified ?? `${host.title} is not installed`),
        };
      const engine = realEngine(installed);
      return runTarget(target, engine, suite.casesOf(target), !options.filters?.length, async (each) => {
        const result = await queue(async () => {
          const first = await playCase(each, target, engine);
          // Only a rewrite needs the observer plugin, so other plugins run alone.
          const rewrites = Object.values(first.answers).flat().includes('input');
          return rewrites ? playCase(each, target, realEngine(installed, { observed: true })) : first;
        });
        options.onResult?.(result);
        return result;
      });
    }),
  ).catch(rethrow);
  const said = parts
    .flatMap(({ cases }) => cases)
    .flatMap(({ host, plugin, warnings }) => warnings.map((text) => `${host} said of ${plugin}: ${text}`));
  for (const text of new Set(said)) diagnostics.push(warning('host-warning', text, 'The plugin loads all the same.'));
  const versions = Object.fromEntries(drivers.map(({ name }, index) => [name, found[index]?.version ?? null]));
  return { ...conclude(parts, { stale: suite.stale, diagnostics }), versions };
}

async function locate(
  driver: Driver,
  { install, onInstall }: VerifyOptions,
  diagnostics: Diagnostic[],
): Promise<InstalledHost | undefined> {
  const { name, executable, version } = driver;
  const pinned = `Run \`hookwright verify --install\` to use ${name} ${version} from a cache.`;
  try {
    const host = await (install ? installHost(driver, (folder) => onInstall?.(name, folder)) : findHost(driver));
    if (!host)
      diagnostics.push(
        warning(
          'host-absent',
          `SKIPPED ${name}: \`${executable}\` is not on PATH, so nothing was verified there.`,
          pinned,
        ),
      );
    return host;
  } catch (cause) {
    if (cause instanceof IsolationError) rethrow(cause);
    const fix = install ? 'Check that npm can reach its registry, and run the command again.' : pinned;
    throw new HookwrightError([
      error('host-unusable', `${name} cannot be used: ${(cause as Error).message.trim()}`, fix),
    ]);
  }
}

function rethrow(cause: unknown): never {
  if (!(cause instanceof IsolationError)) throw cause;
  throw new HookwrightError([
    error('no-isolation', cause.message, 'Run it on another machine. `hookwright test` needs no isolation.'),
  ]);
}
