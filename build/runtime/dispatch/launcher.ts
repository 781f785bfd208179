import fs from 'node:fs';
import { CHANNEL } from '../../model/launch.ts';
import { send } from './io.ts';

// The dispatcher's own timer gets at least this long to end a hook in the ordinary way.
const GRACE_MS = 400;
const MAX_ORPHANS = 150;

/** The process that started this one, if that was the shell launcher. */
const shell = process.argv.includes('--from-shell') ? process.ppid : undefined;
/** Windows ends a process together with the one that started it, so there the host has to wait for the end. */
export const OUTLIVES_LAUNCHER = process.platform !== 'win32';

let killAt: number | undefined;

/**
 * Has the launcher kill this process if it is still at work soon after `time`. Nothing inside a process can end a
 * blocking system call. The launcher counts whole seconds, so hooks that start close together share one limit.
 */
export function killIfStuckAfter(time: number): void {
  const earliest = time + GRACE_MS;
  if (killAt !== undefined && killAt >= earliest && killAt <= earliest + 1000) return;
  const now = Date.now();
  const seconds = Math.max(1, Math.ceil((earliest - now) / 1000));
  killAt = now + seconds * 1000;
  send(CHANNEL.control, `limit ${seconds} ${process.pid}\n`);
}

/** Moves the limit, if there is one, for work that is no handler's. */
export function extendLimit(time: number): void {
  if (killAt !== undefined) killIfStuckAfter(time);
}

export function sendReply(text: string): void {
  if (text) send(CHANNEL.reply, `${text}\n`);
  send(CHANNEL.journal, 'done\n');
}

/** For a process that is about to exit: lets the host go on meanwhile, or else has the launcher stop its timer. */
export function leave(): void {
  if (shell && mayLeaveOrphans()) release();
  else if (shell) send(CHANNEL.control, 'release\n');
}

/**
 * What the launcher does not wait for becomes a child of the system's first process. In a container that may be a program
 * such as `sleep`, which never collects them, so they are left to it only while it has few.
 */
function mayLeaveOrphans(): boolean {
  try {
    return (
      process.platform !== 'linux' || fs.readFileSync('/proc/1/task/1/children', 'utf8').split(' ').length < MAX_ORPHANS
    );
  } catch {
    return false;
  }
}

/** Lets the launcher, and so the host, go on without waiting for this process to end. */
export function release(): void {
  send(CHANNEL.control, 'release\n');
  for (const descriptor of Object.values(CHANNEL)) fs.closeSync(descriptor);
  // A shell cannot stop waiting for its child, so the launcher starts this one from a subshell that is there to be ended.
  if (shell && process.ppid === shell) process.kill(shell, 'SIGKILL');
}
