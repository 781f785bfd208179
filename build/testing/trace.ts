import fs from 'node:fs';
import path from 'node:path';
import { jsonLines } from '../adapter/harness/real/process.ts';
import { jsonObject } from '../adapter/harness/replay/effects.ts';
import type { Exchange, Json } from '../adapter/harness/replay/types.ts';
import { carriersOf } from '../adapter/support.ts';
import { eventInfo } from '../model/events.ts';
import { entryOfCommand, shortKey } from '../model/hook-list.ts';
import { matches } from '../model/matcher.ts';
import type { HookDef } from '../model/plugin.ts';
import type { HookRow } from '../model/protocol.ts';
import { readAnswer } from '../runtime/index.ts';
import { eventsOf } from './cases/session.ts';
import type { CaseStep } from './cases/types.ts';
import { crashIn } from './judge/hidden-crash.ts';
import { OBSERVER } from './real/observer-plugin.ts';
import type { CaseSession, HookRun, Played, TestTarget } from './types.ts';

/** Gathers a session's hook runs from its trace file, and files each under the step that caused it. */
export function followTrace({ steps, root, wired, env }: CaseSession, played: Played[], whole: TestTarget) {
  const file = env.HOOKWRIGHT_TRACE as string;
  const target = { ...whole, entries: whole.entries.filter(({ copy }) => (copy === 'plugin' ? root : wired)) };
  let offset = 0;

  /** Takes a line of the trace, or the `exchange` of a command, from the time of step `during`. */
  function add(record: Json, during: number): void {
    if (record.plugin === OBSERVER) Object.assign(played[during] ?? {}, { given: record.input?.tool_input });
    for (const run of runsOf(record.tapped ? untap(record, file) : record, target, root ?? '')) {
      const index = causeOf(run.hook, during, steps);
      if (!record.entry || isDue(run.hook, steps[index] as CaseStep, target)) played[index]?.runs.push(run);
    }
  }

  /** Takes the lines that are new. */
  function read(during: number): void {
    if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= offset) return;
    const bytes = fs.readFileSync(file).subarray(offset);
    const complete = bytes.lastIndexOf('\n') + 1;
    offset += complete;
    for (const record of jsonLines(bytes.toString('utf8', 0, complete))) add(record, during);
  }

  return { add, read };
}

/** The exchange that templates/testing/tap.sh kept. */
function untap({ tapped, exitCode }: Json, file: string): Json {
  const [command, input = '', stdout, stderr] = ['', '.in', '.out', '.err'].map((suffix) =>
    fs.readFileSync(`${file}.${path.basename(tapped)}${suffix}`, 'utf8'),
  );
  return { exchange: { command, payload: jsonObject(input) ?? {}, stdout, stderr, exitCode } };
}

function runsOf(record: Json, { plugin, host, entries }: TestTarget, root: string): HookRun[] {
  if (record.exchange) return directRun(record.exchange, { entries, host }, root);
  if (record.plugin !== plugin.meta.name) return [];
  if (record.entry) {
    const hooks = entries.flatMap(({ key, native, hooks: all }) =>
      key === record.entry
        ? all.filter((hook) => carriersOf(hook, host).some((each) => each.native === native && !each.unsure))
        : [],
    );
    return [...new Set(hooks)].flatMap((hook) =>
      hook.action.kind === 'context' ? { hook, result: { context: hook.action.text } } : [],
    );
  }
  const { input, result = {}, error, broken, stderr, ms } = record;
  const named = plugin.hooks.filter(({ id }) => id === record.hook);
  const hook = named.find(({ event }) => event === input?.hook_event_name) ?? named[0];
  return hook ? [{ hook, input, result, error: error ?? broken, hiddenCrash: crashIn(stderr), ms }] : [];
}

/** A script that the host starts itself leaves no trace of its answer, so what it meant is read from its output. */
function directRun(
  exchange: Exchange,
  { entries, host }: Pick<TestTarget, 'entries' | 'host'>,
  pluginRoot: string,
): HookRun[] {
  const { command, payload: input, exitCode: code, stdout, stderr, timedOut, ms } = exchange;
  const hook = entries.find(({ key, kind, native, own }) => {
    if (kind !== 'direct' || native !== input.hook_event_name) return false;
    return (
      entryOfCommand(command) === shortKey(key) || (own?.action.kind === 'command' && own.action.posix === command)
    );
  })?.own;
  if (!hook) return [];
  if (timedOut) return [{ hook, input, result: {}, error: `timed out after ${ms} ms`, ms }];
  const {
    result = {},
    error,
    broken,
  } = readAnswer({ code, stdout, stderr }, { hook: hook as HookRow, input }, { protocol: host.protocol, pluginRoot });
  return [{ hook, input, result, error: error ?? broken, hiddenCrash: code === 0 ? crashIn(stderr) : undefined, ms }];
}

/** Hosts fire some events late, and one of them fires SessionEnd after every prompt. */
function causeOf({ event }: HookDef, during: number, steps: CaseStep[]): number {
  const brings = (each: CaseStep) => eventsOf(each).some(([name]) => name === event);
  const index =
    event === 'SessionEnd'
      ? steps.findIndex((each, at) => at >= during && brings(each))
      : steps.findLastIndex((each, at) => at <= during && brings(each));
  return index < 0 || event.startsWith('PostToolUse') ? during : index;
}

/** For a fixed reply the launcher traces only the entry, so each hook's matcher tells whether it was part of it. */
function isDue(hook: HookDef, step: CaseStep, { host }: TestTarget): boolean {
  const { subject } = eventInfo(hook.event);
  const value = subject && eventsOf(step).find(([, fields]) => subject in fields)?.[1][subject];
  if (typeof value !== 'string') return true;
  const how = host.spec.events[hook.event]?.values?.[value];
  return matches(hook.matcher, (how !== true && how?.as) || value);
}
