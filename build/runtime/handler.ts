import vm from 'node:vm';
import type { HookContext } from '../model/hook.ts';
import { copyJson } from '../model/json.ts';
import { limitBlockingCalls } from './blocking.ts';
import { now } from './builtins.ts';
import { enter } from './folders.ts';
import { type Call, describe, failed, type Outcome, readResult, timedOut } from './outcome.ts';
import { createContext, type Session } from './session.ts';
import { watch } from './watchdog.ts';

/** A handler bundle: each hook's module is loaded only when its function is called. */
type Bundle = Record<string, (() => { default?: unknown }) | undefined>;

const bundles = new Map<string, Bundle>();
let blame: ((error: string) => void) | undefined;
let abortCurrent: (() => void) | undefined;
/** When the running handler's time is up, and what then ends it. */
let due: { at: number; expire(): void } | undefined;
let leftFolder: string | undefined;

/** Makes what would end the process the error of the hook that is running. */
export function containHandlers(): void {
  process.on('uncaughtException', (cause) => blame?.(describe(cause)));
  process.on('unhandledRejection', (cause) => blame?.(`unhandled rejection: ${describe(cause)}`));
  process.exit = (code) => {
    const error = `called process.exit(${code ?? ''}); a handler returns its result instead`;
    blame?.(error);
    throw new Error(error);
  };
  const { chdir } = process;
  process.chdir = (dir) => {
    leftFolder ??= process.cwd();
    chdir(dir);
  };
  limitBlockingCalls(
    () => (due?.at ?? Number.POSITIVE_INFINITY) - now(),
    () => due?.expire(),
  );
}

/** Ends a handler's turn. The next hook starts in the session's folder, wherever this one went. */
export function releaseHandler(): void {
  enter(leftFolder);
  due = leftFolder = undefined;
}

/** Runs synchronous work under a limit that also stops a spin. False if the limit was reached. */
export function withinLimit(ms: number, work: () => void): boolean {
  Object.defineProperty(globalThis, 'hookwrightSlice', { value: work, configurable: true });
  try {
    vm.runInThisContext('hookwrightSlice()', { timeout: Math.ceil(ms) });
    return true;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    abortCurrent?.();
    return false;
  }
}

/**
 * Calls a handler. One that needs no I/O is done on return, even if it is `async`.
 * Otherwise the returned function waits for it, for at most the given time.
 */
export function callHandler(
  session: Session,
  { hook, input }: Call,
  limitMs: number,
): Outcome | ((ms: number) => Promise<Outcome>) {
  const load = loadBundle(session, hook.event)?.[hook.id];
  if (!load) return { broken: 'its files are missing or damaged; reinstall the plugin' };

  let outcome: Outcome | undefined;
  let wake: (() => void) | undefined;
  const settle = (next: Outcome) => {
    if (!outcome) outcome = next;
    else if (next.error && !outcome.error) outcome = failed(next.error, outcome.result);
    wake?.();
  };
  const fail = (cause: unknown) => settle({ error: describe(cause) });
  const { ctx, abort } = createContext(session, hook);
  blame = (error) => settle({ error });
  abortCurrent = abort;
  const expire = () => {
    settle(timedOut(hook.timeoutMs));
    abort();
  };
  due = { at: now() + limitMs, expire };
  try {
    const value = handlerOf(load())(copyJson(input), ctx);
    if (typeof (value as Promise<unknown> | undefined)?.then !== 'function') settle(readResult(value));
    else Promise.resolve(value).then(readResult).then(settle, fail);
  } catch (cause) {
    fail(cause);
  }
  drainMicrotasks();
  if (outcome) return outcome;

  return (ms) =>
    new Promise((resolve) => {
      const unwatch = watch(ms);
      const timer = setTimeout(expire, ms);
      wake = () => {
        clearTimeout(timer);
        // One turn later, a rejection that the hook left behind has been seen, and is still its own.
        setImmediate(() => {
          unwatch();
          resolve(outcome as Outcome);
        });
      };
    });
}

function loadBundle({ loader }: Session, event: string): Bundle | undefined {
  try {
    if (!bundles.has(event)) bundles.set(event, loader?.load(`handlers/${event}.cjs`) as Bundle);
  } catch {
    // A bundle runs none of the author's code on load, so this is a damaged install.
  }
  return bundles.get(event);
}

function handlerOf(module: { default?: unknown }): (input: unknown, ctx: HookContext) => unknown {
  const handler = module.default ?? module;
  if (typeof handler !== 'function') throw new Error('its default export is not a function');
  return handler as ReturnType<typeof handlerOf>;
}

// Doing this inside the time limit catches a spin after a plain `await`, and spares most hooks the watchdog's thread.
function drainMicrotasks(): void {
  try {
    (process as { _tickCallback?(): void })._tickCallback?.();
  } catch (cause) {
    blame?.(describe(cause));
  }
}
