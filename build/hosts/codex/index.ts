import type { Host } from '../types.ts';
import { emit } from './emit.ts';
import { protocol } from './protocol.ts';
import { spec } from './spec.ts';

export const codex: Host = { name: 'codex', title: 'Codex', spec, emit, protocol };
