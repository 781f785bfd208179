import { execFileSync } from 'node:child_process';

const newest = new Map();

/** The driver to test with: as it is pinned, or with HOOKWRIGHT_TEST_HOSTS=newest at the version that users get today. */
export function atWantedVersion(driver, wanted = process.env.HOOKWRIGHT_TEST_HOSTS || 'pinned') {
  if (wanted === 'pinned') return driver;
  if (wanted !== 'newest') throw new Error(`HOOKWRIGHT_TEST_HOSTS is "${wanted}", and can be pinned or newest.`);
  if (!newest.has(driver.name)) {
    const version = execFileSync('npm', ['view', `${driver.package}@latest`, 'version'], { encoding: 'utf8' }).trim();
    process.stderr.write(`Testing ${driver.name} ${version}; ${driver.version} is pinned.\n`);
    newest.set(driver.name, version);
  }
  return { ...driver, version: newest.get(driver.name) };
}
