import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { packageRoot } from '../../build/util/package-root.ts';
import { CLI, pluginFiles, scratch } from '../support/project.ts';
import { program } from '../support/shells.ts';
import { committed, edited, guard, makeRepository, under, withRemote } from './support.ts';

function hooked(repository = committed(), ...args) {
  expect(repository.run('pre-push', '--install', ...args).status).toBe(0);
  return Object.assign(repository, withRemote(repository));
}

test('a stale commit is refused by name, though the working tree is right, and nothing is touched', () => {
  const repository = hooked();
  expect(repository.push(['main']).status).toBe(0);
  repository.write(edited('two')).commit();
  repository.generate();
  const state = () => [
    repository.snapshot(),
    repository.read('.git/index'),
    fs.statSync(repository.path('.git/index')).mtimeMs,
  ];
  const before = state();
  const { status, output } = repository.push(['main']);
  expect(status).toBe(1);
  expect(output).toContain('dist/claude/acme/hookwright/handlers/PreToolUse.cjs');
  expect(output).toContain('hookwright generate');
  expect(state()).toEqual(before);

  repository.commit();
  repository.write({ 'src-hooks/registry.yaml': 'broken: [' });
  expect(repository.push(['main']).status).toBe(0);
});

test('several refs, a new branch, tags, a commit with no project, and a deletion', () => {
  const repository = hooked();
  const { git, push, refs } = repository;
  git('tag', '-a', '-m', 'good', 'v1.0.0');
  git('tag', 'blob', 'HEAD:.gitignore');
  git('switch', '-qc', 'stale');
  repository.write(edited('two')).commit();
  git('tag', '-a', '-m', 'bad', 'v1.0.1');
  git('switch', '-q', '--orphan', 'pages');
  repository.write({ 'index.html': '' }).commit();

  expect(push(['main', 'stale', 'pages'])).toMatchObject({ status: 1, output: expect.stringContaining('(stale)') });
  expect(push(['v1.0.1']).status).toBe(1);
  expect(refs()).toEqual([]);
  expect(push(['main', 'main:copy', 'pages', 'v1.0.0', 'blob']).status).toBe(0);
  expect(push(['--no-verify', 'stale']).status).toBe(0);
  expect(push([':stale', ':copy']).status).toBe(0);
  expect(refs()).toEqual(['main', 'pages', 'blob', 'v1.0.0']);
});

test('a commit that does not build is refused with its errors', () => {
  const repository = hooked();
  repository.write({ 'src-hooks/hooks/guard.ts': 'export default (' }).commit();
  expect(repository.push(['main'])).toMatchObject({ status: 1, output: expect.stringContaining('guard.ts:1') });
});

test('the check starts without the extra certificates, and git still gets them', () => {
  const tools = scratch();
  const log = path.join(tools, 'log');
  for (const name of ['node', 'git']) {
    const text = `#!/bin/sh\necho "${name} $NODE_EXTRA_CA_CERTS" >>'${log}'\nexec '${program(name)}' "$@"\n`;
    fs.writeFileSync(path.join(tools, name), text, { mode: 0o755 });
  }
  const repository = hooked();
  const run = spawnSync(repository.path('.git/hooks/pre-push'), {
    cwd: repository.dir,
    env: { PATH: `${tools}:${process.env.PATH}`, NODE_EXTRA_CA_CERTS: 'company.pem' },
    input: `refs/heads/main ${repository.commit()} refs/heads/main ${'0'.repeat(40)}\n`,
  });
  expect(run.status).toBe(0);
  // The first is the hook's own `git rev-parse`, which uses no network.
  expect(fs.readFileSync(log, 'utf8')).toMatch(/^git \nnode \n(git company\.pem\n)+$/);
});

test('from a linked worktree, for a project in an awkward subfolder, also after it moves', () => {
  const folder = "o'x $y";
  const repository = makeRepository(under(folder, pluginFiles(guard('one'))));
  repository.cli('generate', '-C', folder);
  repository.commit();
  const { git, push } = hooked(repository, '-C', folder);
  const cwd = path.join(scratch(), 'linked');
  git('worktree', 'add', '-qb', 'side', cwd);
  expect(push(['side'], { cwd }).status).toBe(0);
  fs.writeFileSync(path.join(cwd, folder, 'src-hooks/hooks/guard.ts'), 'export default () => {};');
  git('-C', cwd, 'commit', '-am', 'stale');
  expect(push(['side'], { cwd: path.join(cwd, folder) }).status).toBe(1);
  git('-C', cwd, 'mv', folder, 'moved');
  git('-C', cwd, 'commit', '-m', 'move');
  expect(push(['side'], { cwd })).toMatchObject({ status: 1, output: expect.stringContaining('in moved') });
});

test('a hook that was there still runs, with its input, and can still refuse', () => {
  const repository = committed();
  const own = '#!/bin/sh\necho "$1" >.git/seen; cat >>.git/seen; [ ! -e .git/refuse ]\n';
  fs.outputFileSync(repository.path('.git/hooks/pre-push'), own, { mode: 0o755 });
  expect(repository.run('pre-push', '--install').state).toBe('chained');
  expect(repository.run('pre-push', '--install').state).toBe('current');
  const { push } = withRemote(repository);
  expect(push(['main']).status).toBe(0);
  expect(repository.read('.git/seen')).toMatch(/^origin\nrefs\/heads\/main \w+ refs\/heads\/main 0+\n$/);
  repository.write({ '.git/refuse': '' });
  expect(push(['main:other']).status).toBe(1);
  repository.remove('.git/refuse');
  repository.write(edited('two')).commit();
  expect(push(['main']).status).toBe(1);
});

test('a hook that another tool manages is left alone', () => {
  const repository = committed().write({ '.git/hooks/pre-push': '#!/bin/sh\nlefthook run pre-push "$@"\n' });
  const before = repository.snapshot('.git/hooks');
  expect(repository.run('pre-push', '--install')).toMatchObject({ status: 1, state: 'manual' });
  expect(repository.snapshot('.git/hooks')).toEqual(before);
  repository.git('config', 'core.hooksPath', '.husky/_');
  expect(repository.cli('pre-push', '--install').stdout).toContain('npx --no -- hookwright pre-push');
  expect(repository.has('.husky')).toBe(false);
});

test('under core.hooksPath it finds hookwright in node_modules or on PATH, and otherwise refuses', () => {
  const repository = committed();
  repository.git('config', 'core.hooksPath', 'my hooks');
  const { push } = hooked(repository);
  expect(repository.read('my hooks/pre-push')).not.toContain(packageRoot);
  const [bare, withCli] = [scratch(), scratch()];
  fs.symlinkSync(process.execPath, path.join(bare, 'node'));
  fs.symlinkSync(CLI, path.join(withCli, 'hookwright'));
  const PATH = `${bare}:/usr/bin:/bin`;

  expect(push(['main'], { PATH })).toMatchObject({ status: 1, output: expect.stringContaining('cannot be checked') });
  expect(push(['main'], { PATH: `${withCli}:${PATH}` }).status).toBe(0);
  fs.ensureSymlinkSync(packageRoot, repository.path('node_modules/hookwright'));
  expect(push(['main:other'], { PATH }).status).toBe(0);
  repository.write(edited('two')).commit();
  expect(push(['main'], { PATH })).toMatchObject({ status: 1, output: expect.stringContaining('out of date') });
});
