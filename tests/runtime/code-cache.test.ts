import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { install, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { program } from '../support/shells.ts';

const node18 = program('node18');
const DENIED = { deny: 'first' };

function guarded() {
  const plugin = install(buildPlugin({ guard: { event: 'PreToolUse', code: `() => ({ deny: 'first' })` } }), 'claude');
  const dir = path.join(plugin.data, 'code/plugin');
  return { ...plugin, caches: () => fs.readdirSync(dir).map((name) => path.join(dir, name)) };
}

test('a cache is made once, and then used', () => {
  const plugin = guarded();
  const made = () => plugin.fire('bash').deny && plugin.caches().map((file) => fs.statSync(file).ino);
  const first = made();
  expect(first).toHaveLength(2);
  expect(made()).toEqual(first);
});

test.each([
  ['empty', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, -500)],
  ['zeroed at the end', (bytes) => bytes.fill(0, Math.floor(bytes.length * 0.9))],
  ['overwritten inside', (bytes) => bytes.fill(0xab, Math.floor(bytes.length * 0.85), Math.floor(bytes.length * 0.95))],
  ['wrong about its sizes', (bytes) => bytes.fill(0xff, 0, 8)],
  ['foreign', () => 'not a cache'.repeat(50_000)],
])('a cache that is %s costs no deny', (_, damage) => {
  const plugin = guarded();
  plugin.fire('bash');
  for (const file of plugin.caches()) fs.writeFileSync(file, damage(fs.readFileSync(file)));
  expect([plugin.fire('bash'), plugin.fire('bash')]).toEqual([DENIED, DENIED]);
});

test('an update of the same length takes effect', () => {
  const plugin = guarded();
  plugin.fire('bash');
  const bundle = path.join(plugin.root, 'hookwright/handlers/PreToolUse.cjs');
  fs.writeFileSync(bundle, fs.readFileSync(bundle, 'utf8').replace('"first"', '"other"'));
  expect(plugin.fire('bash')).toEqual({ deny: 'other' });
});

test('an update that only adds to the end takes effect', () => {
  const plugin = guarded();
  plugin.fire('bash');
  const added = `module.exports.guard = () => () => ({ deny: 'other' });`;
  fs.appendFileSync(path.join(plugin.root, 'hookwright/handlers/PreToolUse.cjs'), added);
  expect(plugin.fire('bash')).toEqual({ deny: 'other' });
});

test('processes that start together all answer, and leave only whole files', async () => {
  const plugin = guarded();
  const { value, entries } = plugin.payload('bash');
  const runs = Array.from({ length: 12 }, () => {
    const run = promisify(execFile)('/bin/sh', ['-c', entries[0].posix], { env: plugin.variables });
    run.child.stdin.end(JSON.stringify(value));
    return run;
  });
  for (const { stdout } of await Promise.all(runs)) expect(stdout).toContain('first');
  expect(plugin.caches()).toHaveLength(2);
});

test.skipIf(!node18)('each version of Node has its own', () => {
  const plugin = guarded();
  const PATH = pathWith();
  fs.symlinkSync(node18, path.join(PATH, 'node'));
  for (const env of [{}, { PATH }, {}, { PATH }]) expect(plugin.fire('bash', {}, { env })).toEqual(DENIED);
  expect(plugin.caches()).toHaveLength(4);
});
