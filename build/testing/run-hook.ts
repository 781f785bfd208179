import fs from 'node:fs';
import fg from 'fast-glob';
import type { Exchange } from '../adapter/harness/replay/types.ts';
import { carriersOf, supportOf } from '../adapter/support.ts';
import { LOG_FILE, type LogLine } from '../model/data-folder.ts';
import { type Diagnostic, error, HookwrightError } from '../model/diagnostic.ts';
import type { AnyResult, JsonObject } from '../model/hook.ts';
import { entryOfCommand, shortKey } from '../model/hook-list.ts';
import { asText } from '../model/json.ts';
import type { HookDef } from '../model/plugin.ts';
import { suggest } from '../util/suggest.ts';
import { eventsOf } from './cases/session.ts';
import { triggersFor } from './cases/triggers.ts';
import { type Case, type CaseStep, step } from './cases/types.ts';
import { allBut } from './coverage.ts';
import { judgeSteps } from './judge/steps.ts';
import { placeCase, prepare } from './prepare.ts';
import { withReplay } from './replayed/engine.ts';
import { loadTargets } from './targets.ts';
import type { TestTarget } from './types.ts';

export interface RunHookOptions {
  dir?: string;
  /** `hook` or `plugin/hook`. */
  hook: string;
  /** Default: the host whose shape the payload has, else the first that runs the hook. */
  hosts?: string[];
  /** In Claude's shape or the host's own. What it leaves out comes from a sample. */
  payload?: JsonObject;
}

export interface RunResult {
  ok: boolean;
  plugin: string;
  hook: string;
  host: string;
  /** One for each call: a patch makes several, and a payload that the hook is not for makes none. */
  runs: { input: JsonObject; result: AnyResult; error?: string; ms?: number }[];
  /** What the host would send and get. */
  exchanges: Pick<Exchange, 'payload' | 'stdout' | 'stderr' | 'exitCode' | 'ms'>[];
  /** What the hook gave to `ctx.log`. */
  logs: string[];
  failures: string[];
  diagnostics: Diagnostic[];
}

/** Runs one hook of the built plugin, through its manifest's command, with the others turned off. */
export async function runHook({ dir, hook: name, hosts, payload }: RunHookOptions): Promise<RunResult> {
  const { targets, diagnostics, stale } = await loadTargets({ dir, hosts });
  const { target, hook } = choose(name, targets, payload);
  const own = payload && target.replay.owns(payload) ? { event: hook.event, payload } : undefined;
  const trigger = triggersFor(hook, target.host)[0];
  const sample = eventsOf(trigger?.step ?? step('event', hook.event)).find(([event]) => event === hook.event)?.[1];
  if (!payload && !trigger)
    throw usage(`No sample fits the ${hook.rules ? '`if`' : 'matcher'} of ${hook.id}.`, 'Pipe a payload in.');
  if (!own && payload?.hook_event_name !== undefined && payload.hook_event_name !== hook.event)
    throw usage(
      `${hook.id} is a ${hook.event} hook, and the payload is for ${payload.hook_event_name}.`,
      'Pipe in one of its own event.',
    );

  const written: Case = {
    name,
    steps: [],
    files: trigger?.files,
    permissions: trigger?.permissions,
    env: { HOOKWRIGHT_DISABLE: allBut(hook, target) },
    copies: [hook.scope === 'project' ? 'project' : 'plugin'],
  };
  const cwd = asText(payload?.cwd);
  const project =
    cwd && fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory() && hook.scope !== 'project' ? cwd : undefined;
  // A captured payload names the folder that it was captured in.
  if (payload && !project) delete payload.cwd;
  const exchanges: RunResult['exchanges'] = [];
  const onExchange = ({ command, payload: sent, stdout, stderr, exitCode, ms }: Exchange) => {
    const entry = target.entries.find(({ key }) => shortKey(key) === entryOfCommand(command));
    if (!entry || entry.hooks.includes(hook)) exchanges.push({ payload: sent, stdout, stderr, exitCode, ms });
  };

  return withReplay(
    async (engine) => {
      const scene = await engine.open(target);
      const session = await prepare(written, target, scene);
      const given = (!own && payload) || {};
      const otherTool = given.tool_name !== undefined && given.tool_name !== sample?.tool_name;
      const fields = { ...(!otherTool && sample), ...given };
      const steps = placeCase(
        { ...written, steps: stepsFor(hook, fields, target) },
        { ...scene, project: project ?? scene.project },
      ).steps;
      const recording = await scene.play({ ...session, steps });
      const { failures, skips } = judgeSteps({ ...session, steps }, recording, target);
      const runs = recording.steps.flatMap((played) => played.runs).filter((run) => run.hook === hook);
      const texts = [...failures.map(({ text }) => text), ...skips].map((text) => text.replace(/^[^:]*\): /, ''));
      return {
        ok: !stale && !texts.length,
        plugin: target.plugin.meta.name,
        hook: hook.id,
        host: target.host.name,
        runs: runs.map(({ hook: _, input = { hook_event_name: hook.event, ...fields }, ...run }) => ({
          input,
          ...run,
        })),
        exchanges,
        logs: loggedIn(scene.root),
        failures: texts,
        diagnostics,
      };
    },
    { own, project, onExchange, omit: ownLines(target, hook) },
  );
}

