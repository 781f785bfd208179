import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect } from 'vitest';
import { CLI, scratch } from './project.ts';

export const SLOW_FILES = { 'slow.sh': 'sleep 61\n' };
export const SLOW_HOOKS = {
  detached: { event: 'UserPromptSubmit', script: 'slow.sh', background: true, timeout: '2m' },
  slow: { event: 'UserPromptSubmit', script: 'slow.sh', timeout: '2m' },
};

/** Interrupts a command once `slow.sh` runs, and gives what it left. Linux only. */
export async function interrupt(project, args, signal = 'SIGINT') {
  const TMPDIR = scratch();
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: project.dir,
    env: { ...process.env, TMPDIR },
    stdio: 'ignore',
  });
  // Hosts and hooks work in a project inside that folder.
  const processes = () =>
    fs.readdirSync('/proc').flatMap((pid) => {
      try {
        const isOurs = fs.readlinkSync(`/proc/${pid}/cwd`).includes(`${TMPDIR}/`);
        return isOurs ? fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8') : [];
      } catch {
        return [];
      }
    });
  await expect.poll(processes, { timeout: 50_000 }).toContain('sleep\u000061\0');
  child.kill(signal);
  const [, ended] = await once(child, 'exit');
  return { signal: ended, files: fs.readdirSync(TMPDIR), processes: processes() };
}
