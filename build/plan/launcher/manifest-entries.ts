import type { ManifestEntry } from '../../adapter/types.ts';
import { actionOn, type HookDef } from '../../model/plugin.ts';
import { budgetOf, type HookGroup, hostRuleOf, REPLY_MS } from '../entries.ts';
import { commandLines } from './command-lines.ts';
import { fastPathsFor, notRequiredRules } from './fast-paths.ts';
import { type BuildTarget, denialFormat, type Placement, warningFormat } from './launchers.ts';

const MAX_NAMED_HOOKS = 4;
/** On Windows a host may start PowerShell for ten entries at once, and even a fixed reply must wait for that. */
const MIN_TIMEOUT_MS = 10_000;
const SHELL_CALLS = { event: 'PreToolUse', matcher: 'Bash' } as HookDef;

/** An author's one-line command goes into the manifest as it is, unless the launcher has something to give it. */
export function verbatimCommand({ kind, own, options }: HookGroup, target: BuildTarget): string | undefined {
  const { copy, host, borrowers } = target;
  const action = own && actionOn(own, host.name);
  if (kind !== 'direct' || copy !== 'plugin' || action?.kind !== 'command') return undefined;
  // A host that can load this build beside its own would run the command twice.
  if (borrowers.some(({ ownManifests }) => ownManifests)) return undefined;
  const needsLauncher = action.windows || action.env || action.args?.length || own?.readsHost || options;
  return needsLauncher ? undefined : action.posix;
}

export function manifestEntryOf(
  entry: HookGroup,
  target: BuildTarget,
  { keys, ...place }: Placement,
  mcpServers: string[],
): ManifestEntry {
  const { key, native, kind, hooks, own, deferred, prefixesEnv, warnsOn } = entry;
  const { host, plugin } = target;
  const statuses = [...new Set(hooks.flatMap((hook) => hook.statusMessage ?? []))];
  const isTimed = kind === 'direct' || (kind === 'native' && own?.hasTimeout);
  const direct = isTimed ? Math.max(...hooks.map(({ timeoutMs }) => timeoutMs)) : undefined;
  const hookIds = hooks.length <= MAX_NAMED_HOOKS ? hooks.map(({ id }) => id) : [];
  const ids = prefixesEnv ? ['env'] : warnsOn ? ['install-check'] : hookIds;
  const required = hooks.some((hook) => hook.required);
  const hostRule = kind === 'direct' && own && hostRuleOf(own, host);
  // Where a reply must be passed on by the launcher, a line that has lost its launcher can refuse only by exiting 2.
  const denial = host.spec.natives?.[native]?.aroundReply ? undefined : host.protocol.encode(native, { deny: '%s' });
  const launch = {
    plugin,
    ...place,
    // No comma, as PowerShell would read each id after one as a variable's name.
    subjects: ids.length ? [ids.join('+'), native] : [native],
    keys: keys.get(key) ?? [key],
    warningFormat: required ? denial : warningFormat(entry, host),
    required,
  };
  return {
    key,
    native,
    title: `${plugin}: ${ids.join(', ') || `${native} hooks`}`,
    matcher: host.emit.matcher(native, deferred ? [] : prefixesEnv ? [SHELL_CALLS] : hooks, {
      kind,
      plugin,
      mcpServers,
    }),
    command: kind === 'native' ? undefined : (verbatimCommand(entry, target) ?? commandLines(launch)),
    timeoutMs: kind === 'native' ? direct : (direct ?? Math.max(budgetOf(entry, host) + REPLY_MS, MIN_TIMEOUT_MS)),
    statusMessage: (!deferred && statuses.slice(0, 3).join('; ')) || undefined,
    deadlineMs: host.spec.natives?.[native]?.deadlineMs,
    fields: { ...(hostRule && { if: hostRule }), ...own?.native[host.name] },
    required:
      host.emit.launcher && required
        ? { reply: denialFormat(entry, target) ?? '', unless: notRequiredRules(entry, host) }
        : undefined,
    offline: entry.offline,
    fastPaths: host.emit.launcher && fastPathsFor(entry, host, plugin),
  };
}
