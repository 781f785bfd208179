import { degraded, note } from '../adapter/differences.ts';
import { supportOf } from '../adapter/support.ts';
import type { Finding, Host } from '../adapter/types.ts';
import { eventInfo, isToolEvent } from '../model/events.ts';
import { matches, mayOverlap } from '../model/matcher.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import { TOOL_NAMES } from '../model/tools.ts';
import type { HookGroup } from '../plan/entries.ts';
import { fastPathsFor, owedReplies } from '../plan/launcher/fast-paths.ts';
import type { Built } from '../plan/plugin.ts';
import type { Code } from '../source/lint/code.ts';
import type { HookAudit, HookCell } from './findings.ts';
import { cellOf, hostFindings } from './findings.ts';
import { limitsOn } from './limits.ts';
import { resultFindings, weakenedResults } from './results.ts';
import { routesPast } from './routes.ts';
import { traitsOf } from './traits.ts';

/** For some of Claude's native fields, the registry's key that does the same on every host. */
const OWN_KEYS: Record<string, string> = { async: 'background: true', if: 'if' };

const EXIT_2 = /\bexit[ (]2\b/;

/** `faults` hold on every host. `built` holds each copy of the plugin, for every host. */
export function auditHook(
  hook: HookDef,
  code: Code[],
  faults: Finding[],
  plugin: Plugin,
  hosts: Host[],
  built: Built[],
): HookAudit {
  const { id, event, matcher, action } = hook;
  const entriesOn = (host: Host) => built.flatMap((each) => (each.host === host ? each.entries : []));
  const cells = hosts.map((host) => [host.name, cellFor(hook, code, faults, plugin, host, entriesOn(host))]);
  const everyTool = isToolEvent(event) && TOOL_NAMES.every((tool) => matches(matcher, tool));
  const everyToolCall = event === 'PostToolBatch' || (everyTool && (event === 'PreToolUse' || event === 'PostToolUse'));
  const rules = hook.rules?.map(({ text }) => text);
  return { id, event, matcher, if: rules, kind: action.kind, everyToolCall, hosts: Object.fromEntries(cells) };
}

function cellFor(
  hook: HookDef,
  code: Code[],
  faults: Finding[],
  plugin: Plugin,
  host: Host,
  entries: HookGroup[],
): HookCell {
  const { level, reasons } = supportOf(hook, host);
  if (level === 'skipped' || level === 'unsupported') return { level, reasons, notes: [], results: {} };
  const findings = [
    ...faults,
    ...hostFindings(host),
    ...reasons.map((why) => ({ level, why })),
    ...resultFindings(hook, code, host, plugin),
    ...traitsOf(hook, code, host, plugin),
    ...limitsOn(hook, code, host, plugin),
    ...silentFailure(hook, host),
    ...wiringOf(hook, host, entries),
    ...startedByHost(hook, code, host, entries),
    ...fieldsOf(hook, host),
    ...routesPast(hook, host, entries, plugin),
  ];
  return { ...cellOf(findings), results: weakenedResults(hook, host) };
}

/** A hook's error reaches the user as a message, which some hosts do not show on every event. */
function silentFailure({ event, action, background, onError }: HookDef, host: Host): Finding[] {
  const isUnshown = eventInfo(event).results.includes('message') && !host.spec.events[event]?.results.message;
  if (!isUnshown || 'text' in action || background || onError === 'deny') return [];
  return [note('if it fails, the user is not told; `hookwright doctor` shows the failure')];
}

/** What a script or command loses by running with no dispatcher around it. */
function startedByHost(hook: HookDef, code: Code[], host: Host, entries: HookGroup[]): Finding[] {
  if (!entries.some(({ kind, hooks }) => kind === 'direct' && hooks.includes(hook))) return [];
  const refusesByExitCode = hook.event === 'PermissionRequest' && code.some(({ text }) => EXIT_2.test(text));
  const why = `${host.title} ignores exit code 2 on this event; print a decision, or give it \`onError: deny\``;
  return refusesByExitCode ? [degraded(why)] : [];
}

function wiringOf(hook: HookDef, host: Host, entries: HookGroup[]): Finding[] {
  const { action, event } = hook;
  return entries
    .filter((entry) => entry.hooks.includes(hook))
    .flatMap((entry) => {
      const { contextCap = Number.POSITIVE_INFINITY, deadlineMs } = host.spec.natives?.[entry.native] ?? {};
      const found: Finding[] = [];
      if (action.kind === 'context' && action.text.length > contextCap)
        found.push(degraded(`past ${contextCap} characters, the model gets a file's path instead of the rest`));
      if (deadlineMs && hook.timeoutMs > deadlineMs && !hook.background)
        found.push(note(`is ended after about ${deadlineMs / 1000}s, whatever its timeout`));
      if (action.kind === 'context') found.push(...nodeForContext(hook, entry, host));
      if (entry.kind === 'direct' && hook.rules?.some(({ kind }) => kind === 'command')) {
        const fix = eventInfo(event).mode === 'gate' ? '; give it `onError: deny` to have hookwright evaluate it' : '';
        found.push(
          degraded(`the host evaluates its \`if\`, and misses a command behind \`sh -c\` or a full path${fix}`),
        );
      }
      const apart = entry.own && eventInfo(event).mode === 'gate' && action.kind !== 'context';
      const isUnseen = (other: HookGroup) =>
        other !== entry && other.native === entry.native && mayRewrite(other, hook) && !other.rechecks?.includes(hook);
      if (apart && entries.some(isUnseen)) {
        const fix = hook.native[host.name] ? '' : '; give a script that rewrites `onError: deny`';
        found.push(note(`runs beside the plugin's other ${event} hooks, so it does not see their rewrites${fix}`));
      }
      return found;
    });
}

/** Whether an entry could change the input of a call that this hook sees. */
function mayRewrite({ kind, hooks }: HookGroup, { matcher }: HookDef): boolean {
  return kind !== 'fixed' && hooks.some((other) => mayOverlap(other.matcher, matcher));
}

function nodeForContext(hook: HookDef, entry: HookGroup, host: Host): Finding[] {
  if (entry.deferred && hook.scope !== 'both') {
    const owed = owedReplies(entry, host).filter(({ source }) => matches(hook.matcher, source));
    const inShell = host.spec.sessionKey && owed.every(({ action }) => action !== 'dispatch');
    return inShell ? [] : [note('needs Node to bring its text back later in a session')];
  }
  const { rules: all, otherwise } = fastPathsFor(entry, host, '');
  // Outside tool events, what the launcher is unsure of is no event for the hook, such as a task's notification.
  const falseAlarms = isToolEvent(hook.event) ? undefined : host.spec.natives?.[entry.native]?.unsure;
  const rules = all.filter((rule) => 'any' in rule && rule.any !== falseAlarms);
  const moves = [...rules.map(({ action }) => action), otherwise];
  if (entry.kind !== 'fixed' || !moves.some((move) => typeof move === 'object'))
    return [note('needs Node here, although its text is fixed')];
  // With a rule for each matcher value, only a value that the host is not known to send is left over.
  const isCovered = !isToolEvent(hook.event) && rules.every(({ action }) => action !== 'dispatch');
  return moves.includes('dispatch') && !isCovered
    ? [note('needs Node for some calls, although its text is fixed')]
    : [];
}

/** A hook may depend on native fields that it has only for another host, and for which it has no key of ours. */
function fieldsOf({ native, background, rules }: HookDef, host: Host): Finding[] {
  if (native[host.name]) return [];
  // An `if` that only names a tool leaves no rule, as the matcher then says it all.
  // Told `shell: bash`, Claude still runs a line in /bin/sh, as the dispatcher does.
  const isMadeUpFor = (key: string, value: unknown) =>
    (key === 'async' && (background || !value)) ||
    (key === 'shell' && value === 'bash') ||
    (key === 'if' && (rules || !String(value).includes('(')));
  return Object.entries(native).flatMap(([other, fields]) => {
    const lost = Object.keys(fields).filter((key) => !isMadeUpFor(key, fields[key]));
    const fixes = lost.flatMap((key) => (key in OWN_KEYS ? `; add \`${OWN_KEYS[key]}\`` : [])).join('');
    return lost.length ? degraded(`runs without the fields of native.${other}: ${lost.join(', ')}${fixes}`) : [];
  });
}
