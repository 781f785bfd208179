#!/usr/bin/env node
// An old Node must be able to parse this whole file to reach the check, so it uses no syntax later than ES2019.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`hookwright needs Node 20.19 or later, and this is Node ${process.versions.node}.`);
  process.exit(2);
}

// Starts the bundled CLI from V8's code cache, which saves a quarter of a small build. Node 20 has none built in.
const fs = require('node:fs');
const { Script } = require('node:vm');

// The commands that run on each save and push have a bundle of their own, which is half as large to load.
const isBuild = ['generate', 'check', 'pre-push'].includes(process.argv[2] || '');
const file = `${__dirname}/lib/${isBuild ? 'cli-build' : 'cli'}.cjs`;
// A cache holds the functions that ran when it was made. So each command that people repeat has its own, and a run
// that skips the command's usual work must not make it.
const REPEATED = ['generate', 'check', 'pre-push', 'test', 'run', 'audit', 'doctor', 'log'];
const SKIPS_WORK = ['help', '--help', '-h', '--version', '-v', '--install'];
const command = process.argv.find((word) => REPEATED.includes(word));
const mayMakeCache = command && !process.argv.some((word) => SKIPS_WORK.includes(word));
const cacheFile = `${file}.${command}-${process.versions.v8}.cache`;
// V8 checks only the source's length, so the cache starts with the hash that ends the bundle.
const source = fs.readFileSync(file, 'latin1');
const stamp = source.slice(-32);
const stored = command && fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : Buffer.alloc(0);
const cachedData = stored.toString('latin1', 0, 32) === stamp ? stored.subarray(32) : undefined;
const script = new Script(source, { filename: file, cachedData });

if (mayMakeCache && (!cachedData || script.cachedDataRejected)) {
  process.once('exit', (code) => {
    if (code !== 0) return;
    try {
      fs.writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([Buffer.from(stamp), script.createCachedData()]));
      fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
    } catch {
      // A read-only install does without.
    }
  });
}
script.runInThisContext()(require, file, `${__dirname}/lib`);
