import async_hooks from 'node:async_hooks';
import type { MaybeLater } from '../../util/maybe-later.ts';

// Node lists what keeps a process alive by name. These are waited for until the hook's timeout: a request that the
// system is still carrying out, and a child process. The rest, such as timers and sockets, may wait for ever.
const REQUEST = /Req|Write|Shutdown|Connect|Query|Immediate/;
const CHILD = 'ProcessWrap';

// Taken before a handler can replace them. Node does not document the last two, and without them each handler is waited for.
const {
  nextTick,
  _tickCallback: runCallbacks,
  _fatalException: reportUncaught,
} = process as NodeJS.Process & { _tickCallback?(): void; _fatalException?(cause: unknown): void };
const RESOLVED = Promise.resolve();

let isOutside = true;

/** The timers that handlers have set, with the time at which each is first due. */
const timers = new Map<NodeJS.Timeout, { dueAt: number; repeats: boolean }>();

/** Node does not say when a timer is due, so that is noted as each is set. */
export function watchTimers(): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    globalThis[name] = new Proxy(globalThis[name] as typeof setTimeout, {
      apply(set, self, args) {
        const timer = Reflect.apply(set, self, args);
        timers.set(timer, { dueAt: Date.now() + (Number(args[1]) || 0), repeats: name === 'setInterval' });
        return timer;
      },
    }) as never;
  }
}

/** Node gives the next of these numbers to every timer, request, socket and tick. */
export const nextAsyncId = (): number => new async_hooks.AsyncResource('hookwright').asyncId();

/**
 * Does `work` where `hasStartedWork` can be asked. Node runs pending promise callbacks on demand, but not from inside
 * one, and that is where the dispatcher is once it has awaited anything.
 */
export function outsidePromiseCallbacks<T>(work: () => MaybeLater<T>): MaybeLater<T> {
  isOutside &&= runsCallbacksNow();
  if (isOutside) return work();
  return new Promise((resolve, reject) =>
    nextTick(() => {
      try {
        resolve(work());
      } catch (cause) {
        reject(cause);
      }
    }),
  );
}

function runsCallbacksNow(): boolean {
  let ran = false;
  void RESOLVED.then(() => {
    ran = true;
  });
  runCallbacks?.();
  return ran;
}

/**
 * Lets a handler's promises run as far as they can, and says whether it has begun anything that needs the event loop.
 * Most handlers have not, and a turn of the loop would cost more than they do. It also makes Node report the
 * rejections that nobody handles, while they are still this handler's.
 */
export function hasStartedWork(idBefore: number): boolean {
  if (!runCallbacks || !reportUncaught) return true;
  try {
    runCallbacks();
  } catch (cause) {
    // One of the handler's ticks threw. Node has to hear of it, as it would have, to put its own records in order.
    reportUncaught(cause);
  }
  return nextAsyncId() > idBefore + 1;
}

export const hasRequests = (): boolean => process.getActiveResourcesInfo().some((name) => REQUEST.test(name));

export const hasTimersOrChildren = (): boolean =>
  process.getActiveResourcesInfo().some((name) => name === 'Timeout' || name === CHILD);

/** Whether something is still in progress that is worth waiting for, when idle things are waited for until `time`. */
export function isWorthWaiting(time: number): boolean {
  const resources = process.getActiveResourcesInfo();
  // Compression and hashing run on threads that Node does not list.
  if (!resources.length || resources.some((name) => REQUEST.test(name) || name === CHILD)) return true;
  const later = liveTimers().filter(([timer, { dueAt }]) => dueAt > time && timer.hasRef());
  return Date.now() < time && resources.length > later.length;
}

/** Lets the process end without the intervals, and without the timers that are not due by `time`. */
export function abandonTimers(time: number): void {
  for (const [timer, { dueAt, repeats }] of liveTimers()) if (repeats || dueAt > time) timer.unref();
}

function liveTimers() {
  // This field is the only sign that a timer has fired or was cleared.
  for (const timer of timers.keys()) if ((timer as { _destroyed?: boolean })._destroyed) timers.delete(timer);
  return [...timers];
}
