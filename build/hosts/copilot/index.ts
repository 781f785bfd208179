import type { Host } from '../types.ts';
import { emit } from './emit.ts';
import { protocol } from './protocol.ts';
import { spec } from './spec.ts';

export const copilot: Host = { name: 'copilot', title: 'Copilot CLI', spec, emit, protocol };
