// The one test of `npm test` that runs hooks on Windows too, in whatever shells the machine has.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { CLI, scratch } from '../support/project.ts';
import { IS_FULL_RUN } from '../support/sampling.ts';

/** A folder behind a symlink, as /tmp is on macOS. Windows lets only some users make one. */
function temporaryFolder() {
  if (process.platform === 'win32') return scratch();
  const link = path.join(scratch(), 'tmp');
  fs.symlinkSync(scratch(), link);
  return link;
}

test.runIf(IS_FULL_RUN || process.platform !== 'linux')(
  'a new project builds and passes its cases, in a temporary folder that may be a symlink',
  () => {
    const TMPDIR = temporaryFolder();
    const dir = path.join(TMPDIR, 'Zoë app');
    fs.ensureDirSync(dir);
    const env = { ...process.env, TMPDIR };
    for (const command of ['init --name acme --host claude,codex', 'generate', 'check', 'test']) {
      const args = [CLI, ...command.split(' '), '-C', dir];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' });
      expect(status, `${command}: ${stdout}${stderr}`).toBe(0);
    }
  },
  300_000,
);
