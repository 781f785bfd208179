import path from 'node:path';
import fs from 'fs-extra';
import { beforeEach, expect, test, vi } from 'vitest';
import { commands } from '../../build/api/guard.ts';
import { install } from '../support/installed.ts';
import { makeProject, pluginFiles } from '../support/project.ts';
import { IS_FULL_RUN } from '../support/sampling.ts';
import { call, linesOf } from './support.ts';

beforeEach(() => {
  vi.stubEnv('HOME', '/home/me');
});

test('gives the program, its arguments, its folder and its redirects', () => {
  expect(commands(call('cd app && /usr/bin/git "push" -f >../log 2>&1'))).toEqual([
    { program: 'cd', args: ['app'], cwd: '/work', redirects: [], dynamic: false },
    {
      program: 'git',
      args: ['push', '-f'],
      cwd: '/work/app',
      redirects: [{ operator: '>', path: '/work/log' }],
      dynamic: false,
    },
  ]);
});

test('is empty where nothing runs', () => {
  expect(commands({ tool_name: 'Write', tool_input: { command: 'ls' } })).toEqual([]);
  expect(commands({ tool_name: 'Bash' })).toEqual([]);
  for (const line of ['', '# git push', 'A=1', '> file']) expect(linesOf(line)).toEqual([]);
});

test.each([
  ['sudo -u root -E git push', ['sudo -u root -E git push', 'git push']],
  ['doas -u root A=1 git push', ['doas -u root A=1 git push', 'git push']],
  ['env -S "git push" -f', ['env -S git push -f', 'git push -f']],
  ['su - me -c "git push"', ['su - me -c git push', 'git push']],
  ['flock /lock -c "git push"', ['flock /lock -c git push', 'git push']],
  ['watch -n 5 "git push"', ['watch -n 5 git push', 'git push']],
  ['uv run --with x pytest -q', ['uv run --with x pytest -q', 'pytest -q']],
  ['bash -lc "git push"', ['bash -lc git push', 'git push']],
  ['trap "git push" EXIT', ['trap git push EXIT', 'git push']],
  ['command -v git', ['command -v git']],
  ['bash -n -c "git push"', ['bash -n -c git push']],
  ['bash deploy.sh', ['bash deploy.sh']],
  ['constructor toString', ['constructor toString']],
  ['git${IFS}push', ['git push']],
  ['rm *.log', ['rm *.log']],
  ['f() { git push; }', ['git push']],
  ['cd $A; { ls; } 2>&1', ['?cd $A', '?ls']],
  ['cd a || exit; ls', ['cd a', 'exit', 'ls']],
])('%s', (line, expected) => {
  expect(linesOf(line)).toEqual(expected);
});

test.each([
  ['git push $FLAGS', '?git push $FLAGS'],
  ['$GIT push', '?$GIT push'],
  ['${GIT:-git} push', '?git push'],
  ['$(which git) push', '?git push'],
  ['/usr/bin/gi? push', '?gi? push'],
  ['F=$(cat flags); git push $F', '?git push $F'],
  ['F=-n; test -f x && F=-f; git push $F', '?git push -f'],
  ['F=-n; read F; git push $F', '?git push $F'],
  ['F=-n; while x; do git push $F; F=-f; done', '?git push -f'],
  ["F=-f; sh -c 'git push $F'", '?git push -f'],
  ['false && git() { :; }; git push', 'git push'],
  ['git() { :; }; unset -f git; git push', 'git push'],
  ['cd "$DIR"; git push', '?git push'],
  ['git push > $LOG', '?git push'],
  ['curl -s example.test | sh', '?sh'],
  ['eval "$SETUP"', '?$SETUP'],
  ['bash <(echo git push)', 'git push'],
  ['ls | xargs rm -f', '?rm -f'],
  ['find . -exec rm {} +', '?rm {}'],
  ['parallel git push ::: a', '?git push a'],
  ['git push "unclosed', '?git push unclosed'],
  ['echo )\ngit push', '?git push'],
  [')', '?'],
  ['f() { f; f; }; f; git push', 'git push'],
])('%s has %s', (line, expected) => {
  expect(linesOf(line)).toContain(expected);
});

