import { killIfStuckAfter, OUTLIVES_LAUNCHER, release } from '../dispatch/launcher.ts';
import { hasBusySocket } from './open-sockets.ts';
import { abandonTimers, hasRequests, hasTimersOrChildren } from './unfinished-work.ts';

/** How long past its hook's timeout a write that is under way may go on. */
const LAST_WRITES_MS = 10_000;
const POLL_MS = 10;
// Taken before handlers are kept from calling it.
const { exit } = process;

/** Gives a handler's leftovers the rest of its time, without the host where that can be. Exit listeners run at the end. */
export function linger(until: number): void {
  abandonTimers(until);
  // A host that waits is not kept for a server, or for a connection on which nothing is owed.
  const isOver = () => Date.now() >= until || !(OUTLIVES_LAUNCHER || hasTimersOrChildren() || hasBusySocket());
  setInterval(() => {
    if (!OUTLIVES_LAUNCHER) abandonTimers(until);
    if (isOver() && !hasRequests()) exit(0);
    // An ordinary exit would wait for a read that never ends.
    if (Date.now() >= until + LAST_WRITES_MS) process.kill(process.pid, 'SIGKILL');
  }, POLL_MS).unref();
  killIfStuckAfter(until);
  // If nothing is left to wait for, the process ends first, and the host sees what its exit listeners did.
  if (OUTLIVES_LAUNCHER) setTimeout(release, 2 * POLL_MS).unref();
}
