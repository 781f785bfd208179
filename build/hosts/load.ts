import type { Driver } from './driving/types.ts';

/** A host's headless driver. It is found by its folder, and loads only when a real host is to run. */
export const loadDriver = async (host: string): Promise<Driver> => (await import(`./${host}/driver.ts`)).driver;
