import { note } from '../../adapter/differences.ts';
import { keepsOriginal, NEEDS_EXTENSION, PATCH_REWRITE, sees } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  keepsOriginal("OpenCode's database, the file that holds a very long output, and an edit's diff"),
  NEEDS_EXTENSION,
  PATCH_REWRITE,
  {
    events: ['PreToolUse'],
    concerns: sees('Bash'),
    finding: note("does not see an inline `!` command of a user's own slash command"),
  },
  {
    events: ['UserPromptSubmit'],
    sign: /\bprompt\b/,
    finding: note('`opencode run` puts a prompt argument that has a space in quotes, and the hook sees those'),
  },
  {
    events: ['Stop'],
    result: 'deny',
    finding: note('under `opencode run`, a turn that it adds prints only its last answer, and cannot fail the run'),
  },
  { events: ['SessionEnd'], finding: note('does not fire when `opencode serve` is killed') },
];
