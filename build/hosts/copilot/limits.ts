import { note } from '../../adapter/differences.ts';
import { AROUND_TOOL, FOREIGN_STOPS, hasMcpPattern, keepsOriginal, PATCH_REWRITE } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  keepsOriginal("the session's log"),
  PATCH_REWRITE,
  FOREIGN_STOPS,
  {
    events: ['UserPromptSubmit'],
    result: 'context',
    finding: note('its context is lost if a plugin not built with hookwright runs later and gives some too'),
  },
  {
    events: ['PreToolUse'],
    result: 'ask',
    finding: note('its `ask` denies if the call is also rewritten, as Copilot would run the original'),
  },
  {
    events: AROUND_TOOL,
    concerns: hasMcpPattern,
    finding: note("its pattern sees only the first 64 characters of an MCP tool's name"),
  },
  {
    events: ['SessionStart'],
    result: 'env',
    concerns: (_, { options }) => Object.values(options).some(({ secret }) => secret),
    finding: note('a variable that holds a secret option is not set, as the model would see it'),
  },
  { events: ['PreToolUse'], finding: note('under `--acp`, a plugin from a local marketplace does not load') },
  { events: ['SessionEnd'], finding: note('under `--acp`, it fires after every prompt') },
  { result: 'message', finding: note('under `--acp`, its message is not shown') },
];
