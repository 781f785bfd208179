// A host's own limits that its table of events cannot state, as each concerns only some of an event's hooks.
// `audit` names a limit for the hooks that it concerns. Those that several hosts share are here.
import type { EventName } from '../model/events.ts';
import { matcherNames, matches } from '../model/matcher.ts';
import type { HookDef } from '../model/plugin.ts';
import { mayMatchMcp } from './define/matchers.ts';
import { degraded, note } from './differences.ts';
import type { Finding, Limit } from './types.ts';

export const BEFORE_TOOL: readonly EventName[] = ['PreToolUse', 'PermissionRequest'];
export const AFTER_TOOL: readonly EventName[] = ['PostToolUse', 'PostToolUseFailure'];
export const AROUND_TOOL = [...BEFORE_TOOL, ...AFTER_TOOL];

/** For `concerns`: the hook matches one of these tools. */
export const sees =
  (...tools: string[]) =>
  ({ matcher }: HookDef): boolean =>
    tools.some((tool) => matches(matcher, tool));

/** The MCP tools that the hook's matcher spells out. */
export const mcpToolsNamed = ({ matcher }: HookDef): string[] =>
  ((matcher && matcherNames(matcher)) || []).filter((name) => name.startsWith('mcp__'));

/** Whether the hook picks MCP tools by a regex. */
export const hasMcpPattern = ({ matcher }: HookDef): boolean =>
  matcher !== undefined && !matcherNames(matcher) && matcher.includes('mcp') && mayMatchMcp(matcher);

/** For a host that changes an MCP tool's name of over `length` characters, as it spells them, and keeps the real one to itself. */
export const missesLongMcpNames = (length: number, spell: (server: string, tool: string) => string): Limit => ({
  events: AROUND_TOOL,
  concerns: (hook, { meta }) =>
    mcpToolsNamed(hook).some((name) => {
      const [, server = '', ...tool] = name.replace(`__plugin_${meta.name}_`, '__').split('__');
      return spell(server, tool.join('__')).length > length;
    }),
  finding: degraded(`misses an MCP tool whose name is over ${length} characters, as the host shortens it`),
});

/** For a hook that reads the transcript. */
export const inTranscript = (finding: Finding): Limit => ({ sign: /\btranscript(\(|_?path\b)/i, finding });

/** `where` names the places in which the host stores a tool's output before any hook has seen it. */
export const keepsOriginal = (where: string): Limit => ({
  events: AFTER_TOOL,
  result: 'output',
  finding: degraded(`the text that it replaces stays on disk, in ${where}`),
});

export const ONE_REPLACEMENT: Limit = {
  events: AFTER_TOOL,
  result: 'output',
  finding: degraded(
    'if another plugin replaces the same output, each starts from the original, and the model can get what the other took out',
  ),
};

export const ONE_REWRITE: Limit = {
  events: ['PreToolUse'],
  result: 'input',
  finding: note("other plugins' guards do not see its rewrite, and of two plugins' rewrites only one applies"),
};

export const PATCH_REWRITE: Limit = {
  events: ['PreToolUse'],
  result: 'input',
  concerns: sees('Edit'),
  finding: degraded("when the model edits by patch, it can rewrite only a path or a new file's content"),
};

export const FOREIGN_STOPS = inTranscript(
  note('in the transcript, a stop that was refused by a plugin not built with hookwright looks like a prompt'),
);

/** For a host that alters the context which a hook gives. */
export const altersContext = (characters: string): Limit => ({
  result: 'context',
  finding: note(`the model gets < and > escaped, and a tool's result with its context cut to ${characters} characters`),
});

/** For a host that loads a file of ours in place of a manifest's command lines. */
export const NEEDS_EXTENSION: Limit = {
  concerns: ({ required }) => Boolean(required),
  finding: note('if the extension file itself is deleted, the hooks do not load, and so nothing is denied'),
};
