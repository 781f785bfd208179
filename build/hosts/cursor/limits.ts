import { mayMatchMcp } from '../../adapter/define/matchers.ts';
import { degraded, note } from '../../adapter/differences.ts';
import { AFTER_TOOL, inTranscript, sees } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';
import { TOOL_CONTEXT_CAP } from './quirks.ts';

export const limits: Limit[] = [
  ...(['context', 'message'] as const).map(
    (result): Limit => ({
      events: ['PreToolUse'],
      result,
      concerns: ({ matcher }) => mayMatchMcp(matcher),
      finding: degraded(`its \`${result}\` is dropped before an MCP call`),
    }),
  ),
  {
    events: ['PreToolUse', ...AFTER_TOOL],
    result: 'context',
    finding: note(`if all plugins together give over ${TOOL_CONTEXT_CAP} characters of context, all of it is dropped`),
  },
  {
    events: AFTER_TOOL,
    sign: /\b(old|new)_string\b/,
    concerns: sees('Edit'),
    finding: degraded('after the call, an Edit has the whole file as `new_string`, and an empty `old_string`'),
  },
  inTranscript(degraded('the transcript has no tool results and no token counts')),
  { finding: note("does not run if the user's shell is not POSIX, as with fish") },
  {
    concerns: ({ scope }) => scope !== 'project',
    finding: note("Cursor's CLI has been reported to run no plugin's hooks"),
  },
  {
    events: ['UserPromptSubmit', 'Stop'],
    finding: note("Cursor's CLI has been reported not to fire this event under `-p`"),
  },
];
