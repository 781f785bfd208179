import type { Difference, Finding, UnseenRoute } from './types.ts';

export const emulated = (why: string): Difference => ({ level: 'emulated', why });
export const degraded = (why: string): Difference => ({ level: 'degraded', why });
export const unsupported = (why: string): Finding => ({ level: 'unsupported', why });
export const note = (why: string): Finding => ({ level: 'native', why });

/** Ways to deliver a result key that several hosts share. */
export const TO_TTY = { ...emulated('written straight to the terminal'), as: 'tty' } as const;
export const AS_FEEDBACK = {
  ...emulated('sent as context, since a block would replace the output'),
  as: 'context',
} as const;
export const ONLY_REFUSES = { ...degraded('refuses the call, but the turn goes on'), as: 'deny' } as const;
export const OFFERS_REWRITE = {
  ...degraded('refuses the call, and tells the model to make it again with the new input'),
  as: 'deny',
} as const;
export const REFUSES_PROMPT = { ...emulated('refuses the prompt'), as: 'deny' } as const;
export const CANCELS_REFUSAL = { ...emulated('cancels a refusal, so the turn ends'), as: 'message' } as const;

export const FILE_MENTION: UnseenRoute = { tools: ['Read'], what: 'a file that a prompt mentions as `@file`' };
