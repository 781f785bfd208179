import { availableParallelism } from 'node:os';

/** Runs a few tasks at a time. One more than there are cores fills the time that a task spends waiting. */
export function createQueue(most: number): <T>(task: () => Promise<T>) => Promise<T> {
  let free = Math.min(most, availableParallelism() + 1);
  const waiting: (() => void)[] = [];
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
