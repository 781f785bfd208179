import async_hooks from 'node:async_hooks';
import type { HookContext } from '../../model/hook.ts';
import { copyJson } from '../../model/json.ts';
import { DAMAGED_INSTALL } from '../../model/rule.ts';
import { codeOf } from '../../util/builtins.ts';
import type { MaybeLater } from '../../util/maybe-later.ts';
import type { Begun } from '../dispatch/journal.ts';
import { OUTLIVES_LAUNCHER } from '../dispatch/launcher.ts';
import {
  describe,
  FILES_DAMAGED,
  failed,
  type HookCall,
  type HookOutcome,
  readResult,
  timedOut,
} from '../dispatch/outcome.ts';
import { createContext, type DispatchSession } from '../dispatch/session.ts';
import { transcriptOf, withTranscript } from '../dispatch/transcript.ts';
import { redact } from '../store/log.ts';
import { lazyObject } from './lazy-object.ts';
import { watchSockets } from './open-sockets.ts';
import { markChildren, restoreSurroundings, surroundingsChanged, watchSurroundings } from './surroundings.ts';
import {
  hasStartedWork,
  isWorthWaiting,
  nextAsyncId,
  outsidePromiseCallbacks,
  watchTimers,
} from './unfinished-work.ts';
import { setOptimising, watchWebAssembly } from './web-assembly.ts';

/** A handler bundle: each hook's module is loaded only when its function is called. */
type Bundle = Record<string, (() => { default?: unknown }) | undefined>;

/** One call of a handler, from its start until the work that it began is done. */
interface HandlerTurn {
  call: HookCall;
  context?: ReturnType<typeof createContext>;
  answer?: HookOutcome;
  /** The first thing that it threw, here or in a callback. */
  error?: string;
  warning?: string;
  /** Called when the answer or an error comes in. */
  onProgress?(): void;
}

interface Terms extends Begun {
  /** How long its timers and sockets may keep the host waiting. */
  idleAllowanceMs: number;
  /** Called if it denies while its work is still going on. */
  onDeny(reason: string): void;
}

export interface HandlerRun {
  outcome: HookOutcome;
  /** It left timers, sockets or exit listeners, so no other hook may run in this process. */
  leftovers: boolean;
  /** How long the host was kept waiting for things that were idle. */
  idleMs: number;
}

/** How the wait for a handler's work ended. */
interface Wait {
  ending: 'clean' | 'leftovers' | 'timeout';
  idleMs: number;
}

const NO_WAIT: Wait = { ending: 'clean', idleMs: 0 };
const POLL_MS = 10;
// Taken before a handler can replace them, and so that they do not count as its timers.
const { setImmediate, setInterval } = globalThis;

const bundles = new Map<string, Bundle>();
let contained = false;
let current: HandlerTurn | undefined;
/** The first turn that began something asynchronous. Tracking costs time, so only the turns after it are tracked. */
let untracked: HandlerTurn | undefined;
let tracker: async_hooks.AsyncLocalStorage<HandlerTurn> | undefined;

/** Calls a handler, and waits for its answer and for the work that it started. */
export function runHandler(session: DispatchSession, call: HookCall, terms: Terms): MaybeLater<HandlerRun> {
  const load = loadBundle(session, call.hook.event)?.[call.hook.id];
  if (!load) return { outcome: FILES_DAMAGED, leftovers: false, idleMs: 0 };
  if (!contained) containHandlers(session);
  markChildren(terms.mark);

  const turn: HandlerTurn = { call };
  const given = 'lastAnswer' in call.hook.action ? withTranscript(session, call) : call.input;
  // Many handlers never look at it, and making it takes longer than they do.
  const ctx = lazyObject(() => contextOf(session, turn).ctx);
  const start = () => answerOf(turn, () => handlerOf(load())(copyJson(given), ctx));
  return outsidePromiseCallbacks(() => {
    if (untracked) tracker ??= startTracking();
    current = turn;
    const idBefore = nextAsyncId();
    void (tracker ? tracker.run(turn, start) : start());
    const startedWork = hasStartedWork(idBefore);
    if (startedWork) untracked ??= turn;
    const waits = startedWork || !turn.answer || hasExitListeners();
    return waits
      ? waitForWork(turn, terms).then((wait) => endTurn(session, turn, wait))
      : endTurn(session, turn, NO_WAIT);
  });
}

function contextOf(session: DispatchSession, turn: HandlerTurn) {
  const { hook, input } = turn.call;
  turn.context ??= createContext(session, hook, () => transcriptOf(session, input));
  return turn.context;
}

