import { degraded, note } from '../../adapter/differences.ts';
import { altersContext, FOREIGN_STOPS, ONE_REPLACEMENT, ONE_REWRITE, sees } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  ONE_REPLACEMENT,
  ONE_REWRITE,
  FOREIGN_STOPS,
  altersContext('40,000'),
  {
    events: ['PreToolUse'],
    result: 'input',
    concerns: sees('WebFetch'),
    finding: degraded('cannot rewrite a WebFetch, as `web_fetch` takes a prompt in place of a URL'),
  },
  {
    events: ['UserPromptSubmit'],
    sign: /\bprompt\b/,
    finding: note(
      'in a headless run, the first prompt starts with the context of any plugin not built with hookwright',
    ),
  },
];
