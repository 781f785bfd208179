import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import fg from 'fast-glob';
import fs from 'fs-extra';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, makeProject, pluginFiles } from '../support/project.ts';

const BUNDLE = 'dist/claude/acme/hookwright/handlers/SessionStart.cjs';
const importing = (from) => `import { word } from '${from}';\nexport default () => ({ context: word });\n`;
const word = (text) => `export const word = '${text}';\n`;
const plugin = (from, registry = {}) =>
  pluginFiles(
    { greet: { event: 'SessionStart', handler: 'greet.ts' } },
    { files: { 'greet.ts': importing(from) }, ...registry },
  );

async function watching(project, ...flags) {
  const child = spawn(process.execPath, [CLI, 'generate', '--watch', '--json', ...flags], { cwd: project.dir });
  const exit = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await exit;
  });
  const builds = [];
  createInterface(child.stdout).on('line', (line) => builds.push(JSON.parse(line)));
  const until = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });
  await until(() => builds.length).toBeGreaterThan(0);
  const ships = (text, file = BUNDLE) => until(() => project.has(file) && project.read(file).includes(text)).toBe(true);
  const fails = (code) => until(() => builds.at(-1).ok || builds.at(-1).diagnostics[0].code).toBe(code);
  return { child, exit, builds, ships, fails };
}

test('follows an import outside the plugin through atomic saves, errors and a swapped folder', async () => {
  const project = makeProject({ ...plugin('../shared/word.ts'), 'shared/word.ts': word('ONE') });
  const { ships, fails } = await watching(project);
  for (const text of ['TWO', 'THREE']) {
    project.write({ 'shared/.saving': word(text) });
    fs.renameSync(project.path('shared/.saving'), project.path('shared/word.ts'));
    await ships(text);
  }
  project.write({ 'shared/word.ts': `export { word } from '../later/word.ts';` });
  await fails('handler-compile');
  expect(project.read(BUNDLE)).toContain('THREE');
  project.write({ 'later/word.ts': word('FOUR') });
  await ships('FOUR');

  await sleep(700);
  project.write({ 'next/word.ts': word('FIVE') });
  fs.renameSync(project.path('later'), project.path('earlier'));
  fs.renameSync(project.path('next'), project.path('later'));
  await ships('FIVE');
});

test('follows a tsconfig.json outside the plugin', async () => {
  const settings = (jsxFactory) => JSON.stringify({ compilerOptions: { jsxFactory } });
  const files = { 'src-hooks/word.tsx': 'export const word = <b />;', 'tsconfig.json': settings('first') };
  const project = makeProject({ ...plugin('./word.tsx'), ...files });
  const { ships } = await watching(project);
  await ships('first("b"');
  project.write({ 'tsconfig.json': settings('second') });
  await ships('second("b"');
});

test('outlives the source folder, whether it comes back late or at once', async () => {
  const files = (text) => ({ ...plugin('./word.ts'), 'src-hooks/word.ts': word(text) });
  const project = makeProject(files('ONE'));
  const { ships, fails } = await watching(project);
  project.remove('src-hooks');
  await fails('no-registry');
  project.write(files('TWO'));
  await ships('TWO');
  project.remove('src-hooks');
  project.write(files('THREE'));
  await ships('THREE');
  await sleep(700);
  project.write({ 'src-hooks/word.ts': word('FOUR') });
  await ships('FOUR');
});

test('picks up a new lib and a new plugin', async () => {
  const top = { name: 'all', version: '1.0.0', plugins: ['*'] };
  const member = (name) => ({ name, hooks: { hi: { event: 'SessionStart', context: 'Hello.' } } });
  const project = makeProject({ 'src-hooks/registry.yaml': top, 'src-hooks/a/registry.yaml': member('a') });
  const { ships } = await watching(project);
  project.write({ 'tools/x.sh': 'ONE', 'src-hooks/registry.yaml': { ...top, libs: { tools: '../tools' } } });
  await ships('ONE', 'dist/claude/a/lib/tools/x.sh');
  await sleep(700);
  project.write({ 'tools/deep/y.sh': 'TWO' });
  await ships('TWO', 'dist/claude/a/lib/tools/deep/y.sh');
  await sleep(700);
  project.write({ 'src-hooks/b/registry.yaml': member('b') });
  await ships('TWO', 'dist/claude/b/lib/tools/deep/y.sh');
});

test('does not react to its own output or to ignored files, and ends cleanly', async () => {
  const registry = { name: 'acme', version: '1.0.0', hooks: { hi: { event: 'SessionStart', context: 'Hello.' } } };
  const project = makeProject({ 'registry.yaml': registry, '.gitignore': '*.log\n' });
  const { child, exit, builds } = await watching(project);
  await sleep(1000);
  project.write({ 'debug.log': 'x', 'node_modules/x/index.js': 'x', 'dist/notes.txt': 'x' });
  await sleep(1000);
  child.kill('SIGINT');
  expect(await exit).toEqual([0, null]);
  expect(builds).toMatchObject([{ ok: true, plugins: [{ name: 'acme' }] }]);
  expect(project.run('check').ok).toBe(true);
});

test('--force does not cover an edit made later, and one failure is reported once', async () => {
  const project = makeProject({ ...plugin('./word.ts'), 'src-hooks/word.ts': word('ONE') });
  const { builds, fails } = await watching(project, '--force');
  await sleep(1000);
  project.write({ [BUNDLE]: 'mine', 'src-hooks/word.ts': word('TWO') });
  await fails('edited-output');
  await sleep(2000);
  expect(project.read(BUNDLE)).toBe('mine');
  expect(builds.map(({ ok }) => ok)).toEqual([true, false]);
});

test('after each kind of edit, the output is what a fresh build of that source writes', async () => {
  const files = { ...plugin('./word.ts'), 'src-hooks/word.ts': word('ONE'), 'src-hooks/old.md': 'old' };
  const project = makeProject(files);
  const { ships } = await watching(project);
  // The same size as before, so nothing but the content tells the two apart.
  const edits = { 'src-hooks/word.ts': word('TWO'), 'src-hooks/skills/a/SKILL.md': 'NEW' };
  project.remove('src-hooks/old.md');
  project.write(edits);
  await ships('TWO');
  await ships('NEW', 'dist/claude/acme/skills/a/SKILL.md');

  const fresh = makeProject({ ...plugin('./word.ts'), ...edits }).generate();
  const output = ({ dir, path }) =>
    fg
      .sync('**', { cwd: dir, dot: true })
      .sort()
      .map((file) => [file, fs.readFileSync(path(file), 'utf8')]);
  await expect.poll(() => output(project), { timeout: 20_000 }).toEqual(output(fresh));
});

test('a source that does not build at first is picked up once it is mended', async () => {
  const project = makeProject(plugin('./word.ts'));
  const { ships, fails } = await watching(project);
  await fails('handler-compile');
  project.write({ 'src-hooks/word.ts': word('ONE') });
  await ships('ONE');
});

test('refuses to start outside a project', () => {
  expect(makeProject().run('generate', '--watch')).toMatchObject({ status: 2, codes: ['no-registry'] });
});
