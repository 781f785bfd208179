import fs from 'node:fs';
import path from 'node:path';
import { watch } from 'chokidar';
import type { WatchedInputs } from './watch-inputs.ts';

// A save is often several operations, and a checkout many.
const QUIET_MS = 20;
const POLL_MS = 500;
// File times come from a coarser clock than Date.now().
const CLOCK_SLACK_MS = 16;

interface Wait {
  /** When the last build began to read. */
  since: number;
  /** Give up waiting after this long. */
  retryMs?: number;
  signal: AbortSignal;
}

/**
 * Waits until a build is due: true after an edit was seen, false if there only may have been one.
 * Each wait has a watcher of its own, so none is left holding a file or folder that was replaced.
 */
export async function nextChange(inputs: WatchedInputs, { since, retryMs, signal }: Wait): Promise<boolean> {
  if (signal.aborted) return false;
  let [edited, ready] = [false, false];
  let quiet: NodeJS.Timeout | undefined;
  let finish = () => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const due = () => {
    clearTimeout(quiet);
    quiet = setTimeout(finish, QUIET_MS);
  };
  // No watcher ran during the last build, so an edit made then is found by the file's time.
  const isNew = (stats?: fs.Stats) =>
    !!stats && stats.ctimeMs > since - CLOCK_SLACK_MS && stats.ctimeMs <= Date.now() + 1;

  const watcher = watch(inputs.watched, {
    alwaysStat: true,
    atomic: false,
    followSymlinks: false,
    ignored: (file, stats) => !!stats && inputs.skips(path.normalize(file), stats.isDirectory()),
  })
    .on('all', (_event, _file, stats) => {
      edited ||= ready;
      if (ready || isNew(stats)) due();
    })
    .on('ready', () => {
      ready = true;
    })
    // If watching fails, as when the system has no watches left, we build at intervals instead.
    .on('error', () => {
      retry ??= setTimeout(finish, 2 * POLL_MS);
    });
  let retry = retryMs === undefined ? undefined : setTimeout(finish, retryMs);

  // No event tells that a folder above a watched path was swapped, or that a workspace has a new member.
  const look = () => inputs.polled().map((file) => [file, statOf(file)] as const);
  const identity = (seen: ReturnType<typeof look>) =>
    seen.map(([file, stats]) => [file, stats?.ino, stats?.isFile() ? stats.ctimeMs : stats?.birthtimeMs]).join();
  const first = look();
  if (first.some(([, stats]) => isNew(stats)) || (!retry && !inputs.watched.every(statOf))) due();
  const poll = setInterval(() => identity(look()) !== identity(first) && due(), POLL_MS);

  signal.addEventListener('abort', finish);
  await finished;
  signal.removeEventListener('abort', finish);
  for (const timer of [quiet, retry, poll]) clearTimeout(timer);
  await watcher.close();
  return edited;
}

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}