/** The log goes with the scratch folder, so this is the author's only chance to see it. */
function loggedIn(root: string): string[] {
  const files = fg.sync(`**/${LOG_FILE}`, { cwd: root, dot: true, absolute: true, followSymbolicLinks: false });
  return files
    .flatMap((file) => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean))
    .map((line): LogLine => JSON.parse(line))
    .flatMap(({ level, text }) => (level === 'info' ? text : []));
}

/** The other hooks' commands that stand in the manifest as written. HOOKWRIGHT_DISABLE cannot turn those off. */
function ownLines({ plugin, host }: TestTarget, except: HookDef): unknown[] {
  const linesOf = ({ action, native }: HookDef) => [
    action.kind === 'command' && action.posix,
    ...Object.values(native[host.name] ?? {}),
  ];
  return plugin.hooks.flatMap(linesOf).filter((line) => !linesOf(except).includes(line));
}

/** The event alone, unless the host brings it only with a later prompt. */
function stepsFor(hook: HookDef, fields: JsonObject, { host }: TestTarget): CaseStep[] {
  const source = String(fields.source ?? 'compact');
  const waits = carriersOf(hook, host).some(
    ({ deferred, only }) =>
      deferred === 'deliver' && (hook.event === 'PostCompact' || only?.includes(String(fields.source))),
  );
  if (waits || fields.source === 'compact') return [step('start', source), ...(waits ? [step('prompt', 'go')] : [])];
  return [{ ...step('event', hook.event, fields), number: 1 }];
}

function choose(name: string, targets: TestTarget[], payload: JsonObject = {}): { target: TestTarget; hook: HookDef } {
  const all = targets.flatMap((target) =>
    target.plugin.hooks.map((hook) => ({ target, hook, full: `${target.plugin.meta.name}/${hook.id}` })),
  );
  const named = all.filter(({ hook, full }) => name === full || name === hook.id);
  const names = [...new Set(named.map(({ full }) => full))];
  if (names.length > 1) throw usage(`Several plugins have a hook "${name}".`, `Name one of: ${names.join(', ')}.`);
  const [first] = named;
  if (!first) {
    const known = all.map(({ hook, full }) => (name.includes('/') ? full : hook.id));
    throw usage(`There is no hook "${name}".`, suggest(name, [...new Set(known)]));
  }
  const running = named.filter(
    ({ target, hook }) => carriersOf(hook, target.host).length && hook.action.kind !== 'native',
  );
  // Of a hook on several events, the payload's is meant.
  const forEvent = running.filter(({ hook, target }) =>
    [hook.event, ...carriersOf(hook, target.host).map(({ native }) => native)].includes(
      String(payload.hook_event_name),
    ),
  );
  const likely = forEvent.length ? forEvent : running;
  const chosen = likely.find(({ target }) => target.replay.owns(payload)) ?? likely[0];
  if (chosen) return chosen;
  const why = supportOf(first.hook, first.target.host).reasons[0] ?? 'only the host itself can run it';
  throw usage(
    `${first.full} cannot be run for ${first.target.host.title}: ${why.replace(/\.$/, '')}.`,
    'Choose another host with --host.',
  );
}

const usage = (message: string, fix: string) => new HookwrightError([error('usage', message, fix)]);
