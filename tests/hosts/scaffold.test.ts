import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { describeIsolated, HOST_NAMES, pinnedHost } from '../support/hosts.ts';
import { makeProject } from '../support/project.ts';

describeIsolated('init', () => {
  test('the scaffold passes `npm run verify` on every host', async () => {
    const project = makeProject();
    project.run('init', '--host', HOST_NAMES.join(','));
    const bins = await Promise.all(HOST_NAMES.map(async (host) => path.dirname((await pinnedHost(host)).executable)));
    const env = { ...process.env, PATH: [...bins, process.env.PATH].join(path.delimiter) };
    for (const script of ['generate', 'verify']) {
      const { status, stdout, stderr } = spawnSync('npm', ['run', script], { cwd: project.dir, env, encoding: 'utf8' });
      expect(status, stdout + stderr).toBe(0);
      expect(stdout + stderr).not.toMatch(/skip/i);
    }
  });
});
