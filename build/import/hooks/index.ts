import fs from 'node:fs';
import path from 'node:path';
import { hostsNamed } from '../../hosts/index.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { isStopEvent } from '../../model/events.ts';
import { matches } from '../../model/matcher.ts';
import type { Reach, Start } from '../../source/lint/reach.ts';
import { contextFilesOf } from '../metadata.ts';
import type { Origin } from '../sources/origin.ts';
import { readHandlers } from './handlers.ts';
import { type HookKeys, type ImportedHook, importHook } from './hook.ts';
import { idsFor } from './ids.ts';
import { climbsOutOfPlugin } from './own-place.ts';
import { mergeTwins, type ReadHook } from './twins.ts';

export type NamedHook = ImportedHook & { id: string };

/** A script that counts its own rounds ends the loop by itself, so our limit need only catch a broken one. */
const LOOP_STOPS = 1000;
const COUNTS_ROUNDS = /max_?(iteration|loop|round|cycle|continuation)s/i;

/** All of a plugin's hooks, as the registry will have them. */
export function importHooks(
  origin: Origin,
  hosts: string[],
  reach: (starts: Start[]) => Reach,
  diagnostics: Diagnostic[],
): NamedHook[] {
  const read = readHandlers(origin.hookMaps, diagnostics).map((handler) => ({
    ...importHook(handler, hosts, diagnostics),
    handler,
  }));
  const merged = mergeTwins(read, origin, hosts, diagnostics);
  for (const hook of merged) {
    keepToItsOwner(hook, diagnostics);
    if (hook.off) continue;
    checkEvent(hook, reach, diagnostics);
    checkOwnPlace(hook, reach, diagnostics);
  }
  const hooks = [...contextHooks(origin, hosts), ...merged.flatMap((hook) => [hook, ...forFailedCalls(hook, hosts)])];
  const ids = idsFor(hooks);
  return hooks.map((hook, index) => ({ ...hook, id: ids[index] as string }));
}

/** Where to begin the search for the files that a hook uses. */
export function startsOf({ script, args, env, command, contextFile, native }: HookKeys): Start[] {
  const file = script ?? contextFile;
  const lines = typeof command === 'object' ? Object.values(command) : [command];
  const others = [...lines, env && JSON.stringify(env), native && JSON.stringify(native)];
  return [...(file ? [{ file, args }] : []), ...others.flatMap((line) => (line ? { line } : []))];
}

/** The import gives a plugin's users no hook that they did not have. */
function keepToItsOwner(hook: ReadHook, diagnostics: Diagnostic[]): void {
  const { owner, file } = hook.handler.map;
  if (owner === 'repository') {
    hook.keys.scope = 'project';
    hook.repairs.push("the repository's own, so it does not ship");
    const message =
      "These hooks are the repository's own, so they have `scope: project`. While they stay here too, they run twice.";
    const fix = 'Remove them here after `hookwright generate`. To ship one to users, remove its `scope`.';
    diagnostics.push(warning('still-wired', message, fix, file.at('hooks')));
  } else if (owner === 'page') {
    hook.off = `Off, as it belongs to ${file.at().file}. Here it would run for the whole session.`;
    const message = 'The hooks in this front matter run only on Claude Code, and only while the page is in use.';
    const fix = 'The registry has each as a comment. To run one on every host, uncomment it there and remove it here.';
    diagnostics.push(warning('not-imported', message, fix, file.at()));
  }
}

/** A host's event after a tool may also fire when some tools fail, as Copilot's does for the shell. A second hook keeps that. */
function forFailedCalls({ keys, handler, ...hook }: ReadHook, hosts: string[]): ImportedHook[] {
  const { events } = handler.format.host.spec;
  if (keys.event !== 'PostToolUse' || !handler.dialect || hook.off) return [];
  const native = events.PostToolUse?.carriers[0]?.native;
  const failing = events.PostToolUseFailure?.carriers.find((carrier) => carrier.native === native)?.only ?? [];
  const tools = failing.filter((tool) => matches(keys.matcher, tool));
  if (!tools.length) return [];
  const lacking = hostsNamed(hosts).filter(({ spec }) => !spec.events.PostToolUseFailure);
  const skip = Object.fromEntries(lacking.map(({ name, title }) => [name, `${title} has no event for a failed call.`]));
  return [
    {
      ...hook,
      keys: { ...keys, event: 'PostToolUseFailure', matcher: tools.join('|') },
      repairs: [`${native} also fired for a ${tools.join(' or ')} call that failed`],
      skip: { ...skip, ...hook.skip },
    },
  ];
}

function checkEvent(
  { keys, repairs, handler }: ReadHook,
  reach: (starts: Start[]) => Reach,
  diagnostics: Diagnostic[],
): void {
  if (keys.event === 'WorktreeCreate') {
    const message =
      'A WorktreeCreate hook takes the place of git. Unless it makes the worktree and prints its path, no worktree can be made.';
    diagnostics.push(
      warning('not-imported', message, 'If it only watches, remove it from the registry.', handler.at()),
    );
  }
  if (!isStopEvent(keys.event) || keys.background || !(keys.script ?? keys.command)) return;
  // Only the scripts that the hook names count, as a shared library may serve a loop that this hook has no part in.
  const named = JSON.stringify([keys.script, keys.args, keys.command]);
  const own = reach(startsOf(keys)).code.filter((code) => named.includes(path.posix.basename(code.path ?? '')));
  if (!own.some(({ text }) => COUNTS_ROUNDS.test(text))) return;
  keys.maxStops = LOOP_STOPS;
  repairs.push(`it counts its own rounds, so it may refuse ${LOOP_STOPS} stops in a row`);
}

function checkOwnPlace(
  { keys, handler }: ReadHook,
  reach: (starts: Start[]) => Reach,
  diagnostics: Diagnostic[],
): void {
  if (!handler.map.inProject) return;
  for (const { path: file } of reach(startsOf(keys)).code.filter(climbsOutOfPlugin)) {
    const message = `${file} seems to find the project from its own path, but it now runs from the built copy.`;
    diagnostics.push(warning('not-imported', message, 'Have it use CLAUDE_PROJECT_DIR.', handler.at()));
  }
}

/** Where the main manifest's host loads a file of context by itself, the other hosts get it from a hook. */
function contextHooks({ format, manifest, root, isPlugin }: Origin, hosts: string[]): ImportedHook[] {
  const { name, title } = format.host;
  if (!isPlugin || hosts.every((host) => host === name)) return [];
  return contextFilesOf(format, manifest, root)
    .filter((file) => fs.statSync(path.join(root, file)).size > 0)
    .map((contextFile) => ({
      keys: { event: 'SessionStart', contextFile },
      name: 'context',
      repairs: [`${contextFile} now reaches the other hosts too`],
      skip: hosts.includes(name) ? { [name]: `${title} loads this file by itself.` } : {},
    }));
}
