// Windows PowerShell 5.1 runs only on Windows, so PowerShell 7's parser is asked what our text uses.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { examplesIn } from '../docs/support.ts';
import { buildPlugin, makeProject } from '../support/project.ts';
import { slowTest } from '../support/sampling.ts';
import { pwsh } from '../support/shells.ts';

const HOOKS = {
  rules: { event: 'SessionStart', context: 'Règles' },
  greet: { event: 'SessionStart', code: `() => ({ context: 'hi' })` },
  guard: { event: 'PreToolUse', if: 'Bash(git push *)', required: true, scope: 'both', deny: 'No' },
  other: { event: 'PreToolUse', matcher: 'Write', code: '() => {}' },
};
/** The operators that PowerShell 7 added, by the names of their tokens. */
const NEWER_TOKENS = /^(AndAnd|OrOr|Question\w*)$/;
/** Each is in 5.1. Look a name up in its reference before you add it. */
const KNOWN = `Get-ChildItem Get-Command Get-Content Get-Date Get-Item Join-Path Rename-Item Select-String Test-Path
  -CommandType -ErrorAction -Force -Format -LiteralPath -CaseSensitive`.split(/\s+/);
const OURS = ['node', 'Start-Dispatcher', 'Write-HookWarning', 'Write-Notice', 'Write-Reply'];
const LIST_TOKENS = `foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
  $tokens = $errors = $null
  $null = [Management.Automation.Language.Parser]::ParseInput($text, [ref] $tokens, [ref] $errors)
  $errors | % { "error $_" }
  $tokens | % { "kind $($_.Kind)"; if ($_.Kind -eq 'Parameter' -or $_.TokenFlags -match 'CommandName') { "name $($_.Text)" } }
}`;

test('a launcher that is not ASCII starts with the mark by which 5.1 knows UTF-8', () => {
  const project = buildPlugin(HOOKS, { hosts: ['claude'], out: 'généré' });
  expect(project.read('généré/project/claude/acme/hookwright/run.ps1')).toMatch(/^\uFEFF.*généré/s);
  expect(project.read('généré/claude/acme/hookwright/run.ps1')).toMatch(/^\p{ASCII}+$/u);
});

test('the example in docs/windows.md builds with no warning', () => {
  const project = makeProject({ 'src-hooks/registry.yaml': examplesIn('docs/windows.md')['registry.yaml'] });
  expect(project.run('generate')).toMatchObject({ status: 0, codes: [] });
});

describe.runIf(pwsh)('by the parser of PowerShell 7', () => {
  slowTest('the launchers use no operator, command or parameter that 5.1 lacks', () => {
    const project = buildPlugin(HOOKS, { hosts: HOST_NAMES });
    const launchers = project.list().filter((file) => file.endsWith('run.ps1'));
    const input = JSON.stringify(launchers.map(project.read));
    const { stdout } = spawnSync(pwsh, ['-NoProfile', '-Command', LIST_TOKENS], { input, encoding: 'utf8' });
    const listed = (what) => [...new Set(stdout.match(new RegExp(`(?<=^${what} ).*`, 'gm')))];
    expect(listed('error')).toEqual([]);
    expect(listed('kind').filter((kind) => NEWER_TOKENS.test(kind))).toEqual([]);
    expect(
      listed('name')
        .filter((name) => !KNOWN.includes(name))
        .sort(),
    ).toEqual(OURS.toSorted());
  });
});
