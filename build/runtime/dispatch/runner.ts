import { after, type MaybeLater } from '../../util/maybe-later.ts';
import { killTree } from '../script/kill.ts';
import { trace } from '../store/log.ts';
import type { Features } from './features/index.ts';
import type { Begun, Death, Journal } from './journal.ts';
import { extendLimit, killIfStuckAfter, leave } from './launcher.ts';
import {
  failed,
  fromStored,
  type HookCall,
  type HookOutcome,
  type StoredOutcome,
  timedOut,
  toStored,
} from './outcome.ts';
import { ruledOut } from './rules.ts';
import type { DispatchSession } from './session.ts';

/** How long the timers and sockets that an event's handlers leave behind may keep the host waiting, in all. */
const IDLE_ALLOWANCE_MS = 600;
/** How much sooner than the clock says a timer may end a hook. */
const TIMER_SLACK_MS = 10;
const OUT_OF_TIME = { error: "the event's time was used up, by earlier hooks or by the earlier files of a patch" };
// Taken before handlers are kept from calling it.
const { exit } = process;

type Recorded = StoredOutcome & { idleMs?: number };

export interface CallRunner {
  run(call: HookCall): MaybeLater<HookOutcome>;
  /** Lets the host go on, and ends the process once the handlers' work is done. */
  finish(): void;
}

/**
 * Runs hooks until `deadline`, and notes each in the journal. A handler that leaves something behind keeps this
 * process to finish in, and the launcher starts a new one for the hooks after it.
 */
export function openRunner(
  session: DispatchSession,
  journal: Journal,
  features: Features,
  deadline: number,
): CallRunner {
  const traceFile = process.env.HOOKWRIGHT_TRACE;
  const markPrefix = `${process.pid}-${journal.startedAt}-`;
  let idleAllowanceMs = IDLE_ALLOWANCE_MS;
  /** When the time is up for the handler that has kept this process. */
  let keptUntil: number | undefined;
  let finished = false;

  function finish(): void {
    if (finished) return;
    finished = true;
    journal.flush();
    if (keptUntil === undefined) {
      leave();
      // Every hook's work is done, and running out of events would take a millisecond longer.
      exit(0);
    } else features.linger(keptUntil);
  }

  /** Without a reply, the launcher goes on in a new process. */
  const handOver = () => new Promise<never>(finish);

  function perform(call: HookCall, step: number): MaybeLater<Recorded> {
    const { action, timeoutMs } = call.hook;
    if ('text' in action) return { result: { [action.kind]: action.text } };
    const limitMs = Math.min(timeoutMs, deadline - Date.now());
    if (limitMs < 1) return OUT_OF_TIME;
    const begun: Begun = { until: Date.now() + limitMs, mark: markPrefix + step };
    journal.begin(step, begun);
    if (action.kind !== 'handler') extendLimit(deadline);
    const running =
      action.kind === 'handler'
        ? performHandler(call, step, begun)
        : features.runScript(session, call, limitMs, begun.mark);
    return after<Recorded, Recorded>(running, (outcome) => {
      const cutShort = outcome.error && limitMs < timeoutMs && Date.now() >= begun.until - TIMER_SLACK_MS;
      return withoutSecrets(session, cutShort ? { ...outcome, ...OUT_OF_TIME } : outcome);
    });
  }

  function performHandler(call: HookCall, step: number, { until, mark }: Begun): MaybeLater<Recorded> {
    killIfStuckAfter(until);
    // Its unfinished work may yet take the process down, and that must not undo a deny.
    const onDeny = (deny: string) => journal.begin(step, { until, mark, deny: session.settings?.hide(deny) ?? deny });
    const running = features.runHandler(session, call, { until, mark, idleAllowanceMs, onDeny });
    return after(running, ({ outcome, leftovers, idleMs }) => {
      if (leftovers) keptUntil = until;
      // A rewrite or an error takes work that grows with the input, which this hook's limit must not cut short.
      if (outcome.error || outcome.result?.input) extendLimit(deadline);
      return idleMs ? { ...outcome, idleMs } : outcome;
    });
  }

  function performOnce(call: HookCall, step: number): MaybeLater<Recorded> {
    const death = journal.deaths.get(step);
    if (death) return outcomeOfDeath(death, call);
    if (keptUntil !== undefined) return handOver();
    if (!call.hook.claim) return perform(call, step);
    extendLimit(deadline);
    return features.runShared(session.table, call, async () => perform(call, step));
  }

  function tryRules(call: HookCall): HookOutcome | undefined {
    // The last handler's limit may still stand, and a long command must not be cut short by it.
    if (keptUntil === undefined) extendLimit(deadline);
    return ruledOut(session, call);
  }

  function run(call: HookCall): MaybeLater<HookOutcome> {
    const instead = call.hook.rules && journal.once(() => tryRules(call));
    // A hook that its `if` rules out has not run, so it leaves no trace.
    if (instead && !instead.error && !instead.broken) return instead;
    const step = journal.nextStep();
    const earlier = journal.values.get(step) as Recorded | undefined;
    if (earlier) return account(earlier);
    const began = Date.now();
    return after(instead ?? performOnce(call, step), (outcome) => {
      const recorded = toStored(outcome);
      journal.record(step, recorded);
      if (traceFile) {
        const record = { ms: Date.now() - began, input: call.input, ...recorded };
        trace(traceFile, {
          plugin: session.table.plugin,
          hook: call.hook.id,
          ...(session.settings?.hide(record) ?? record),
        });
      }
      // Its leftovers still need the folder and the variables that it chose, and nothing else may have them.
      return keptUntil !== undefined && features.surroundingsChanged() ? handOver() : account(recorded);
    });
  }

  function account(recorded: Recorded): HookOutcome {
    idleAllowanceMs -= recorded.idleMs ?? 0;
    return fromStored(recorded);
  }

  return { run, finish };
}

/** A rewrite and variables keep their secrets, as they are for the command and not for anyone to read. */
function withoutSecrets({ settings }: DispatchSession, outcome: Recorded): Recorded {
  if (!settings) return outcome;
  const { input, env } = outcome.result ?? {};
  const hidden = settings.hide(outcome);
  return hidden.result ? { ...hidden, result: { ...hidden.result, input, env } } : hidden;
}

function outcomeOfDeath({ until, mark, cause, deny }: Death, { hook }: HookCall): HookOutcome {
  if (Date.now() < until) return failed(cause, { deny });
  killTree(mark);
  return failed(timedOut(hook.timeoutMs).error, { deny });
}
