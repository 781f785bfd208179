import { degraded, note } from '../../adapter/differences.ts';
import { keepsOriginal, ONE_REPLACEMENT, ONE_REWRITE, sees } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  keepsOriginal('the file that holds a very long output'),
  ONE_REPLACEMENT,
  ONE_REWRITE,
  ...(['ask', 'input'] as const).map(
    (result): Limit => ({
      events: ['PreToolUse'],
      result,
      concerns: sees('Bash'),
      finding: note("a skill's inline command cannot wait for approval or be rewritten, so it is refused instead"),
    }),
  ),
  { events: ['SubagentStop'], finding: note('also fires for a compaction, with an empty `agent_type`') },
  {
    events: ['PreModelSwitch', 'PostModelSwitch'],
    concerns: ({ matcher }) => matcher !== undefined,
    finding: note('also fires for a model that Claude Code does not know, whatever its matcher'),
  },
  {
    concerns: ({ background, native }, { options }) =>
      background && Boolean(native.claude?.async) && Object.keys(options).length > 0,
    finding: degraded(
      "gets only the options given at Claude Code's own prompt, not those of config.json or the repository",
    ),
  },
];
