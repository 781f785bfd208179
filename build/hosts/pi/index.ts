import type { Host } from '../types.ts';
import { emit } from './emit.ts';
import { protocol } from './protocol.ts';
import { spec } from './spec.ts';

export const pi: Host = { name: 'pi', title: 'pi', spec, emit, protocol };
