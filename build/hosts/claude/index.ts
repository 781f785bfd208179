import type { Host } from '../types.ts';
import { emit } from './emit.ts';
import { protocol } from './protocol.ts';
import { spec } from './spec.ts';

export const claude: Host = { name: 'claude', title: 'Claude Code', spec, emit, protocol };
