import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../model/hook.ts';
import type { CaseStep } from '../cases/types.ts';
import type { HookRun } from '../types.ts';
import { withForwardSlashes } from '../windows.ts';

/** The step's input with each hook's rewrite, under Claude's keys. */
export const rewrittenInput = (step: CaseStep, runs: HookRun[]): JsonObject =>
  Object.assign({ ...step.input }, ...runs.map(({ result }) => result.input));

/** Whether a tool got this value. On some hosts, a start's variables are exported in front of each command. */
export function isGivenAs(actual: unknown, wanted: unknown): boolean {
  const isExported = typeof actual === 'string' && actual.startsWith('export ') && actual.endsWith(`; ${wanted}`);
  const isSamePath = typeof actual === 'string' && withForwardSlashes(actual) === wanted;
  return isExported || isSamePath || isDeepStrictEqual(actual, wanted);
}
