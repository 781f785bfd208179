import { degraded, note } from '../../adapter/differences.ts';
import { FOREIGN_STOPS, inTranscript, missesLongMcpNames, ONE_REWRITE, PATCH_REWRITE } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  ONE_REWRITE,
  PATCH_REWRITE,
  FOREIGN_STOPS,
  missesLongMcpNames(64, (server, tool) => `${server}___${tool}`),
  inTranscript(
    degraded('the transcript has no token counts, and starts anew after a compaction that the user asks for'),
  ),
  {
    events: ['PreToolUse'],
    result: 'input',
    finding: note('its rewrite cannot remove an argument, or change a TodoWrite'),
  },
  {
    events: ['UserPromptSubmit', 'PostToolUse'],
    result: 'context',
    finding: note(
      "its context is lost if a hook not built with hookwright gives some first, or if it takes 5 s longer than another plugin's",
    ),
  },
  { events: ['SessionStart'], result: 'env', finding: note('a variable with a line break in its value is not set') },
  { events: ['PreToolUse'], finding: note("whether it sees a subagent's calls is unverified") },
];
