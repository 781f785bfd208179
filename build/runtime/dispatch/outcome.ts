import type { AnyResult, JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';
import { type AnyInput, type HookRow, MAX_OUTPUT_BYTES } from '../../model/protocol.ts';
import { isResultKey, RESULT_KEYS, RESULTS, type ResultKey, resultKeysWith } from '../../model/results.ts';

/** One hook on one input. */
export interface HookCall {
  hook: HookRow;
  input: AnyInput;
}

export interface HookOutcome {
  result?: AnyResult;
  /** The hook's own fault, which follows `onError`. */
  error?: string;
  /** The install's fault, which is never a decision. */
  broken?: string;
  /** For the user. It changes no decision. */
  warning?: string;
  /** For the trace alone: what a script that exited with 0 wrote there. */
  stderr?: string;
}

/** An outcome in JSON, which has no `undefined` for the keys that a rewrite removes. */
export type StoredOutcome = HookOutcome & { removedKeys?: string[] };

export function toStored(outcome: HookOutcome): StoredOutcome {
  const input = outcome.result?.input;
  return input ? { ...outcome, removedKeys: Object.keys(input).filter((key) => input[key] === undefined) } : outcome;
}

export function fromStored(stored: StoredOutcome): HookOutcome {
  if (!stored.removedKeys) return stored;
  const { removedKeys, ...outcome } = stored;
  const input = { ...Object.fromEntries(removedKeys.map((key) => [key, undefined])), ...outcome.result?.input };
  return { ...outcome, result: { ...outcome.result, input } };
}

export const FILES_DAMAGED = { broken: 'its files are missing or damaged; reinstall the plugin' };

export const timedOut = (ms: number): { error: string } => ({ error: `timed out after ${Math.round(ms)} ms` });

export function describe(cause: unknown): string {
  try {
    return cause instanceof Error
      ? `${cause.name === 'Error' ? '' : `${cause.name}: `}${cause.message}`
      : String(cause);
  } catch {
    return 'threw a value that has no text';
  }
}

/** Checks what a handler returned. A valid deny holds even when something beside it is wrong. */
export function readResult(value: unknown): HookOutcome {
  if (value === undefined || value === null) return {};
  if (!isObject(value))
    return { error: `returned ${Array.isArray(value) ? 'an array' : `a ${typeof value}`}, not a result` };
  const result: JsonObject = {};
  let error: string | undefined;
  for (const [key, item] of Object.entries(value)) {
    if (!isResultKey(key)) {
      error = `returned the unknown key "${key}" (the keys are ${RESULT_KEYS.join(', ')})`;
      continue;
    }
    // These mean that the key is not given, as in `{ deny: risky && 'reason' }`.
    if (item === undefined || item === null || item === false) continue;
    const fault = faultIn(key, item);
    if (fault) error = `returned "${key}" ${fault}`;
    else result[key] = item;
  }
  return error ? failed(error, result) : { result };
}

function faultIn(key: ResultKey, value: unknown): string | undefined {
  const { type } = RESULTS[key];
  if (typeof value !== type || Array.isArray(value)) return `that is not ${type === 'object' ? 'an' : 'a'} ${type}`;
  if (typeof value === 'string' && value.length > MAX_OUTPUT_BYTES)
    return `of more than ${MAX_OUTPUT_BYTES} characters`;
  if (type === 'object' && !isJson(value)) return 'that cannot be written as JSON';
  const isVariable = ([name, text]: [string, unknown]) =>
    /^[A-Za-z_]\w*$/.test(name) && (text === undefined || (typeof text === 'string' && !text.includes('\0')));
  const [bad] = (key === 'env' && Object.entries(value as JsonObject).find((each) => !isVariable(each))) || [];
  return bad === undefined
    ? undefined
    : `with ${JSON.stringify(bad)}, which is not a variable's name with text for its value`;
}

function isJson(value: unknown): boolean {
  try {
    return Boolean(JSON.stringify(value));
  } catch {
    return false;
  }
}

/** Keeps only what refuses or asks, for a hook whose other answers have been given already. */
export const verdictOf = (result: AnyResult = {}): AnyResult =>
  Object.fromEntries(resultKeysWith('verdict').map((key) => [key, result[key]]));

/** A hook's failure. Of what it had answered, only a deny is kept. */
export function failed(error: string, result?: AnyResult): HookOutcome {
  return result?.deny === undefined ? { error } : { error, result: { deny: result.deny } };
}
