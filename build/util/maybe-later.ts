/** A value that is mostly there at once. Awaiting it regardless would cost a dispatcher more than its handlers do. */
export type MaybeLater<T> = T | Promise<T>;

// Not instanceof, as a handler may have replaced the global Promise.
export const isLater = <T>(value: MaybeLater<T>): value is Promise<T> =>
  typeof (value as Promise<T> | undefined)?.then === 'function';

/** Like `then`, but at once if the value is there. */
export const after = <T, U>(value: MaybeLater<T>, next: (value: T) => MaybeLater<U>): MaybeLater<U> =>
  isLater(value) ? value.then(next) : next(value);
