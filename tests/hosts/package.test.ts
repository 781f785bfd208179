// These install packages from the registry, so they run with the host tests.
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { packageRoot } from '../../build/util/package-root.ts';
import { npm, ownSource } from '../release/support.ts';
import { RUNS_EVERY_TEST } from '../support/host-sample.ts';
import { install } from '../support/installed.ts';
import { makeProject, pluginFiles, scratch } from '../support/project.ts';

const QUIET = ['--prefer-offline', '--no-audit', '--no-fund'];
const hook = (event, body) => `import type { Hook } from 'hookwright';
const hook: Hook<'${event}'> = (input) => { ${body} };
export default hook;
`;
const GUARD = hook(
  'PreToolUse',
  `if (input.tool_name === 'Bash') return { deny: input.tool_input.command.toUpperCase() };`,
);
const MISTAKES = {
  'other-tool.ts': hook('PreToolUse', `if (input.tool_name === 'Write') return { deny: input.tool_input.command };`),
  'wrong-key.ts': hook('SessionStart', `return { context: 'a', deny: 'b' };`),
};

const SOURCES = {
  tarball() {
    const dir = scratch();
    return path.join(dir, npm(packageRoot, 'pack', '--silent', '--pack-destination', dir).trim());
  },
  'git URL': () => `git+${pathToFileURL(ownSource().dir)}`,
};

function newProject() {
  const files = pluginFiles({ guard: { event: 'PreToolUse', handler: 'guard.ts' } }, { files: { 'guard.ts': GUARD } });
  return makeProject({ ...files, 'package.json': '{ "private": true, "type": "module" }' });
}

function generates(program, project) {
  execFileSync(program, ['generate'], { cwd: project.dir });
  expect(install(project, 'claude').fire('bash', { command: 'ls' })).toEqual({ deny: 'LS' });
}

describe.each(Object.keys(SOURCES))('installed from a %s', (source) => {
  test('as a dependency, it generates, and its types resolve', () => {
    const project = newProject().write(MISTAKES);
    npm(project.dir, 'install', '--save-dev', ...QUIET, SOURCES[source]());
    generates(project.path('node_modules/.bin/hookwright'), project);
    const script = `import { check } from 'hookwright'; console.log((await check({ dir: '.' })).ok);`;
    expect(execFileSync('node', ['--input-type=module', '-e', script], { cwd: project.dir }).toString()).toBe('true\n');

    for (const [module, moduleResolution] of [
      ['nodenext', 'nodenext'],
      ['esnext', 'bundler'],
    ]) {
      const compilerOptions = { strict: true, noEmit: true, module, moduleResolution, lib: ['es2022'], types: [] };
      project.write({ 'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts', 'src-hooks'] }) });
      const { stdout } = spawnSync(path.join(packageRoot, 'node_modules/.bin/tsc'), {
        cwd: project.dir,
        encoding: 'utf8',
      });
      expect(stdout.match(/^\S+(?=\(\d+,\d+\): error)|^error.*/gm), stdout).toEqual(Object.keys(MISTAKES));
    }
  });

  test('globally, it generates', () => {
    const prefix = scratch();
    npm(prefix, 'install', '--global', '--prefix', prefix, ...QUIET, SOURCES[source]());
    generates(path.join(prefix, 'bin/hookwright'), newProject());
  });
});

test('`npm run generate` works alone on a fresh clone, and installs no git hook', () => {
  const clone = ownSource();
  clone.remove('dist');
  npm(clone.dir, 'run', 'generate');
  expect(clone.has('dist/claude/session/hooks/hooks.json')).toBe(true);
  expect(clone.has('.git/hooks/pre-push')).toBe(false);
});

// It starts with the same step as `npm run generate`.
test.runIf(RUNS_EVERY_TEST)('so does `npm test`', () => {
  expect(npm(ownSource().dir, 'test', '--', 'tests/release/version.test.ts')).toContain('passed');
});
