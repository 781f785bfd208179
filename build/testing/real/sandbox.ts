import { mkdir } from 'node:fs/promises';
import type { AddressInfo, Server } from 'node:net';
import { delimiter, dirname, join, resolve } from 'node:path';
import { openScratch } from '../../adapter/harness/real/interrupt.ts';
import { startProcess } from '../../adapter/harness/real/process.ts';
import type { HostProcess } from '../../adapter/harness/real/types.ts';
import { isInside } from '../../util/paths.ts';
import { findExecutable } from './executable.ts';
import { type Access, type Isolation, IsolationError, realHomes, realPaths } from './isolation.ts';
import { isolateLinux } from './linux.ts';
import { isolateMacos } from './macos.ts';

export interface SandboxOptions extends Partial<Access> {
  /** Folders to put first on the PATH. They become readable; a relative one is in the scratch folder. */
  path?: string[];
  /** Variables for every command. */
  env?: Record<string, string>;
  /** The scratch folder's own name, which can put awkward characters in every path. */
  name?: string;
}

export interface CommandOptions {
  /** Default: the project. */
  cwd?: string;
  env?: Record<string, string>;
  /** Default: 60 s. */
  timeoutMs?: number;
  /** Runs the command on a pseudo-terminal. */
  terminal?: boolean;
}

export interface Sandbox {
  /** The scratch folder. Nothing outside it can be changed from inside. */
  root: string;
  home: string;
  project: string;
  listener: Server;
  url: string;
  sees(path: string): boolean;
  start(command: string[], options?: CommandOptions): HostProcess;
  /** Ends whatever still runs inside, and deletes the scratch folder. */
  close(): Promise<void>;
}

export const DEFAULT_TIMEOUT_MS = 60_000;
export const SYSTEM_PATH = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/bin'];

/** Finds a program among those that every sandbox has on its PATH. */
export const inSystem = (name: string) => findExecutable(name, SYSTEM_PATH.join(delimiter));

/** A scratch HOME and project, loopback only, no inherited variables, and no sight of the user's files. */
export async function openSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { dir: base, remove } = openScratch();
  const root = join(base, options.name ?? 'scratch');
  const [home, project, temporary] = [join(root, 'home'), join(root, 'project'), join(root, 'tmp')];
  const nodeFolder = dirname(process.execPath);
  const path = [...(options.path ?? []).map((folder) => resolve(root, folder)), nodeFolder];
  const readable = realPaths([...path, join(nodeFolder, '../lib'), ...(options.readable ?? [])]);
  const writable = [root, ...realPaths(options.writable ?? [])];

  let isolation: Isolation;
  try {
    for (const folder of [home, project, temporary, join(base, '.root')]) await mkdir(folder, { recursive: true });
    isolation = await isolate({ readable, writable }, join(base, '.root'));
  } catch (error) {
    await remove();
    throw error;
  }

  const PATH = [...new Set([...path.map((folder) => realPaths([folder])[0] ?? folder), ...SYSTEM_PATH])].join(
    delimiter,
  );
  const common = { HOME: home, TMPDIR: temporary, PATH, LANG: 'C.UTF-8', TERM: 'dumb', ...options.env };
  const started: HostProcess[] = [];
  return {
    root,
    home,
    project,
    listener: isolation.listener,
    url: `http://127.0.0.1:${(isolation.listener.address() as AddressInfo).port}`,
    sees: (file) => [...readable, ...writable].some((folder) => isInside(folder, file)),
    start(command, { cwd = '.', env, terminal, timeoutMs = DEFAULT_TIMEOUT_MS } = {}) {
      // Variables are set inside, so that none of them can steer the programs that isolate.
      const variables = Object.entries({ ...common, ...env }).map(([name, value]) => `${name}=${value}`);
      const enter = ['/bin/sh', '-c', 'cd "$0" && exec "$@"', resolve(project, cwd)];
      const child = startProcess(
        [
          ...isolation.prefix,
          '/usr/bin/env',
          '-i',
          ...variables,
          ...enter,
          ...(terminal ? onTerminal(command) : command),
        ],
        Date.now() + timeoutMs,
      );
      started.push(child);
      return child;
    },
    async close() {
      for (const child of started) child.kill();
      await isolation.close();
      await remove();
    },
  };
}

/** Why no host can run on this machine; undefined if they can. */
export async function isolationProblem(): Promise<string | undefined> {
  try {
    await (await openSandbox()).close();
    return undefined;
  } catch (error) {
    if (error instanceof IsolationError) return error.message;
    throw error;
  }
}

function onTerminal(command: string[]): string[] {
  const words = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  // Wide enough that no notice is wrapped.
  const line = `/bin/stty cols 500 rows 100; exec ${words.join(' ')}`;
  return process.platform === 'darwin'
    ? ['/usr/bin/script', '-q', '/dev/null', '/bin/sh', '-c', line]
    : ['/usr/bin/script', '-qefc', line, '/dev/null'];
}

async function isolate(access: Access, mountPoint: string): Promise<Isolation> {
  const wide = [...access.readable, ...access.writable].find((path) =>
    realHomes().some((home) => isInside(path, home)),
  );
  if (wide) throw new Error(`${wide} holds your whole HOME, which a host must not see. Use a folder below it.`);
  if (process.platform === 'linux') return isolateLinux(access, mountPoint);
  if (process.platform === 'darwin') return isolateMacos(access);
  throw new IsolationError(`${process.platform} is not supported. Use Linux (WSL 2 will do) or macOS.`);
}
