import { spawnSync } from 'node:child_process';
import { CLI } from './project.ts';

/** Runs `hookwright verify`, with the user's own cache of pinned hosts. */
export function verify(project, args, env = {}) {
  const options = { cwd: project.dir, env: { ...process.env, ...env }, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync(process.execPath, [CLI, 'verify', '--json', ...args], options);
  return { status, ...JSON.parse(stdout) };
}
