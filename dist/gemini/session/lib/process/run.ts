import { type ChildProcess, spawn } from 'node:child_process';
import { dirname } from 'node:path';

export interface Outcome {
  status: 'ok' | 'failed' | 'missing' | 'timeout';
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  limitMs?: number;
  env?: NodeJS.ProcessEnv;
  shell?: boolean;
}

const WINDOWS = process.platform === 'win32';
const MAX_OUTPUT = 4_000_000;

/** Runs a program with no input and no terminal. At the limit it is ended, with its children. Never rejects. */
export function run(program: string, args: string[], { limitMs = 3000, ...options }: RunOptions = {}) {
  return new Promise<Outcome>((resolve) => {
    const output = { stdout: '', stderr: '' };
    const child = spawn(program, args, {
      ...options,
      // Never the project: Windows, or a relative PATH entry, would find a program that the repository ships.
      cwd: dirname(process.execPath),
      // A session of its own has no terminal for ssh to prompt on, and can be signalled as a whole.
      detached: !WINDOWS,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const finish = (status: Outcome['status']) => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ status, ...output });
    };
    const timer = setTimeout(() => {
      endTree(child);
      finish('timeout');
    }, limitMs);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        if (output[stream].length < MAX_OUTPUT) output[stream] += text;
      });
    }
    child.on('error', (error: NodeJS.ErrnoException) => finish(error.code === 'ENOENT' ? 'missing' : 'failed'));
    child.on('close', (code) => finish(code === 0 ? 'ok' : 'failed'));
  });
}

function endTree({ pid }: ChildProcess): void {
  if (!pid) return;
  if (WINDOWS) {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: dirname(process.execPath), detached: true }).unref();
    return;
  }
  try {
    // Not SIGKILL: git removes its lock files on SIGTERM.
    process.kill(-pid, 'SIGTERM');
  } catch {
    // It has just ended by itself.
  }
}
