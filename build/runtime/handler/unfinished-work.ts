import async_hooks from 'node:async_hooks';

// Node lists what keeps a process alive by name. These are waited for until the hook's timeout: a request that the
// system is still carrying out, and a child process. The rest, such as timers and sockets, may wait for ever.
const REQUEST = /Req|Write|Shutdown|Connect|Query|Immediate/;
const CHILD = 'ProcessWrap';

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
 * Lets a handler's promises run as far as they can, and says whether it has begun anything that needs the event loop.
 * Most handlers have not, and a turn of the loop would cost more than they do.
 */
export function hasStartedWork(idBefore: number): Promise<boolean> {
  return new Promise((resolve) => {
    const check = () => {
      const { _tickCallback } = process as { _tickCallback?(): void };
      // This tick took one number, and the call here takes another.
      const started = nextAsyncId() > idBefore + 2 || !_tickCallback;
      // Makes Node report the rejections that nobody handles now, while they are still this handler's.
      if (!started) _tickCallback();
      resolve(started);
    };
    // A tick that is set from a promise's callback runs once all such callbacks have. Set here, it would run before them.
    void Promise.resolve().then(() => process.nextTick(check));
  });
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
