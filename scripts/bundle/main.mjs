import fs from 'node:fs';
import * as esbuild from 'esbuild';
import { bundleRuntimes } from './runtime.mjs';

/** @type {esbuild.BuildOptions} */
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // jsonc-parser's CommonJS build cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['esbuild'],
  logLevel: 'warning',
};

/** Writes bin/: the CLI, the library, and the runtime that goes into built plugins. */
export async function bundle() {
  await Promise.all([
    bundleRuntimes(),
    // Both are two folders deep, as the source is, so the package root is found the same way.
    esbuild.build({
      ...common,
      entryPoints: ['build/cli/bin.ts'],
      outfile: 'bin/lib/cli.cjs',
      format: 'cjs',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'ownUrl' },
      banner: { js: `'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;` },
    }),
    esbuild.build({
      ...common,
      entryPoints: ['build/index.ts'],
      outfile: 'bin/lib/index.js',
      format: 'esm',
      banner: {
        js: `import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);`,
      },
    }),
  ]);
  fs.writeFileSync('bin/hookwright.cjs', `#!/usr/bin/env node\nrequire('./lib/cli.cjs');\n`, { mode: 0o755 });
}