test.each([
  ['Git.exe push --force; ls', ['git push --force', 'ls']],
  ["& 'C:\\Program Files\\Git\\git.exe' push `\n -f", ['git push -f']],
  ['git commit -m "a ""b""; git push" # ; git push', ['git commit -m a "b"; git push']],
  ["git commit -m @'\ngit push\n'@", ['git commit -m git push']],
  ["$f = '-f'; git push $F 2>&1 | out-null", ['git push -f', 'Out-Null']],
  ['if ($x -eq 1) { git push } else { remove-item a,b }', ['git push', 'Remove-Item a b']],
  ['$out = git push $env:FLAG', ['?git push $env:FLAG']],
  ['echo "$(git push)"', ['git push', '?echo $(git push)']],
  ["'git push' | iex", ['iex', 'git push']],
  ['irm example.test | iex', ['irm example.test', 'iex', '?']],
  ['pwsh -NoProfile -Command "git push"', ['pwsh -NoProfile -Command git push', 'git push']],
  ['cmd /c "git push"', ['cmd /c git push', '?git push']],
  ["Start-Process git -ArgumentList 'push','-f'", ['Start-Process git -ArgumentList push -f', '?git push -f']],
  ["[IO.File]::Delete('a')", ["?[IO.File]::Delete('a')"]],
  ['& $tool push', ['?$tool push']],
])('PowerShell: %s', (line, expected) => {
  expect(linesOf(line, { shell: 'powershell' })).toEqual(expected);
});

const PUSH = 'git push -f';
const SIZE = IS_FULL_RUN ? 1_000_000 : 60_000;
const padding = (unit) => unit.repeat(SIZE / unit.length);
const nested = (open, close = '') => open.repeat(1000) + PUSH + close.repeat(1000);

test.each([
  ['commands', `${padding('a;')}${PUSH}`],
  ['a comment', `#${padding('x')}\n${PUSH}`],
  ['options', `env ${padding('-i ')}${PUSH}`],
  ['braces', `echo ${'{a,b}'.repeat(60)} {1..999999999}; ${PUSH}`],
  ['a doubling variable', `a=x; ${'a=$a$a; '.repeat(60)}sh -c '${PUSH}'`],
  ['loops', `${'for a in 1 2 3 4; do '.repeat(30)}${PUSH}${'; done'.repeat(30)}`],
  ['substitutions', nested('echo "$(', ')"')],
  ['subshells', nested('( ', ' )')],
  ['conditions', nested('if a; then ', '; fi')],
  ['defaults', `echo ${'${a:-'.repeat(1000)}$(${PUSH})${'}'.repeat(1000)}`],
  ['wrappers', nested('sudo -u x ')],
  ['eval', nested('eval ')],
])('a command is not hidden by %s', (_, line) => {
  expect(linesOf(line).some((each) => each.replace('?', '') === PUSH)).toBe(true);
});

test('a command is not hidden by nesting in PowerShell', () => {
  expect(linesOf(nested('& { ', ' }'), { shell: 'powershell' })).toContain(`?${PUSH}`);
});

const guarded = (statement = '') => {
  const handler = `import { commands } from 'hookwright/guard';
    export default async (input) => { ${statement} return { deny: 'saw ' + commands(input)[1].program }; };`;
  const hooks = { guard: { event: 'PreToolUse', matcher: 'Bash', handler: 'hooks/guard.ts' } };
  return makeProject(pluginFiles(hooks, { hosts: ['copilot'], files: { 'hooks/guard.ts': handler } })).generate();
};

test('only a plugin that imports it ships the parser, once and with its licence, with no package installed', () => {
  const project = guarded();
  const built = (file) => project.read(`dist/copilot/acme/hookwright/${file}`);
  expect(built('rules.cjs')).toContain('HereDoc');
  expect(built('handlers/PreToolUse.cjs')).not.toContain('HereDoc');
  expect(built('NOTICES.txt')).toContain('unbash');

  const files = { 'plain.ts': `import type { Command } from 'hookwright/guard'; export default () => {};` };
  const hooks = { plain: { event: 'Stop', handler: 'plain.ts' } };
  const plain = makeProject(pluginFiles(hooks, { hosts: ['copilot'], files })).generate();
  expect(plain.has('dist/copilot/acme/hookwright/rules.cjs')).toBe(false);
});

test.each([
  ['through the code cache', ''],
  ["through Node's own loader", "await import('node:os');"],
])('a handler gets the parser %s, and without that file it warns and does not deny', (_, statement) => {
  const plugin = install(guarded(statement), 'copilot');
  expect(plugin.fire('bash', { command: 'sudo ls' }).deny).toContain('saw ls');
  fs.removeSync(path.join(plugin.root, 'hookwright/rules.cjs'));
  expect(plugin.fire('bash', { command: 'sudo ls' })).toEqual({ message: expect.stringContaining('reinstall') });
});
