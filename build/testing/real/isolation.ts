import { existsSync, realpathSync } from 'node:fs';
import type { Server } from 'node:net';
import { homedir } from 'node:os';

/** What an isolated process may touch besides the system's programs and libraries. All paths are real paths. */
export interface Access {
  writable: string[];
  readable: string[];
}

export interface Isolation {
  /** Listens on the loopback that the isolated processes see. */
  listener: Server;
  /** Put before a command, runs it isolated. */
  prefix: [string, ...string[]];
  close(): Promise<void>;
}

/** This machine cannot isolate a host, so none is started. */
export class IsolationError extends Error {
  constructor(reason: string) {
    super(`Real hosts run only in isolation, which is not possible here: ${reason}`);
  }
}

export const realPaths = (paths: string[]): string[] => paths.filter(existsSync).map((path) => realpathSync(path));

/** The user's HOME, unless it is unset in all but name, as for some service accounts. */
export const realHomes = (): string[] => realPaths([homedir()]).filter((home) => home !== '/');
