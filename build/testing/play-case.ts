import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import type { JsonObject } from '../model/hook.ts';
import { RESULT_KEYS } from '../model/results.ts';
import type { Case } from './cases/types.ts';
import { readEnvProbes } from './env-probe.ts';
import { goldenDiff, marksSameTurn, noteToolWrite, recordGolden, snapshot } from './golden.ts';
import { absence, judgeDegraded, judgeSteps } from './judge/steps.ts';
import { breach } from './judge/text-rule.ts';
import { placeCase, prepare, splitPath } from './prepare.ts';
import type { CaseResult, CaseSession, Engine, Failure, HookRun, Scene, TestTarget } from './types.ts';
import { windowsObstacle } from './windows.ts';

/** What to do with a case's golden result: hand it over, or compare it with the recorded one. */
export type Golden = { save(result: JsonObject): void } | { recorded: JsonObject };

interface CaseOutcome {
  failures?: Failure[];
  skips?: string[];
  warnings?: string[];
  /** How many things could be judged. */
  judged?: number;
  runs?: HookRun[];
}

/** Plays one case in a scratch project, and judges it. */
export async function playCase(
  written: Case,
  target: TestTarget,
  engine: Engine,
  golden?: Golden,
): Promise<CaseResult> {
  const began = Date.now();
  const { host, driver } = target;
  const conclude = (outcome: CaseOutcome) => resultOf(written, target, began, outcome);

  const asks = written.permissions === 'ask';
  const obstacles = written.steps.map(
    (step) => engine.obstacle(step, target) ?? (step.number ? absence(step, target) : undefined),
  );
  const skip =
    written.skip?.[host.name] ??
    windowsObstacle(written) ??
    (asks ? driver?.lacks?.ask : undefined) ??
    (obstacles.every(Boolean) && obstacles[0]);
  if (skip) return conclude({ skips: [skip] });

  const scene = await engine.open(target);
  try {
    const stopsEndTurns = golden && 'recorded' in golden && !marksSameTurn(golden.recorded);
    const placed = placeCase({ ...written, stopsEndTurns }, scene);
    let session: CaseSession;
    try {
      session = await prepare(placed, target, scene);
    } catch (cause) {
      return conclude({ failures: [{ ...written.at, text: (cause as Error).message }] });
    }
    const before = golden && snapshot(scene);
    const recording = await scene.play(session);
    readEnvProbes(session.steps, recording.steps);
    const verdict = (written.bare ? judgeDegraded : judgeSteps)(session, recording, target);
    const { failures, skips } = verdict;

    if (placed.after && verdict.incomplete) skips.push('after: a step was skipped');
    else if (placed.after) {
      verdict.judged++;
      failures.push(...judgeFiles(placed, scene));
    }
    if (golden && before) {
      for (const { wrote } of recording.steps) if (wrote) noteToolWrite(before, wrote, scene);
      const result = recordGolden(session.steps, verdict, before, scene, session.root);
      const diff = 'recorded' in golden && goldenDiff(golden.recorded, result);
      if (diff)
        failures.push({ ...written.at, text: `It differs from its golden result (--update accepts that):\n${diff}` });
      if ('save' in golden && !failures.length) golden.save(result);
    }
    const runs = recording.steps.flatMap((played) => played.runs);
    return conclude({
      failures,
      skips,
      runs,
      warnings: recording.warnings,
      judged: written.at ? verdict.judged : runs.length,
    });
  } finally {
    await scene.close();
  }
}

export function resultOf(
  { name, at }: Case,
  { plugin, host }: TestTarget,
  began: number,
  outcome: CaseOutcome,
): CaseResult {
  const { failures = [], skips = [], warnings = [], judged = 0, runs = [] } = outcome;
  const fired = [...new Set(runs.map(({ hook }) => hook.id))];
  const byHook = <T>(summary: (own: HookRun[]) => T) =>
    Object.fromEntries(fired.map((id) => [id, summary(runs.filter(({ hook }) => hook.id === id))]));
  return {
    plugin: plugin.meta.name,
    host: host.name,
    name,
    ...at,
    status: failures.length ? 'failed' : !skips.length ? 'passed' : judged ? 'partial' : 'skipped',
    failures,
    skips,
    warnings,
    fired,
    events: byHook((own) => [...new Set(own.map(({ hook }) => hook.event))]),
    answers: byHook((own) => RESULT_KEYS.filter((key) => own.some(({ result }) => result[key]))),
    hiddenCrashes: Object.fromEntries(
      runs.flatMap(({ hook, hiddenCrash }) => (hiddenCrash ? [[hook.id, hiddenCrash]] : [])),
    ),
    ms: Date.now() - began,
  };
}

/** Judges `after`. A glob's files are judged as one text, in the order of their paths. */
function judgeFiles({ after = {}, at }: Case, scene: Scene): Failure[] {
  return Object.entries(after).flatMap(([name, rule]) => {
    const [cwd, pattern] = splitPath(name, scene);
    const exact = fs.statSync(path.join(cwd, pattern), { throwIfNoEntry: false });
    const files = exact ? [pattern] : fg.sync(pattern, { cwd, dot: true, followSymbolicLinks: false }).sort();
    const failure = (text: string) => [{ ...at, text: `after: ${name} ${text}.` }];
    if (rule === false) return files.length ? failure(`should be absent, but there is ${files[0]}`) : [];
    if (!files.length) return failure('is missing');
    if (rule === true) return [];
    if (exact?.isDirectory()) return failure('is a folder');
    const broken = breach(rule, files.map((file) => fs.readFileSync(path.join(cwd, file), 'utf8')).join('\n'));
    return broken ? failure(broken) : [];
  });
}
