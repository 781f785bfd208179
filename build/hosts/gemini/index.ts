import type { Host } from '../types.ts';
import { emit } from './emit.ts';
import { protocol } from './protocol.ts';
import { spec } from './spec.ts';

export const gemini: Host = { name: 'gemini', title: 'Gemini CLI', spec, emit, protocol };
