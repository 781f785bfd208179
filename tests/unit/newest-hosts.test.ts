import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { packageRoot } from '../../build/util/package-root.ts';
import { pathWith } from '../support/installed.ts';
import { atWantedVersion } from '../support/newest.ts';
import { program } from '../support/shells.ts';

const WORKFLOW = path.join(packageRoot, '.github/workflows/newest-hosts.yml');
const actionlint = program('actionlint');

test.runIf(actionlint)('the scheduled workflow passes actionlint', () => {
  expect(spawnSync(actionlint, [WORKFLOW], { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});

test('it runs a suite that exists, with the setting that asks npm for the newest version', () => {
  const { run, env } = parse(fs.readFileSync(WORKFLOW, 'utf8')).jobs.contract.steps.at(-1);
  expect(fs.existsSync(path.join(packageRoot, run.split(' ').at(-1)))).toBe(true);

  const driver = { name: 'acme', package: '@acme/cli', version: '1.0.0' };
  vi.stubEnv('PATH', pathWith({ npm: '[ "$*" = "view @acme/cli@latest version" ] && echo 2.0.0' }));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(atWantedVersion(driver, 'pinned').version).toBe('1.0.0');
  vi.stubEnv('HOOKWRIGHT_TEST_HOSTS', env.HOOKWRIGHT_TEST_HOSTS);
  expect(atWantedVersion(driver).version).toBe('2.0.0');
  expect(() => atWantedVersion(driver, 'latest')).toThrow('pinned or newest');
});
