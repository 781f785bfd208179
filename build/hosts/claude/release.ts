import type { Packaging } from '../packaging.ts';

export const packaging: Packaging = {};
