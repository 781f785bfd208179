import { mcpServersOf } from '../adapter/components.ts';
import { shippedDecoding } from '../adapter/define/decoding.ts';
import { deliveryOf } from '../adapter/support.ts';
import type { Host, HostFile } from '../adapter/types.ts';
import { hostsNamed } from '../hosts/index.ts';
import { dialectFile } from '../model/dialect.ts';
import { prettyJson } from '../model/json.ts';
import { actionOn, type HookDef, isProgram, type Plugin, RUNTIME_DIR } from '../model/plugin.ts';
import type { HookRow, Table } from '../model/protocol.ts';
import { RULES_FILE } from '../model/rule.ts';
import { budgetOf, type HookGroup, isDetached, rulesIn, twinsAmong } from './entries.ts';
import { type BuildTarget, dataHomeOf } from './launcher/launchers.ts';
import { beforeRuntime, runtimeCode } from './templates.ts';

/** The plugin's table of hooks, followed by the runtime as it was bundled for this host, and what starts it. */
export function dispatcherFiles(
  plugin: Plugin,
  entries: HookGroup[],
  target: BuildTarget,
  sourceHash?: string,
): HostFile[] {
  const { host } = target;
  const home = dataHomeOf(target);
  const table: Table = {
    ...home,
    sourceHash,
    config: plugin.config,
    options: Object.keys(plugin.options).length ? plugin.options : undefined,
    // Claude puts the plugin's name in the names of its own servers' tools, and other hosts do not.
    mcpServers: Object.keys(mcpServersOf(plugin)),
    delivery: {},
    entries: {},
  };
  for (const entry of entries) {
    const { key, native, deferred, hooks, contextCap, prefixesEnv, rechecks = [] } = entry;
    const { repeats, compactionMark, answerMark } = host.spec.natives?.[native] ?? {};
    const carried = {
      deferred,
      repeats,
      compactionMark: deferred && compactionMark,
      answerMark: deferred && answerMark,
    };
    const twins = twinsAmong(hooks, host);
    const rows: HookRow[] = [
      ...rechecks.map((hook) => rowOf(hook, entry, host, { onlyRewritten: true })),
      ...hooks.map((hook) => rowOf(hook, entry, host, { twins: twins.get(hook)?.map(({ id }) => id) })),
    ];
    table.entries[key] = { native, budgetMs: budgetOf(entry, host), contextCap, prefixesEnv, ...carried, hooks: rows };
    for (const { event } of rows) {
      const support = host.spec.events[event];
      if (support) table.delivery[event] ??= deliveryOf(support);
    }
  }

  const decoding = shippedDecoding(
    host.decoding,
    entries.map(({ native }) => native),
  );
  const runtime = `${host.name}.${runtimeFor(table)}`;
  const content = beforeRuntime('dispatch.cjs', { table: prettyJson(table).trimEnd(), decoding }, runtime);
  const start = beforeRuntime('start.cjs', { home: JSON.stringify(home) }, 'start');
  const supervise = beforeRuntime('supervise.cjs', {}, 'supervise');
  return [
    { path: `${RUNTIME_DIR}/dispatch.cjs`, content },
    { path: `${RUNTIME_DIR}/start.cjs`, content: start },
    { path: `${RUNTIME_DIR}/supervise.cjs`, content: supervise },
    ...dialectFiles(entries),
  ];
}

/** The evaluator of `if`, which is also `hookwright/guard`. */
export const rulesFile = (): HostFile => ({
  path: `${RUNTIME_DIR}/${RULES_FILE}`,
  content: runtimeCode('rules'),
});

/** Whether the dispatcher may have to evaluate an `if`. It runs a direct script too, where the launcher cannot. */
export const hasRules = (entries: HookGroup[]): boolean =>
  entries.some(({ hooks, own }) => hooks.some((hook) => hook.rules ?? (!own && hook.nativeRule)));

/** The smallest variant of the dispatcher that has all of runtime/dispatch/features/ that this table calls. */
function runtimeFor({ entries, options, delivery }: Table): string {
  const hooks = Object.values(entries).flatMap((entry) => entry.hooks);
  const offersRewrites = delivery.PreToolUse?.input === 'deny';
  const needsExtras =
    options ||
    offersRewrites ||
    Object.values(entries).some(({ deferred, repeats }) => deferred || repeats) ||
    hooks.some(({ claim, background }) => claim || background);
  if (!hooks.some(({ action }) => action.kind === 'handler')) return needsExtras ? 'no-handlers' : 'scripts';
  return needsExtras || hooks.some(({ action }) => isProgram(action)) ? 'full' : 'handlers';
}

function rowOf(hook: HookDef, entry: HookGroup, host: Host, role: Pick<HookRow, 'onlyRewritten' | 'twins'>): HookRow {
  const { id, event, timeoutMs, onError, matcher, contains, required, observes, replacesOutput, maxStops } = hook;
  return {
    id,
    event,
    action: actionInRow(hook, host),
    timeoutMs,
    onError,
    matcher: host.spec.natives?.[entry.native]?.matchesAlone ? undefined : matcher,
    contains,
    rules: rulesIn(entry, hook, host),
    required,
    background: isDetached(hook, host) || undefined,
    claim: hook.scope === 'both' || undefined,
    observes,
    mayRewrite: hook.mayRewrite,
    mayRefuse: hook.mayRefuse,
    replacesOutput,
    maxStops,
    ...role,
  };
}

/** Without the requests for a transcript that this host meets by itself. A direct host's is Claude's already. */
function actionInRow(hook: HookDef, { name, spec }: Host): HookRow['action'] {
  const action = actionOn(hook, name);
  if (!('transcript' in action || 'lastAnswer' in action)) return action as HookRow['action'];
  return {
    ...action,
    ...(spec.direct && { transcript: undefined }),
    ...(!spec.events[hook.event]?.answerInTranscript && { lastAnswer: undefined }),
  } as HookRow['action'];
}

/** What lets a script that was written for another host run on this one. */
function dialectFiles(entries: HookGroup[]): HostFile[] {
  const names = entries.flatMap(({ hooks }) =>
    hooks.flatMap(({ action }) => ('dialect' in action && action.dialect) || []),
  );
  return hostsNamed([...new Set(names)]).map(({ name, decoding }) => ({
    path: `${RUNTIME_DIR}/${dialectFile(name)}`,
    content: beforeRuntime(
      'dialect.cjs',
      { host: name, decoding: shippedDecoding(decoding, Object.keys(decoding.natives ?? {})) },
      `${name}.dialect`,
    ),
  }));
}
