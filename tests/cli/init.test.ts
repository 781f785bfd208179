import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { callHook } from '../../build/index.ts';
import { packageRoot } from '../../build/util/package-root.ts';
import { makeProject, scratch } from '../support/project.ts';

const run = ({ dir }, program, ...args) => {
  const env = { PATH: process.env.PATH, HOME: scratch(), npm_config_update_notifier: 'false' };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: dir, env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
};
const repository = (files = {}) => {
  const project = makeProject(files);
  project.git('init');
  return project;
};

test('an empty folder builds, checks and passes its cases through the npm scripts, and its types resolve', () => {
  const project = makeProject();
  expect(project.run('init').next.slice(0, 2)).toEqual(['npm run generate', 'npm run test']);
  for (const script of ['generate', 'check', 'test']) run(project, 'npm', 'run', script);
  expect(project.run('check', '--strict').ok).toBe(true);
  run(project, process.execPath, path.join(packageRoot, 'node_modules/typescript/bin/tsc'), '-p', 'src-hooks');
  for (const file of ['registry.yaml', 'cases.yaml']) {
    const schema = /\$schema=(.*)/.exec(project.read(`src-hooks/${file}`))[1];
    expect(project.json(`src-hooks/${schema}`)).toHaveProperty('properties');
  }
  expect(Object.keys(project.json('package.json'))).toEqual(['private', 'scripts']);
});

test('the guard refuses a force push, and lets others through', async () => {
  const project = makeProject();
  project.run('init');
  const { default: guard } = await import(project.path('src-hooks/hooks/no-force-push.ts'));
  const denies = async (command) => Boolean(await callHook('PreToolUse', guard, { tool_input: { command } }));
  for (const command of [
    'git push -f',
    'cd a && git -C b push origin +main',
    'git push -uf o',
    'git push --force',
    'git push \\\n -f',
    'git -c a=b --git-dir x push --mirror',
    'git push --force-with-lease -f',
    'sudo sh -c "git push -f"',
  ])
    expect(await denies(command), command).toBe(true);
  for (const command of [
    'git push --force-with-lease',
    'git push && rm -f x',
    'git push --follow-tags',
    'push -f',
    'git commit -m "no git push -f"',
    'git push # -f',
    'git push -ofast',
    'git -C push clean -f',
  ])
    expect(await denies(command), command).toBe(false);
});

test("keeps package.json's layout and the user's scripts, and replaces only npm's placeholder", () => {
  const text = (...more) =>
    `\uFEFF{\n\t"name": "@team/Claude-Tools",\n\t"files": ["a", "b"],\n\t"scripts": {\n\t\t${more.join(',\n\t\t')}\n\t}\n}`.replaceAll(
      '\n',
      '\r\n',
    );
  const project = repository({
    'package.json': text('"check": "tsc"', '"test": "echo \\"Error: no test specified\\" && exit 1"'),
  });
  const { notes } = project.run('init');
  const added = ['generate', 'hooks:check', 'verify'].map(
    (name) => `"${name}": "hookwright ${name.split(':').at(-1)}"`,
  );
  expect(project.read('package.json')).toBe(text('"check": "tsc"', '"test": "hookwright test"', ...added));
  expect(notes.join('\n')).toMatch(/Your "check" script stays.*\n.*placeholder/);
  expect(project.run('generate').plugins).toMatchObject([{ name: 'my-claude-tools' }]);
  expect(project.has('.git/hooks/pre-push')).toBe(true);
});

test.each([
  ['dist/', 'plugins'],
  ['dist\r\nplugins\r\n*.lock\r\n.*\r\n!.gitignore\r\nhooks/', 'dist-hooks'],
])('with %j ignored, the output is still committed', (rules, out) => {
  for (const gitFirst of [true, false]) {
    const project = (gitFirst ? repository : makeProject)({ '.gitignore': rules });
    project.run('init');
    project.git('init');
    project.generate().write({ 'dist/app.js': '', '.github/private.lock': '' });
    expect(project.run('check', '--strict')).toMatchObject({ ok: true });
    project.git('add', '-A');
    const tracked = project.git('ls-files').split('\n');
    expect(tracked).toEqual(expect.arrayContaining([`${out}/hookwright.lock`, 'src-hooks/hooks/no-force-push.ts']));
    expect(tracked.filter((file) => /^(dist|node_modules)\//.test(file))).toEqual([]);
    expect(tracked.includes('.github/private.lock')).toBe(out === 'plugins');
    expect(project.read('.gitignore').startsWith(rules)).toBe(true);
  }
});

test.each([[{}], [{ 'release/notes.md': 'Mine.' }]])(
  "git ignores pack's archives, and no other file, beside %j",
  (own) => {
    const project = repository(own);
    project.run('init');
    expect(project.generate().run('pack').status).toBe(0);
    project.git('add', '-A');
    expect(project.git('ls-files', 'release').split('\n').filter(Boolean)).toEqual(Object.keys(own));
  },
);

test('overwrites nothing, and a second run changes nothing', () => {
  const own = { 'src-hooks/hooks/no-force-push.ts': '// mine', 'registry.yaml': 'images: []', 'dist/app.js': 'mine' };
  const project = repository(own);
  project.run('init');
  for (const [file, text] of Object.entries(own)) expect(project.read(file)).toBe(text);
  expect(project.run('generate').status).toBe(0);
  const before = project.snapshot('src-hooks');
  expect(project.run('init')).toMatchObject({ status: 0, created: [], updated: [] });
  expect(project.snapshot('src-hooks')).toEqual(before);
  expect(project.run('init', '-C', 'src-hooks/hooks')).toMatchObject({ status: 2, codes: ['usage'] });
});

test('makes a new folder for the chosen name and hosts, and leaves an installed hookwright alone', () => {
  const project = makeProject({ 'node_modules/hookwright/package.json': '{}' });
  project.run('init', '-C', 'new/one', '--name', '007', '--host', 'pi', '--host', 'codex');
  expect(project.run('generate', '-C', 'new/one').plugins).toMatchObject([{ name: '007', hosts: ['codex', 'pi'] }]);
  expect(fs.existsSync(project.path('new/one/node_modules'))).toBe(false);
});

test.each([
  [{ 'package.json': '{ "name": ' }, [], 'bad-json'],
  [{ 'package.json': '{ "scripts": [] }' }, [], 'bad-value'],
  [{}, ['--name', 'My Hooks'], 'usage'],
  [{}, ['--host', 'cluade'], 'usage'],
])('refuses %j %j before it writes', (files, args, code) => {
  const project = makeProject(files);
  expect(project.run('init', ...args)).toMatchObject({ status: 2, codes: [code] });
  expect(project.list()).toEqual(Object.keys(files));
});
