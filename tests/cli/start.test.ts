import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { transformSync } from 'esbuild';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { packageRoot } from '../../build/util/package-root.ts';
import { engines } from '../../package.json';
import { buildPlugin, CLI, makeProject } from '../support/project.ts';
import { program } from '../support/shells.ts';

const node18 = program('node18');
const refusal = (version) => `hookwright needs Node ${engines.node.slice(2)} or later, and this is Node ${version}.\n`;

test.skipIf(!node18)('on Node 18 the CLI says in one line what it needs', () => {
  const version = spawnSync(node18, ['-p', 'process.versions.node'], { encoding: 'utf8' }).stdout.trim();
  const run = spawnSync(node18, [CLI, 'generate'], { cwd: makeProject().dir, encoding: 'utf8' });
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: refusal(version) });
});

test.each([
  ['19.20.0', false],
  ['20.18.3', false],
  ['20.19.0', true],
  ['22.0.0', true],
])('Node %s is enough: %s', (version, isEnough) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '${version}' });`;
  const preload = makeProject({ 'version.cjs': pretend }).path('version.cjs');
  const run = spawnSync(process.execPath, ['-r', preload, CLI, '--version'], { encoding: 'utf8' });
  expect(run).toMatchObject(isEnough ? { status: 0, stderr: '' } : { status: 2, stderr: refusal(version) });
});

test('Node 12 can parse the file that says so', () => {
  const compiledFor = (target) => transformSync(fs.readFileSync(CLI, 'utf8'), { target }).code;
  expect(compiledFor('node12')).toBe(compiledFor('esnext'));
});

test('only a run that does the work of a command makes its code cache', () => {
  const install = makeProject();
  fs.copySync(path.dirname(CLI), install.path('bin'), { filter: (file) => !/\.cache|[\\/]types$/.test(file) });
  for (const name of ['package.json', 'LICENSE', 'templates', 'node_modules'])
    fs.symlinkSync(path.join(packageRoot, name), install.path(name));
  const project = makeProject({ 'src-hooks/registry.yaml': { name: 'demo', version: '1.0.0', hooks: {} } });
  project.git('init', '-q');
  const cachesAfter = (...args) => {
    const run = spawnSync(process.execPath, [install.path('bin/hookwright.cjs'), ...args], { cwd: project.dir });
    expect(run.status).toBe(0);
    return fs.readdirSync(install.path('bin/lib')).flatMap((name) => /^cli.*?\.(.*?)-\d.*cache$/.exec(name)?.[1] ?? []);
  };

  expect(cachesAfter('pre-push', '--install')).toEqual([]);
  expect(cachesAfter('generate', '--help')).toEqual([]);
  expect(cachesAfter('help', 'audit')).toEqual([]);
  expect(cachesAfter('generate')).toEqual(['generate']);
  expect(cachesAfter('audit')).toEqual(['generate', 'audit']);
});

test("a build from the code caches, esbuild's included, gives the same output", () => {
  const project = buildPlugin({ guard: { event: 'PreToolUse', code: `() => ({ deny: 'no' })` } });
  for (const _ of ['makes the caches', 'uses them'])
    expect(project.cli('check')).toMatchObject({ status: 0, stderr: '' });
  expect(fs.readdirSync(path.join(path.dirname(CLI), 'lib'))).toContain(`esbuild.check-${process.versions.v8}.cache`);
});

test('a mistyped command or option leads to the right one', () => {
  const { run } = makeProject();
  expect(run('genrate')).toMatchObject({ status: 2, diagnostics: [{ fix: 'Did you mean generate?' }] });
  expect(run('test', '--updat')).toMatchObject({ status: 2, diagnostics: [{ fix: 'See `hookwright test --help`.' }] });
});

test.each([
  [['help'], /^hookwright \d.*Commands:.*pre-push/s],
  [['help', 'verify'], /^Run the cases inside the real hosts.*--install/s],
  [['run', '--help'], /^Run one hook.*--host/s],
])('%j explains itself', (args, text) => {
  expect(makeProject().cli(...args)).toMatchObject({ status: 0, stdout: expect.stringMatching(text) });
});
