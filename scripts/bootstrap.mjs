// Installs the dependencies and bundles the CLI, each only if it is out of date. It must run on a bare clone,
// so it is plain JavaScript that imports only Node's own modules. With --types it also writes what only the
// npm package needs: the declarations and the notices.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { mendGlobalInstall } from './mend-global-install.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
process.chdir(root);

if (!isInstalled()) {
  // `npm install --global <git URL>` hands its own settings down, and they would send the packages elsewhere.
  const flags = '--global=false --location=project --include=dev --include=optional --ignore-scripts --dry-run=false';
  execSync(`npm ci ${flags} --prefix . --no-audit --no-fund --prefer-offline`, { stdio: ['ignore', 2, 2] });
}

const stamp = digest([
  'package.json',
  'package-lock.json',
  ...['build', 'scripts/bundle', 'templates'].flatMap(filesIn),
]);
await once('bin/lib/.stamp', async () => (await import('./bundle/main.mjs')).bundle());
if (process.argv.includes('--types')) {
  await once('bin/types/.stamp', async () => {
    fs.rmSync('bin/types', { recursive: true, force: true });
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'scripts/bundle/tsconfig.types.json'], {
      stdio: ['ignore', 2, 2],
    });
    await (await import('./bundle/notices.mjs')).writeNotices();
  });
}
if (process.env.npm_lifecycle_event === 'prepare') mendGlobalInstall(root);

/** @param {string} file @param {() => Promise<void>} work */
async function once(file, work) {
  if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== stamp) {
    await work();
    fs.writeFileSync(file, stamp);
  }
  // The pre-push hook goes by this date.
  else fs.utimesSync(file, new Date(), new Date());
}

function isInstalled() {
  /** @param {string} file @returns {Record<string, { version?: string, optional?: boolean }>} */
  const packages = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {});
  const installed = packages('node_modules/.package-lock.json');
  return Object.entries(packages('package-lock.json')).every(
    ([name, { version, optional }]) => !name || optional || installed[name]?.version === version,
  );
}

/** @param {string} dir @returns {string[]} */
function filesIn(dir) {
  return fs
    .readdirSync(dir, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesIn(path.join(dir, entry.name)) : [path.join(dir, entry.name)]));
}

/** @param {string[]} files */
function digest(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(fs.readFileSync(file));
  return hash.digest('hex');
}
