import type { Socket } from 'node:net';

/** A socket that was last read from counts as idle after this long. */
const QUIET_MS = 600;

/** When each socket last received data. Infinity if it has been written to since, and so may be owed an answer. */
const lastHeard = new Map<Socket, number>();

/** Notes the traffic on sockets, for a system where the host has to wait for those that are in use. */
export function watchSockets(): void {
  const { prototype } = (require('node:net') as typeof import('node:net')).Socket;
  for (const name of ['write', 'push'] as const) {
    prototype[name] = new Proxy(prototype[name], {
      apply(method, socket: Socket, args) {
        // What a server writes is an answer itself.
        const asks = name === 'write' && !Reflect.get(socket, 'server');
        lastHeard.set(socket, asks ? Number.POSITIVE_INFINITY : Date.now());
        return Reflect.apply(method, socket, args);
      },
    }) as never;
  }
}

export const hasBusySocket = (): boolean =>
  [...lastHeard].some(([socket, time]) => !socket.destroyed && Date.now() - time < QUIET_MS);
