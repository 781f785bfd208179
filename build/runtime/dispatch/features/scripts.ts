import { runScript } from '../../script/script.ts';

export const scripts = { runScript };
