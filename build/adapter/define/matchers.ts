import { eventInfo, isToolEvent } from '../../model/events.ts';
import { matcherNames, matches, unionMatcher } from '../../model/matcher.ts';
import type { HookDef } from '../../model/plugin.ts';
import type { Decoding, ToolMapping } from '../../model/protocol.ts';
import { ownMcpPrefixes } from '../protocol/tool-call.ts';
import type { MatcherScope } from '../types.ts';

/** A host's tools, each with the Claude names that it can arrive under. */
export type ToolNames = Record<string, readonly [string, ...string[]]>;

/** One matcher in the host's syntax that lets through every call that these hooks match. Undefined lets all through. */
export type NativeMatcher = (hooks: readonly HookDef[], tools: ToolNames) => string | undefined;

export function namesOf(tools: Record<string, ToolMapping> = {}): ToolNames {
  const names = ({ as, named }: ToolMapping) => [as, named ?? []].flat() as [string, ...string[]];
  return Object.fromEntries(Object.entries(tools).map(([native, mapping]) => [native, names(mapping)]));
}

/** The host's own names for the tools that a hook with this matcher is to see. */
export const toolsMatching = (matcher: string, tools: ToolNames): string[] =>
  Object.keys(tools).filter((native) => tools[native]?.some((name) => matches(matcher, name)));

/** The `tool` of `mcp__server__tool`. Undefined for any other name. */
export const mcpToolPart = (name: string): string | undefined => /^mcp__.+?__(.+)$/.exec(name)?.[1];

// Gemini cuts the middle out of a long MCP name, and keeps this much of its end.
const KEPT_TAIL = 30;
// What means the same to JavaScript and to Rust, and can be joined to other patterns.
const PORTABLE = /^(?:[\w|.*+^$ -]|\((?!\?)|\(\?:|\)|\?|\\[wd.])+$/;
export const ONLY_BUILT_IN = /^\^(?:[A-Z]\w*|\((?:\?:)?[A-Z]\w*(?:\|[A-Z]\w*)*\))\$$/;

/** False only where it is plain that the matcher takes no MCP tool. */
export function mayMatchMcp(matcher?: string): boolean {
  if (matcher === undefined) return true;
  return matcherNames(matcher)?.some(mcpToolPart) ?? !ONLY_BUILT_IN.test(matcher);
}

/**
 * An unanchored regex on the host's own tool names that lets through every call that these hooks match.
 * `mcp` starts the name of each MCP tool, where the host has them. Undefined lets everything through.
 */
export function toolMatcher(hooks: readonly HookDef[], tools: ToolNames, mcp?: string): string | undefined {
  const exact = new Set<string>();
  const patterns = new Set<string>();
  for (const matcher of new Set(hooks.map((hook) => hook.matcher))) {
    if (matcher === undefined) return undefined;
    for (const native of toolsMatching(matcher, tools)) exact.add(native);
    const list = matcherNames(matcher);
    for (const name of list ?? []) {
      const tool = mcpToolPart(name);
      // Hosts spell the server's name and punctuation in their own ways, so only the tool's part is matched.
      if (tool && mcp) exact.add(`${mcp}.*${tool.slice(-KEPT_TAIL).replace(/[-_]/g, '.')}`);
      else if (!Object.values(tools).flat().includes(name)) exact.add(name);
    }
    if (list || ONLY_BUILT_IN.test(matcher)) continue;
    if (!PORTABLE.test(matcher) || /\(\?[^:]/.test(matcher)) return undefined;
    patterns.add(`(?:${matcher})`);
    if (mcp) patterns.add(`^${mcp}`);
  }
  return [`^(?:${[...exact].join('|')})$`, ...patterns].join('|');
}

/** For a host that takes Claude's matchers: the hooks' own, and the other names under which their calls arrive. */
export function directMatcher(
  hooks: readonly HookDef[],
  routes: Decoding['routes'] = {},
  scope?: MatcherScope,
): string | undefined {
  const distinct = [...new Map(hooks.map((hook) => [`${hook.event} ${hook.matcher ?? ''}`, hook])).values()];
  const written = distinct.map(({ matcher }) => matcher);
  if (scope?.kind === 'direct' || scope?.kind === 'native') return unionMatcher(written);
  const others = distinct.flatMap(({ event, matcher }) => {
    if (matcher === undefined || !isToolEvent(event)) return [];
    const standIns = Object.entries(routes).flatMap(([tool, { as }]) => (matches(matcher, as) ? tool : []));
    return [...standIns, ...(scope ? ownServerMatchers(matcher, scope) : [])];
  });
  return unionMatcher([...written, ...others]);
}

/** What a matcher such as `mcp__db__query` needs beside it, where `db` is one of the plugin's own servers. */
export function ownServerMatchers(matcher: string, scope: MatcherScope): string[] {
  return ownMcpPrefixes(scope).flatMap(({ full, short }) => {
    // A pattern can name the server in any number of ways, so the dispatcher gets all of its tools to choose from.
    if (scope.kind === 'dispatch' && !matcherNames(matcher) && !ONLY_BUILT_IN.test(matcher)) return `^${full}`;
    return matcher.includes(short) ? matcher.replaceAll(short, full) : [];
  });
}

/** For an event with a closed set of values, such as SessionStart's sources: those that the hooks match, as `a|b`. */
export const valueMatcher: NativeMatcher = (hooks) => {
  const [first] = hooks;
  if (!first || hooks.some((hook) => hook.matcher === undefined)) return undefined;
  const wanted = eventInfo(first.event).values?.filter((value) => hooks.some((hook) => matches(hook.matcher, value)));
  return wanted?.join('|');
};

/** For a matcher that is also the list of files to watch: every hook's names as they were written. */
export const fileListMatcher: NativeMatcher = (hooks) => {
  if (hooks.some(({ matcher }) => matcher === undefined)) return undefined;
  return [...new Set(hooks.map(({ matcher }) => matcher))].join('|');
};
