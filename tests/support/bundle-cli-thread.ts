import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../../build/util/package-root.ts';

export const CLI_THREAD = path.join(packageRoot, 'node_modules/.cache/hookwright/cli-thread.cjs');

/** Vitest calls this once, before any test. A bundle starts several times faster than the source under a loader. */
export async function setup() {
  const { build } = await import('esbuild');
  // Checkouts may share node_modules by hard links, and writing in place would then change the bundle for them all.
  fs.rmSync(CLI_THREAD, { force: true });
  await build({
    entryPoints: [path.join(import.meta.dirname, 'cli-thread.ts')],
    outfile: CLI_THREAD,
    bundle: true,
    platform: 'node',
    // jsonc-parser's CommonJS build cannot be bundled.
    mainFields: ['module', 'main'],
    external: ['esbuild', 'synckit'],
    // The generator finds its templates and runtime from where the real CLI's bundle lies.
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(path.join(packageRoot, 'bin/lib/cli.cjs'))) },
  });
}