function endTurn(session: DispatchSession, turn: HandlerTurn, { ending, idleMs }: Wait): HandlerRun {
  const { timeoutMs } = turn.call.hook;
  if (ending === 'timeout') {
    contextOf(session, turn).abort();
    if (turn.answer) warn(session, turn, `had answered, but its work was not done after ${timeoutMs} ms`);
    else turn.error ??= timedOut(timeoutMs).error;
  }
  current = undefined;
  setOptimising(true);
  if (ending === 'clean' && surroundingsChanged()) {
    restoreSurroundings();
    // A module that hooks share may have set a variable as it loaded, and must do so again for the next.
    bundles.clear();
  }
  const answer = turn.error === undefined ? (turn.answer ?? {}) : failed(turn.error, turn.answer?.result);
  const outcome = turn.warning ? { ...answer, warning: turn.warning } : answer;
  return { outcome, leftovers: ending !== 'clean', idleMs };
}

async function answerOf(turn: HandlerTurn, call: () => unknown): Promise<void> {
  try {
    const value = call();
    turn.answer = readResult(value && (await value));
  } catch (cause) {
    const isDamaged = codeOf(cause) === DAMAGED_INSTALL;
    turn.answer = isDamaged ? FILES_DAMAGED : {};
    if (!isDamaged) turn.error ??= describe(cause);
  }
  turn.onProgress?.();
}

/** Only Node knows when no work is left, and says so by `beforeExit`. A timer watches for work that does not end. */
function waitForWork(turn: HandlerTurn, { until, idleAllowanceMs, onDeny }: Terms): Promise<Wait> {
  return new Promise((resolve) => {
    let answeredAt: number | undefined;
    let listened = false;
    const end = (ending: Wait['ending']) => {
      clearInterval(poll);
      process.off('beforeExit', onEmpty);
      resolve({ ending, idleMs: ending === 'leftovers' && answeredAt ? Date.now() - answeredAt : 0 });
    };
    const poll = setInterval(() => {
      if (Date.now() >= until) end('timeout');
      else if (answeredAt && !isWorthWaiting(Math.min(until - 2 * POLL_MS, answeredAt + idleAllowanceMs)))
        end('leftovers');
    }, POLL_MS);
    const onEmpty = () => {
      if (process.listenerCount('beforeExit') === 1)
        return end(listened || process.listenerCount('exit') ? 'leftovers' : 'clean');
      // The handler's own listeners run this once, and what they start is waited for too.
      listened = true;
      process.removeAllListeners('beforeExit').on('beforeExit', onEmpty);
      setImmediate(() => {});
    };
    process.prependListener('beforeExit', onEmpty);
    // This turn may have begun inside the last one's `beforeExit`, which Node emits again only after more work.
    setImmediate(() => {});
    turn.onProgress = () => {
      if (turn.answer) answeredAt ??= Date.now();
      if (turn.answer?.result?.deny !== undefined) onDeny(turn.answer.result.deny);
      // After a stray error the answer may still come, but only while something is left that could bring it.
      if (turn.answer || turn.error !== undefined) poll.unref();
    };
    turn.onProgress();
  });
}

const hasExitListeners = () => process.listenerCount('exit') + process.listenerCount('beforeExit') > 0;

/** Makes what would end the process the error of the hook that caused it. */
function containHandlers(session: DispatchSession): void {
  contained = true;
  const blame = (error: string) => {
    const turn = tracker?.getStore() ?? untracked ?? current;
    if (turn !== current) return turn && warn(session, turn, `failed after it had answered: ${error}`);
    if (turn) turn.error ??= error;
    turn?.onProgress?.();
  };
  process.on('uncaughtException', (cause) => blame(describe(cause)));
  process.on('unhandledRejection', (cause) => blame(`unhandled rejection: ${describe(cause)}`));
  process.exit = (code) => {
    const error = `called process.exit(${code ?? ''}); a handler returns its result instead`;
    blame(error);
    throw new Error(error);
  };
  watchSurroundings();
  watchTimers();
  watchWebAssembly();
  if (!OUTLIVES_LAUNCHER) watchSockets();
}

function startTracking(): async_hooks.AsyncLocalStorage<HandlerTurn> {
  const { queueMicrotask } = globalThis;
  // Node reports what a microtask threw only once it has forgotten whose it was.
  globalThis.queueMicrotask = (callback) =>
    queueMicrotask(() => {
      try {
        callback();
      } catch (cause) {
        process.emit('uncaughtException', cause as Error);
      }
    });
  return new async_hooks.AsyncLocalStorage();
}

/** Logs a fault that comes too late to change the hook's answer. The user hears of it with the running hook's. */
function warn({ table, log }: DispatchSession, { call: { hook, input } }: HandlerTurn, text: string): void {
  log('error', hook.id, redact(text, input));
  if (current) current.warning ??= `The hook ${table.plugin}/${hook.id} ${text}`;
}

function loadBundle({ loader }: DispatchSession, event: string): Bundle | undefined {
  try {
    if (!bundles.has(event)) bundles.set(event, loader.load(`handlers/${event}.cjs`) as Bundle);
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
