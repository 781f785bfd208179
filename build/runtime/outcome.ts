import { RESULT_KEYS } from '../model/events.ts';
import type { AnyResult, JsonObject } from '../model/hook.ts';
import { isObject } from '../model/json.ts';
import { type AnyInput, type HookRow, MAX_OUTPUT_BYTES } from '../model/protocol.ts';

/** One hook on one input. */
export interface Call {
  hook: HookRow;
  input: AnyInput;
  /** Set when a script was started early, beside its neighbours. */
  started?: Promise<Outcome>;
}

export interface Outcome {
  result?: AnyResult;
  /** The hook's own fault, which follows `onError`. */
  error?: string;
  /** The install's fault, which is never a decision. */
  broken?: string;
}

export const timedOut = (ms: number): Outcome => ({ error: `timed out after ${Math.round(ms)} ms` });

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
export function readResult(value: unknown): Outcome {
  if (value === undefined || value === null) return {};
  if (!isObject(value))
    return { error: `returned ${Array.isArray(value) ? 'an array' : `a ${typeof value}`}, not a result` };
  const result: JsonObject = {};
  let error: string | undefined;
  for (const [key, item] of Object.entries(value)) {
    const type = key === 'allow' ? 'boolean' : key === 'input' ? 'object' : 'string';
    if (!(RESULT_KEYS as readonly string[]).includes(key)) {
      error = `returned the unknown key "${key}" (the keys are ${RESULT_KEYS.join(', ')})`;
    } else if (item === undefined || item === null || item === false) {
      // As in `{ deny: risky && 'reason' }`.
    } else if (typeof item !== type || Array.isArray(item)) {
      error = `returned "${key}" that is not ${type === 'object' ? 'an' : 'a'} ${type}`;
    } else if (typeof item === 'string' && item.length > MAX_OUTPUT_BYTES) {
      error = `returned "${key}" of more than ${MAX_OUTPUT_BYTES} characters`;
    } else result[key] = item;
  }
  return error ? failed(error, result) : { result };
}

export function failed(error: string, result?: AnyResult): Outcome {
  return result?.deny === undefined ? { error } : { error, result: { deny: result.deny } };
}
