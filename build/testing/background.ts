import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fg from 'fast-glob';
import { BACKGROUND_IDS } from '../model/launch.ts';
import type { Plugin } from '../model/plugin.ts';
import { isAlive } from '../util/builtins.ts';

const POLL_MS = 10;
const START_MS = 5000;

export const hasBackground = ({ hooks }: Plugin): boolean => hooks.some((hook) => hook.background);

/** Waits for the detached dispatchers that run from inside `folder`. Each ends itself at its hooks' timeouts. */
export async function waitForBackground(plugin: Plugin, folder: string): Promise<void> {
  if (!hasBackground(plugin)) return;
  const deadline = plugin.hooks.reduce(
    (sum, hook) => sum + (hook.background ? hook.timeoutMs : 0),
    Date.now() + START_MS,
  );
  while (backgroundProcesses(folder).length && Date.now() < deadline) await sleep(POLL_MS);
}

/** The ids of the detached dispatchers that run from inside `folder`. */
function backgroundProcesses(folder: string): number[] {
  if (process.platform === 'win32') return notedProcesses(folder).filter(isAlive);
  return commandLines()
    .filter((line) => line.includes(`${folder}/`) && line.includes('--background'))
    .map((line) => Number.parseInt(line, 10));
}

/** `folder` is one case's, or holds those of all cases. */
const notedProcesses = (folder: string): number[] =>
  fg
    .sync(`**/*${BACKGROUND_IDS}`, { cwd: folder, deep: 2, absolute: true, suppressErrors: true })
    .flatMap((file) => fs.readFileSync(file, 'utf8').match(/\d+/g) ?? [])
    .map(Number);

/**
 * Ends what a replay in `folder` has started. On Linux that is each process whose HOME is there, which includes a script
 * whose dispatcher was too slow to pass the signal on. Elsewhere it is the detached dispatchers.
 */
export function signalReplay(folder: string, signal: NodeJS.Signals): void {
  const found =
    process.platform === 'linux'
      ? listProcesses('environ')
          .filter((line) => line.includes(`HOME=${folder}/`))
          .map((line) => Number.parseInt(line, 10))
      : backgroundProcesses(folder);
  for (const pid of found) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended.
    }
  }
}

/** Each starts with its process's id. */
function commandLines(): string[] {
  // Small Linux images have no `ps`.
  if (process.platform !== 'linux')
    return execFileSync('/bin/ps', ['-Aww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return listProcesses('cmdline');
}

function listProcesses(detail: 'cmdline' | 'environ'): string[] {
  return fs.readdirSync('/proc').flatMap((pid) => {
    try {
      return /^\d/.test(pid) ? `${pid} ${fs.readFileSync(`/proc/${pid}/${detail}`, 'utf8')}` : [];
    } catch {
      // It has just ended.
      return [];
    }
  });
}
