type Blocking = (...args: unknown[]) => unknown;

const BLOCKING_CALLS = ['execSync', 'execFileSync', 'spawnSync'];

/**
 * No timer can interrupt a blocking child call, and the host would give up and run the tool. So each such call gets
 * the time that is left as its own timeout. The module is changed only once it is asked for, as loading it costs time.
 */
export function limitBlockingCalls(timeLeft: () => number, expire: () => void): void {
  const modules = require.main?.constructor.prototype;
  const load = modules.require;
  modules.require = function (this: unknown, id: string) {
    const loaded = load.call(this, id);
    if (id !== 'child_process' && id !== 'node:child_process') return loaded;
    modules.require = load;
    for (const name of BLOCKING_CALLS) loaded[name] = limited(loaded[name], timeLeft, expire);
    return loaded;
  };
}

const limited =
  (call: Blocking, timeLeft: () => number, expire: () => void): Blocking =>
  (...args) => {
    const at = Array.isArray(args[1]) || (args[2] && !args[1]) ? 2 : 1;
    const options = args[at] as { timeout?: number } | undefined;
    const timeout = Math.max(1, Math.ceil(timeLeft()));
    if ((options?.timeout || Number.POSITIVE_INFINITY) <= timeout) return call(...args);
    args[at] = { ...options, timeout, killSignal: 'SIGKILL' };
    try {
      return call(...args);
    } finally {
      // Even if the hook catches the error. A timer may be a millisecond early.
      if (timeLeft() < 2) expire();
    }
  };
