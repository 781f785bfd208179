#!/usr/bin/env node
// An old Node must be able to parse this whole file to reach the check, so it uses no syntax later than ES2019.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`hookwright needs Node 20.19 or later, and this is Node ${process.versions.node}.`);
  process.exit(2);
}

// Starts the bundled CLI from V8's code cache, which saves a quarter of a small build. Node 20 has none built in.
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { Script } = require('node:vm');

// The commands that run on each save and push have a bundle of their own, which is half as large to load.
const isBuild = ['generate', 'check', 'pre-push'].includes(process.argv[2] || '');
const bundle = isBuild ? 'cli-build' : 'cli';
const lib = `${__dirname}/lib`;
// A cache holds the functions that ran when it was made. So each command that people repeat has its own, and a run
// that skips the command's usual work must not make it.
const REPEATED = ['generate', 'check', 'pre-push', 'test', 'run', 'audit', 'doctor', 'log'];
const SKIPS_WORK = ['help', '--help', '-h', '--version', '-v', '--install'];
const command = process.argv.find((word) => REPEATED.includes(word));
const mayMakeCache = command && !process.argv.some((word) => SKIPS_WORK.includes(word));

/**
 * Evaluates the source of a function, and keeps its compiled form under `name`. V8 checks only the source's length, so
 * the cache starts with a `stamp` that changes with the source.
 * @param {{ name: string, filename: string, source: string, stamp: string }} code
 */
function evaluate({ name, filename, source, stamp }) {
  const cacheFile = `${lib}/${name}.${command}-${process.versions.v8}.cache`;
  const head = Buffer.from(`${stamp}\n`);
  const stored = command && fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : Buffer.alloc(0);
  const cachedData = head.equals(stored.subarray(0, head.length)) ? stored.subarray(head.length) : undefined;
  const script = new Script(source, { filename, cachedData });
  if (mayMakeCache && (!cachedData || script.cachedDataRejected)) {
    process.once('exit', (code) => {
      if (code !== 0) return;
      try {
        fs.writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([head, script.createCachedData()]));
        fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
      } catch {
        // A read-only install does without.
      }
    });
  }
  return script.runInThisContext();
}

/** esbuild cannot be bundled, as it finds its program from its own folder. */
function loadEsbuild() {
  const filename = require.resolve('esbuild');
  const source = `(function (module, require, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  const run = evaluate({ name: 'esbuild', filename, source, stamp: String(fs.statSync(filename).ctimeMs) });
  const module = { exports: {} };
  run(module, createRequire(filename), filename, path.dirname(filename));
  return module.exports;
}

const filename = `${lib}/${bundle}.cjs`;
const source = fs.readFileSync(filename, 'latin1');
// The bundle ends with its hash.
const run = evaluate({ name: bundle, filename, source, stamp: source.slice(-32) });
run((/** @type {string} */ name) => (name === 'esbuild' ? loadEsbuild() : require(name)), filename, lib);
