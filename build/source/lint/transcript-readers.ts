import type { Reach } from './reach.ts';

/** The key, in any language's spelling. A script that passes its whole input on may not have it in its own code. */
const NAMES_KEY = /transcript_?path/i;

/** Whether a script or command may read the file at `transcript_path`. In doubt it may: a wrong yes only costs time. */
export function mayReadTranscript({ code }: Reach): boolean {
  return code.some(({ text }) => NAMES_KEY.test(text));
}
