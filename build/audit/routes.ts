import { mcpServersOf } from '../adapter/components.ts';
import { ownServerMatchers } from '../adapter/define/matchers.ts';
import { degraded, note } from '../adapter/differences.ts';
import { carriersOf } from '../adapter/support.ts';
import type { Finding, Host } from '../adapter/types.ts';
import { isToolEvent } from '../model/events.ts';
import { matches } from '../model/matcher.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import { type HookGroup, isGuard } from '../plan/entries.ts';

/** The ways to do what a hook watches for that do not reach it. A guard that one passes is not native. */
export function routesPast(hook: HookDef, host: Host, entries: HookGroup[], plugin: Plugin): Finding[] {
  const found: Finding[] = [];
  if (hook.scope !== 'plugin' && host.emit.project?.fromMainCheckout)
    found.push(note(`in a linked worktree, ${host.title} runs the main checkout's project hooks, not the worktree's`));
  if (!isToolEvent(hook.event)) return found;

  const guards = isGuard(hook);
  const sees = (tool: string) => matches(hook.matcher, tool);
  const seesShellPaths = sees('Bash') && hook.rules?.some(({ kind }) => kind === 'path');
  const unseen = (host.spec.unseen ?? [])
    .filter(({ tools, instead }) => (instead ? !sees(instead) : guards) && (tools?.some(sees) ?? true))
    .filter(({ inShell }) => !(inShell && seesShellPaths));
  found.push(...unseen.map(({ what }) => degraded(`does not see ${what}`)));
  if (guards) found.push(...shellRoutes(hook));

  const startedByHost = entries.some(
    ({ hooks, kind }) => hooks.includes(hook) && (kind === 'direct' || kind === 'native'),
  );
  const hostRule = hook.native[host.name]?.if;
  const missed = host.spec.direct && (startedByHost || hostRule) ? missedRoutes(hook, host, plugin) : [];
  if (missed.length) {
    const why = startedByHost
      ? `${host.title} starts it by its own matcher`
      : `${host.title} applies its native \`if\``;
    const fix = guards && !hook.native[host.name] ? '; with `onError: deny` it sees them all' : '';
    found.push((guards ? degraded : note)(`${why}, so it does not see ${missed.join(' or ')}${fix}`));
  }
  return found;
}

/** The ways to reach a file through the shell that a guard on files misses, on every host. */
function shellRoutes({ matcher, rules = [] }: HookDef): Finding[] {
  if (!matches(matcher, 'Bash') && ['Write', 'Edit'].some((tool) => matches(matcher, tool)))
    return [note('does not see a shell command that writes the file; `if: Write(PATH)` with no matcher does')];
  const guardsReads = rules.some((rule) => rule.kind === 'path' && rule.access === 'read');
  return guardsReads ? [note('does not see a search or a copy of a folder above the file, as in `grep -r KEY .`')] : [];
}

/** The routes that only the dispatcher would bring to this hook. */
function missedRoutes(hook: HookDef, host: Host, plugin: Plugin): string[] {
  const { event, matcher } = hook;
  const tools = Object.entries(host.decoding.routes ?? {}).flatMap(([tool, { as, forwardedOn }]) =>
    matches(matcher, as) && !matches(matcher, tool) && forwardedOn !== event ? tool : [],
  );
  const events = carriersOf(hook, host).flatMap(({ route }) => (isGuard(hook) && route) || []);
  const servers = { plugin: plugin.meta.name, mcpServers: Object.keys(mcpServersOf(plugin)) };
  const ownTools = matcher ? ownServerMatchers(matcher, { ...servers, kind: 'direct' }) : [];
  return [...tools, ...events, ...ownTools];
}
