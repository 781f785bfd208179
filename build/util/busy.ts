import { codeOf, sleep } from './builtins.ts';

const MAX_TRIES = 100;
const PAUSE_MS = 10;

/**
 * Windows refuses to replace a file that another process is reading, or to touch one that is being removed. That soon
 * passes, so there `work` is tried again for a second.
 */
export function whenNotBusy<T>(work: () => T): T {
  for (let tries = 1; ; tries++) {
    try {
      return work();
    } catch (cause) {
      const isBusy = process.platform === 'win32' && ['EPERM', 'EBUSY'].includes(codeOf(cause) ?? '');
      if (!isBusy || tries === MAX_TRIES) throw cause;
      sleep(PAUSE_MS);
    }
  }
}
