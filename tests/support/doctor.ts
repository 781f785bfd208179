import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { CLI } from './project.ts';

/** `doctor --json` in `cwd`, for the user whose home this is. `codes` are those of its findings. */
export function runDoctor(cwd, home, { args = [], env = {}, bin = [] } = {}) {
  const PATH = [...bin, path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter);
  const options = { cwd, env: { HOME: home, PATH, ...env }, encoding: 'utf8' } as const;
  const { stdout, status } = spawnSync(process.execPath, [CLI, 'doctor', '--json', ...args], options);
  const result = JSON.parse(stdout);
  if (!result.findings) throw new Error(stdout);
  const copies = result.hosts.flatMap((host) => host.copies);
  return { ...result, status, copies, codes: result.findings.map(({ code }) => code) };
}
