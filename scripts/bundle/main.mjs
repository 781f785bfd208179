import { createHash } from 'node:crypto';
import fs from 'node:fs';
import * as esbuild from 'esbuild';
import { loadNoticeTools } from './notices.mjs';
import { onlyBuildCommands, plainBuiltinsWithNames, precompiledTemplates, uncommentedParser } from './plugins.mjs';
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

const packageJson = JSON.parse(fs.readFileSync('package.json', 'utf8'));
/** The public entries that a handler may import, such as `installs`. Each is build/api/<name>.ts. */
const HANDLER_ENTRIES = Object.keys(packageJson.exports).flatMap((key) => /^\.\/(\w+)$/.exec(key)?.[1] ?? []);

/** Writes bin/: the CLI, the library, and the runtime that goes into built plugins. */
export async function bundle() {
  await Promise.all([
    bundleRuntimes(),
    // All are two folders deep, as the source is, so the package root is found the same way.
    bundleCli('cli'),
    bundleCli('cli-build', onlyBuildCommands),
    ...HANDLER_ENTRIES.map(bundleHandlerEntry),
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
  fs.writeFileSync('bin/hookwright.cjs', fs.readFileSync('scripts/bundle/start.cjs'), { mode: 0o755 });
}

/**
 * Beside the code go the licences of the packages in it, for the notices of each plugin that bundles it.
 * @param {string} name
 */
async function bundleHandlerEntry(name) {
  const { metafile } = await esbuild.build({
    ...common,
    entryPoints: [`build/api/${name}.ts`],
    outfile: `bin/lib/${name}.js`,
    format: 'esm',
    target: 'node18',
    metafile: true,
    plugins: [uncommentedParser],
  });
  const { bundledPackages } = await loadNoticeTools();
  const packages = Object.values(metafile.outputs).flatMap((output) => bundledPackages('.', output));
  fs.writeFileSync(`bin/lib/${name}.packages.json`, JSON.stringify(packages));
}

/**
 * One function, in ASCII and ending in its hash, which is the form that start.cjs loads.
 * @param {string} name
 * @param {esbuild.Plugin[]} plugins
 */
async function bundleCli(name, ...plugins) {
  const { outputFiles } = await esbuild.build({
    ...common,
    entryPoints: ['build/cli/bin.ts'],
    write: false,
    format: 'cjs',
    minifyWhitespace: true,
    legalComments: 'none',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'ownUrl' },
    plugins: [plainBuiltinsWithNames, precompiledTemplates, ...plugins],
  });
  // esbuild escapes strings, but not regular expressions.
  const code = (outputFiles[0]?.text ?? '').replace(
    /[\u0080-\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const head = `(function (require, __filename, __dirname) { 'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;`;
  fs.mkdirSync('bin/lib', { recursive: true });
  fs.writeFileSync(`bin/lib/${name}.cjs`, `${head}\n${code}})\n// ${createHash('sha256').update(code).digest('hex')}`);
}
