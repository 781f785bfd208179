import type { extras } from './extras.ts';
import type { handlers } from './handlers.ts';
import type { scripts } from './scripts.ts';

/**
 * The code that only some plugins call. Each call has to load the whole dispatcher, so it is bundled with several choices
 * of these three groups, and `runtimeFor` in plan/dispatcher.ts gives a plugin the smallest that has what it needs.
 */
export type Features = typeof handlers & typeof scripts & typeof extras;
