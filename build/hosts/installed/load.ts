import type { Installs } from './types.ts';

/** Found by the host's folder. */
export const loadInstalls = async (host: string): Promise<Installs> => (await import(`../${host}/install.ts`)).installs;
