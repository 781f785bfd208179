import { type Diagnostic, error, type Position, warning } from '../../model/diagnostic.ts';
import { type EventName, eventInfo, isToolEvent } from '../../model/events.ts';
import { matcherNames, matches } from '../../model/matcher.ts';
import { TOOL_NAMES } from '../../model/tools.ts';
import { suggest } from '../../util/suggest.ts';

const TOOLS: readonly string[] = TOOL_NAMES;
const CANONICAL_MODEL = /^claude-(?!.*-\d{8}$)/;

/** Claude's three ways to say "everything", and the regex for it, become no matcher. */
export const normalMatcher = (written?: string): string | undefined =>
  written === undefined || ['', '*', '.*'].includes(written.trim()) ? undefined : written.trim();

/** Finds what can never match. `hostValues` are the values that only a target host has. */
export function checkMatcher(
  event: EventName,
  matcher: string,
  hostValues: string[],
  at: () => Position,
): Diagnostic[] {
  const dead = (message: string, fix: string) => error('dead-matcher', message, fix, at());
  const { subject, values } = eventInfo(event);
  if (!subject)
    return [
      dead(`${event} takes no matcher, so "${matcher}" would be ignored.`, 'Remove it; for a prompt, use `contains`.'),
    ];

  const names = matcherNames(matcher);
  if (names?.length === 0) return [dead(`The matcher "${matcher}" names nothing.`, 'Remove it to match everything.')];
  const rule = isToolEvent(event) ? permissionRule(matcher) : undefined;
  if (rule)
    return [
      dead(
        `"${rule[0]}" is a permission rule, and a matcher sees only the tool's name.`,
        `Use \`if: ${rule[0]}\` in its place.`,
      ),
    ];
  try {
    if (!names) new RegExp(matcher);
  } catch (cause) {
    return [dead(`${(cause as Error).message}.`, 'Fix the pattern, or list names as A|B.')];
  }

  if (values) {
    const valid = [...new Set([...values, ...hostValues])];
    const unknown =
      names?.filter((name) => !valid.includes(name)) ??
      (valid.some((value) => matches(matcher, value)) ? [] : [matcher]);
    return unknown.map((name) =>
      dead(`"${name}" matches no ${subject} of ${event}.`, `Use one of: ${valid.join(', ')}.`),
    );
  }
  if (subject === 'file_path') return unwatchedFiles(matcher, at);
  if (subject === 'to_model')
    return (names ?? [])
      .filter((name) => !CANONICAL_MODEL.test(name))
      .map((name) =>
        warning(
          'unknown-model',
          `"${name}" is no model's canonical name, which is all that this matcher is tried on.`,
          'Write one with no date, such as claude-opus-4-6, or a pattern such as .*opus.*.',
          at(),
        ),
      );
  if (!isToolEvent(event)) return [];
  const anchored = /^\^\(?(?:\?:)?([\w|]+)\)?\$$/.exec(matcher)?.[1]?.split('|');
  return (names ?? anchored ?? []).flatMap((name) => {
    if (TOOLS.includes(name) || /^mcp__.+__./.test(name)) return [];
    if (name.startsWith('mcp__'))
      return [
        dead(`"${name}" names an MCP server, not a tool.`, `Use ${name.replace(/_*$/, '')}__.* for all its tools.`),
      ];
    const cased = TOOLS.find((tool) => tool.toLowerCase() === name.toLowerCase());
    if (cased) return [dead(`"${name}" never matches, as tool names are case-sensitive.`, `Write ${cased}.`)];
    return [
      warning('unknown-tool', `"${name}" is not a tool that Claude Code is known to have.`, suggest(name, TOOLS), at()),
    ];
  });
}

/** Each part of the matcher is watched as a file of that very name, and then tried on a changed file's name alone. */
function unwatchedFiles(matcher: string, at: () => Position): Diagnostic[] {
  return matcher
    .split('|')
    .filter((name) => /[\\/,*+?^$()[\]{}]/.test(name))
    .map((name) =>
      warning(
        'unwatched-file',
        `"${name}" is not a plain file name, so it can match only a file that a hook's \`watchPaths\` names.`,
        'List files of the working folder as .env|.envrc. For any other, return `watchPaths` and match its bare name.',
        at(),
      ),
    );
}

/** `Task(Create|Update)` has the same shape, but is a pattern that matches real tools. */
function permissionRule(matcher: string): RegExpMatchArray | undefined {
  return [...matcher.matchAll(/(?<=^|[|, ])(\w+)\(([^)]*)\)(?![?*])/g)].find(
    ([, tool = '', inner = '']) => TOOLS.includes(tool) && !inner.split('|').some((end) => TOOLS.includes(tool + end)),
  );
}
