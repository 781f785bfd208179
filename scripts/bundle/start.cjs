#!/usr/bin/env node
// Starts the bundled CLI from V8's code cache, which saves a quarter of a small build. Node 20 has none built in.
const fs = require('node:fs');
const { Script } = require('node:vm');

const file = `${__dirname}/lib/cli.cjs`;
// A cache holds the functions that its command ran.
const command = ['generate', 'check', 'pre-push', 'test'].find((name) => process.argv.includes(name));
const cacheFile = `${file}.${command ?? 'generate'}-${process.versions.v8}.cache`;
// V8 checks only the source's length, so the cache starts with the hash that ends the bundle.
const source = fs.readFileSync(file, 'latin1');
const stamp = source.slice(-32);
const stored = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
const cachedData = stored?.toString('latin1', 0, 32) === stamp ? stored.subarray(32) : undefined;
const script = new Script(source, { filename: file, cachedData });

if (command && (!cachedData || script.cachedDataRejected)) {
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
