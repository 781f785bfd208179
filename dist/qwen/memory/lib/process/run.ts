import { type ChildProcess, spawn } from 'node:child_process';
import { dirname } from 'node:path';

export interface Outcome {
  status: 'ok' | 'failed' | 'missing' | 'timeout';
  /** Null if a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  limitMs?: number;
  env?: NodeJS.ProcessEnv;
  shell?: boolean;
  /** Text for its standard input. */
  input?: string;
}

const WINDOWS = process.platform === 'win32';
const MAX_OUTPUT = 64_000_000;
/** How long a program has to clean up, once it is told to end. */
const GRACE_MS = 500;

/** Runs a program with no terminal. At the limit it is ended, with its children. Never rejects. */
export function run(program: string, args: string[], { limitMs = 3000, input, ...options }: RunOptions = {}) {
  return new Promise<Outcome>((resolve) => {
    const output = { stdout: '', stderr: '' };
    const child = spawn(program, args, {
      ...options,
      // Never the project: Windows, or a relative PATH entry, would find a program that the repository ships.
      cwd: dirname(process.execPath),
      // In a session of its own it has no terminal for ssh to prompt on, and one signal reaches all its children.
      detached: !WINDOWS,
      windowsHide: true,
    });
    let timer = setTimeout(() => stop('timeout'), limitMs);
    let stoppedAs: Outcome['status'] | undefined;

    function finish(status: Outcome['status']): void {
      clearTimeout(timer);
      // A child of the program may have ignored SIGTERM. On Windows the first ending is already forced.
      if (stoppedAs && !WINDOWS) endTree(child, 'SIGKILL');
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve({ status, exitCode: child.exitCode, ...output });
    }

    /** Waits for the program to end, so that the caller can remove the files that it was writing. */
    function stop(status: Outcome['status']): void {
      stoppedAs = status;
      // SIGTERM comes first because git removes its lock files on it.
      endTree(child, 'SIGTERM');
      clearTimeout(timer);
      timer = setTimeout(() => finish(status), GRACE_MS);
    }

    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        if (stoppedAs) return;
        output[stream] += text;
        // A caller must not take part of a listing for the whole of it.
        if (output[stream].length > MAX_OUTPUT) stop('failed');
      });
    }
    // A program may end without reading its input. Its exit status tells whether that is a failure.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error: NodeJS.ErrnoException) => finish(error.code === 'ENOENT' ? 'missing' : 'failed'));
    child.on('close', (code) => finish(stoppedAs ?? (code === 0 ? 'ok' : 'failed')));
  });
}

function endTree({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (!pid) return;
  if (WINDOWS) {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: dirname(process.execPath), detached: true }).unref();
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // It has just ended by itself.
  }
}
