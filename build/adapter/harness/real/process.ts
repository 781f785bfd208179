import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { findOnWindows, killTreeOnWindows, spawnable } from '../../../util/windows-programs.ts';
import { stopOnInterrupt } from './interrupt.ts';
import type { HostProcess, Json, ProcessResult } from './types.ts';

/** How long output may still arrive after the exit: a background child can hold the pipes open for ever. */
const DRAIN_MS = 200;
/** A hook that prints without end must not use up our memory. */
const MAX_OUTPUT = 64 * 1024 * 1024;
const POLL_MS = 10;
const IS_WINDOWS = process.platform === 'win32';

/**
 * Starts a command in a process group of its own, which is killed at `deadline` (epoch milliseconds). On Windows,
 * Git Bash stands for /bin/sh and /bin/bash.
 */
export function startProcess(
  [command, ...args]: [string, ...string[]],
  deadline: number,
  { cwd = '/', env = {} }: { cwd?: string; env?: Record<string, string | undefined> } = {},
): HostProcess {
  const started = Date.now();
  const gitBash = IS_WINDOWS && /^\/bin\/(ba)?sh$/.test(command) ? findOnWindows('bash') : undefined;
  const launch = spawnable(gitBash ?? command, args, env);
  // Windows has no groups, and a detached process there has no console, without which PowerShell ends at once.
  const child = spawn(launch.program, launch.args, {
    ...launch.options,
    cwd,
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  const seen = { stdout: '', stderr: '', timedOut: false };
  const messages = new EventEmitter();
  let running = true;

  const signalAll = (signal: NodeJS.Signals) => {
    if (child.pid && !IS_WINDOWS) process.kill(-child.pid, signal);
    else if (child.pid && running) killTreeOnWindows(child.pid);
  };
  const kill = () => {
    if (running) signalAll('SIGKILL');
  };
  const forget = stopOnInterrupt(signalAll);
  const timer = setTimeout(
    () => {
      seen.timedOut = true;
      kill();
    },
    Math.min(deadline - started, 2 ** 31 - 1),
  );

  // A host may exit without reading its input.
  child.stdin.on('error', () => {});
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      if (seen[name].length > MAX_OUTPUT) kill();
      else seen[name] += text;
    });
  }
  createInterface({ input: child.stdout }).on('line', (line) => {
    for (const message of jsonLines(line)) messages.emit('message', message);
  });
  child.on('error', (error) => {
    seen.stderr += error.message;
  });
  child.on('exit', () => {
    running = false;
    clearTimeout(timer);
    setTimeout(() => setImmediate(() => [child.stdout.destroy(), child.stderr.destroy()]), DRAIN_MS).unref();
  });
  const ended = new Promise<ProcessResult>((resolve) => {
    child.on('close', (exitCode) => {
      running = false;
      clearTimeout(timer);
      forget();
      resolve({ ...seen, exitCode, ms: Date.now() - started });
    });
  });

  return {
    kill,
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    type: (text) => void child.stdin.write(text),
    output: () => seen.stdout,
    async waitFor(test) {
      while (running && !test()) await sleep(POLL_MS);
      return running;
    },
    listen: (listener) => void messages.on('message', listener),
    until: (test) =>
      new Promise((resolve) => {
        const check = (message: Json) => {
          if (!test(message)) return;
          messages.off('message', check);
          resolve(message);
        };
        messages.on('message', check);
        void ended.then(() => resolve(undefined));
      }),
    finish(input) {
      if (!child.stdin.writableEnded) child.stdin.end(input);
      return ended;
    },
  };
}

/** The JSON objects among the lines of a host's output. */
export function jsonLines(text: string): Json[] {
  return text.split('\n').flatMap((line) => {
    try {
      return line.startsWith('{') ? [JSON.parse(line)] : [];
    } catch {
      return [];
    }
  });
}

/** The first group of each match of a global pattern in a host's output. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? '');
}
