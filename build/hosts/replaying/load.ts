import type { Replay } from './types.ts';

/** A host's model for `test`. It is found by its folder. */
export const loadReplay = async (host: string): Promise<Replay> => (await import(`../${host}/replay.ts`)).replay;
