import { now } from './builtins.ts';
import { callHandler, releaseHandler, withinLimit } from './handler.ts';
import { trace } from './log.ts';
import { type Call, type Outcome, timedOut } from './outcome.ts';
import { runScript } from './script.ts';
import type { Session } from './session.ts';

/** A computation that asks for hook calls one at a time. */
export type Run<T> = Generator<Call, T, Outcome>;

// A time limit costs a thread, so quick handlers share one. None starts later than this into it.
const SLICE_MS = 50;

/**
 * Answers each call of `run` and hands its value to `done`. It uses callbacks, not `await`:
 * handlers' microtasks can only be drained under a time limit from outside a microtask.
 */
export function drive<T>(session: Session, run: Run<T>, deadline: number, done: (value: T) => void): void {
  let step = run.next();
  const traceFile = process.env.HOOKWRIGHT_TRACE;
  let began = now();
  const limitOf = (call: Call) => Math.min(call.hook.timeoutMs, deadline - now());

  const answer = (outcome: Outcome) => {
    const { hook, input } = step.value as Call;
    releaseHandler();
    if (traceFile)
      trace(traceFile, { plugin: session.table.plugin, hook: hook.id, ms: now() - began, input, ...outcome });
    step = run.next(outcome);
    began = now();
  };

  /** Runs handlers until one must be waited for, or the slice is used up. Returns the last one's outcome. */
  const runSlice = (limit: number): Outcome | Promise<Outcome> | undefined => {
    const start = now();
    let last: ReturnType<typeof callHandler> | undefined;
    const finished = withinLimit(limit + SLICE_MS, () => {
      while (
        !step.done &&
        step.value.hook.action.kind === 'handler' &&
        Math.abs(limitOf(step.value) - limit) < SLICE_MS
      ) {
        last = callHandler(session, step.value, limit);
        // A rewrite or an error takes work that grows with the input, which this hook's limit must not interrupt.
        if (typeof last === 'function' || last.error || last.result?.input || now() - start > SLICE_MS) return;
        answer(last);
        last = undefined;
      }
    });
    if (!finished) return timedOut(limit);
    return typeof last === 'function' ? last(Math.max(0, limit - (now() - began))) : last;
  };

  const perform = (call: Call): Outcome | Promise<Outcome> | undefined => {
    const { action } = call.hook;
    const limit = limitOf(call);
    if (call.started) return call.started;
    if (action.kind === 'context') return { result: { context: action.text } };
    if (limit < 1) return { error: 'the hooks before it used up the time for this event' };
    return action.kind === 'handler' ? runSlice(limit) : runScript(session, call, limit);
  };

  const resume = (outcome: Outcome): void => {
    answer(outcome);
    if (step.done) done(step.value);
    else setImmediate(pump);
  };

  const pump = (): void => {
    while (!step.done) {
      const outcome = perform(step.value);
      if (outcome instanceof Promise) return void outcome.then(resume);
      if (outcome) answer(outcome);
    }
    done(step.value);
  };
  pump();
}
