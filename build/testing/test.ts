import path from 'node:path';
import { carriersOf } from '../adapter/support.ts';
import { prettyJson } from '../model/json.ts';
import { replaceFile } from '../output/files.ts';
import { caseOf, triggersFor } from './cases/triggers.ts';
import type { Case } from './cases/types.ts';
import { type Goldens, goldenPath, readGoldens } from './golden.ts';
import { type Golden, playCase } from './play-case.ts';
import { withReplay } from './replayed/engine.ts';
import { shakeHands, untriedServers } from './replayed/handshake.ts';
import {
  conclude,
  createQueue,
  defaultJobs,
  loadSuite,
  runTarget,
  type SuiteOptions,
  type SuiteResult,
} from './suite.ts';
import type { TestTarget } from './types.ts';

export interface TestCommandOptions extends SuiteOptions {
  /** Records golden results instead of comparing with them. */
  update?: boolean;
}

/** Replays the cases against an installed copy of the output, on a model of each host. */
export async function test(options: TestCommandOptions = {}): Promise<SuiteResult & { updated: string[] }> {
  const suite = await loadSuite('test', options);
  const { dir } = suite.project;
  const thorough = !options.filters?.length;
  const fileOf = ({ at }: Case) => goldenPath(at?.file ?? '');
  const goldens = new Map([...new Set(suite.all.map(fileOf))].map((file) => [file, readGoldens(dir, file)]));
  const fresh = new Map<Case, Goldens[string]>();
  const goldenFor = (each: Case, { host }: TestTarget): Golden | undefined => {
    if (!each.at || each.golden === false) return undefined;
    // Results of an old build would be recorded as those of the new source.
    if (options.update && !suite.stale)
      return { save: (result) => fresh.set(each, { ...fresh.get(each), [host.name]: result }) };
    const recorded = goldens.get(fileOf(each))?.[each.name]?.[host.name];
    return recorded && { recorded };
  };

  const queue = createQueue(options.jobs ?? defaultJobs(16));
  const parts = await withReplay((engine) =>
    Promise.all(
      suite.targets.map(async (target) => {
        const play = (each: Case) => queue(() => playCase(each, target, engine, goldenFor(each, target)));
        const bare = Promise.all((thorough ? bareCases(target) : []).map(play));
        const servers = thorough ? untriedServers(target, suite.casesOf(target)) : [];
        const [part, degraded, handshakes] = await Promise.all([
          runTarget(target, engine, suite.casesOf(target), thorough, play),
          bare,
          Promise.all(servers.map((server) => queue(() => shakeHands(server, target, engine)))),
        ]);
        return { ...part, cases: [...part.cases, ...degraded, ...handshakes] };
      }),
    ),
  );

  const updated = [...new Set([...fresh.keys()].map(fileOf))].sort();
  for (const file of updated) {
    const kept = suite.all.filter((each) => fileOf(each) === file && each.golden !== false);
    const entries = kept.map((each) => {
      const byHost = Object.entries({ ...goldens.get(file)?.[each.name], ...fresh.get(each) });
      return [each.name, Object.fromEntries(byHost.sort(([a], [b]) => (a < b ? -1 : 1)))];
    });
    replaceFile(path.join(dir, file), prettyJson(Object.fromEntries(entries)));
  }
  return { ...conclude(parts, suite), updated };
}

/** Every entry's events, with nothing on PATH. */
function bareCases({ plugin, host, driver }: TestTarget): Case[] {
  const triggers = plugin.hooks.flatMap((hook) => (carriersOf(hook, host).length ? triggersFor(hook, host) : []));
  const name = 'with no Node and no interpreter';
  return [
    caseOf(
      name,
      triggers.filter(({ permissions }) => !permissions),
    ),
    caseOf(`${name}, asking permission`, driver?.lacks?.ask ? [] : triggers.filter(({ permissions }) => permissions)),
  ]
    .filter(({ permissions }, index) => triggers.length && (index === 0 || permissions))
    .map((each) => ({ ...each, bare: true }));
}
