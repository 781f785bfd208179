import { spawnSync } from 'node:child_process';
import fs from 'fs-extra';
import { expect } from 'vitest';
import { examplesIn, repository } from '../docs/support.ts';
import { makeProject } from '../support/project.ts';
import { slowTest } from '../support/sampling.ts';

slowTest("the page's example passes its own test", () => {
  const project = makeProject(examplesIn('docs/transcript.md'));
  fs.ensureSymlinkSync(repository.dir, project.path('node_modules/hookwright'));
  fs.ensureSymlinkSync(repository.path('node_modules/vitest'), project.path('node_modules/vitest'));
  const { stdout } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json'], {
    cwd: project.dir,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  });
  expect(JSON.parse(stdout)).toMatchObject({ success: true, numPassedTests: 1 });
});
