import { note } from '../../adapter/differences.ts';
import { inTranscript, keepsOriginal, ONE_REPLACEMENT, PATCH_REWRITE } from '../../adapter/limits.ts';
import type { Limit } from '../../adapter/types.ts';

export const limits: Limit[] = [
  keepsOriginal("the session's transcript and history"),
  ONE_REPLACEMENT,
  PATCH_REWRITE,
  inTranscript(note('in code mode, the transcript has a call only once it has ended, and never a refused one')),
  { result: 'message', finding: note('`codex exec` does not show its message') },
];
