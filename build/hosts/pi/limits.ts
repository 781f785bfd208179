import { degraded, note } from '../../adapter/differences.ts';
import { AFTER_TOOL, BEFORE_TOOL, hasMcpPattern, keepsOriginal, NEEDS_EXTENSION, sees } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  keepsOriginal('the temporary file that holds a very long output'),
  NEEDS_EXTENSION,
  {
    events: AFTER_TOOL,
    result: 'output',
    concerns: sees('Edit'),
    finding: note('runs once for each block of an `edit` call, each time on the output as it last left it'),
  },
  {
    events: ['PreToolUse'],
    result: 'input',
    concerns: sees('Edit'),
    finding: degraded('cannot send an `edit` of several blocks to another file'),
  },
  {
    events: BEFORE_TOOL,
    concerns: hasMcpPattern,
    finding: note("its pattern sees an MCP tool's name as pi has it: `_` for punctuation, and cut to 64 characters"),
  },
];
