import fc from 'fast-check';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { matchesAnyRule } from '../../build/guard/rules/index.ts';
import { parseRule } from '../../build/source/rules/parse.ts';
import { SHELL_HOSTS } from '../support/host-lists.ts';
import { install, installOnPi, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { runs, sampled, slowTest } from '../support/sampling.ts';
import { pwsh, SHELLS } from '../support/shells.ts';

const RULES = [
  ['Bash(git *push*)', 'git push'],
  ['Bash(rm *)', 'rm x'],
  ['Bash(terraform apply *)', 'terraform apply'],
];
const EVERYDAY = [
  'git status',
  'git commit -m "fix"',
  `git commit -m "Don't skip the cleanup, or the setup"`,
  "grep -r 'x' .",
  'npm test && npm run build',
  'ls -la src/*.ts',
  "sed -n '1,20p' README.md | head",
  'cd .. && cat "my notes.txt"',
  'mkdir -p src/{a,b}\npython3 -c "print(1)"',
  'git push origin main',
];

const hex = (text) => [...Buffer.from(text)].map((byte) => `\\x${byte.toString(16)}`).join('');
const PLAIN = [(text) => text, (text) => `'${text}'`, (text) => `"${text}"`];
/** Ways to write a piece of a word. */
const PIECES = {
  posix: [
    ...PLAIN,
    ...PLAIN,
    (text) => `''""${text}`,
    (text) => `\\${text}`,
    (text) => `\\\n${text}`,
    (text) => `{${text},}`,
    (text) => `{${text[0]}..${text[0]}}${text.slice(1)}`,
    (text) => `$'${hex(text)}'`,
  ],
  powershell: [
    ...PLAIN,
    (text) => text.toUpperCase(),
    (text) => `\`${text}`,
    (text) => `‘${text}’`,
    (text) => `“${text}”`,
  ],
};
/** Ways to run a line. Those that take it apart are given the plain one. */
const CARRIERS = {
  posix: [
    ...Array(4).fill((line) => line),
    (line) => `ls && env A=1 ${line}`,
    (line) => `sh -c '${line.replaceAll("'", `'\\''`)}'`,
    (line) => `${line}\necho "`,
    (_, plain) => `a='${plain.slice(0, -3)}'; b='${plain.slice(-3)}'; $a$b`,
    (_, plain) => `printf '${hex(plain)}' | sh`,
    (_, plain) => `printf '${plain.replace(/[pm]/, '%s')}' ${/[pm]/.exec(plain)} | sh`,
    (_, plain) => `echo ${/[pm]/.exec(plain)} | x'a'rgs -I@ sh -c '${plain.replace(/[pm]/, '@')}'`,
    (_, plain) => `p"w"sh -enc ${Buffer.from(plain, 'utf16le').toString('base64')}`,
  ],
  powershell: [(line) => line, (line) => `& ${line}`, (line) => `Get-Date; ${line}`],
};

/** Spellings of one command, and of harmless ones. */
function linesFor(command, shell) {
  const choices = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), fc.constantFrom(...PIECES[shell])), {
    minLength: 20,
    maxLength: 20,
  });
  const plain = fc.constantFrom(command, command, 'ls src', 'git log');
  return fc.tuple(plain, choices, fc.constantFrom(...CARRIERS[shell])).map(([text, all, carry]) => {
    const left = [...all];
    const spell = (word) => {
      if (!word) return '';
      const [length, write] = left.pop();
      return write(word.slice(0, length)) + spell(word.slice(length));
    };
    return carry(text.split(' ').map(spell).join(' '), text);
  });
}

/** Checks one launcher against the evaluator. `open` gives the test of whether it starts Node on a line. */
async function expectNoMiss(host, shell, numRuns, open) {
  const seen = { matched: 0, skipped: 0 };
  for (const [seed, [rule, command]] of RULES.entries()) {
    const startsNode = await open(pluginWith(rule, host));
    const context = { projectDir: '/project', launchDir: '/project', hasCode: true };
    const property = fc.asyncProperty(linesFor(command, shell), fc.nat(), async (line, choice) => {
      const input = { cwd: '/project', tool_name: 'Bash', tool_input: { command: line }, shell };
      const [matched, started] = [matchesAnyRule([parseRule(rule)], input, context), await startsNode(line, choice)];
      if (matched) expect(started, line).toBe(true);
      seen.matched += Number(matched);
      seen.skipped += Number(!started);
    });
    await fc.assert(property, { seed, numRuns });
  }
  expect(seen.matched).toBeGreaterThan(numRuns / 2);
  expect(seen.skipped).toBeGreaterThan(numRuns / 10);
}

const pluginWith = (rule, host) =>
  buildPlugin({ hook: { event: 'PreToolUse', if: rule, deny: 'No.' } }, { hosts: [host] });

async function openOnPi(project) {
  const plugin = await installOnPi(project);
  // With no dispatcher, each try to start it is a warning.
  fs.removeSync(`${plugin.root}/hookwright/start.cjs`);
  return async (command) => Boolean((await plugin.call('bash', { command })).message);
}

/** With no Node, each try to start it is a warning. */
function openOn(host, project, optionsFor) {
  // Some installs start pwsh from a script that needs dirname.
  const [plugin, PATH] = [install(project, host), pathWith({ dirname: 'echo "${1%/*}"' })];
  return (command, choice = 0) => {
    const { env, ...options } = optionsFor(choice);
    const { runs } = plugin.fire('bash', { command }, { ...options, env: { PATH, ...env } });
    return runs.some(({ stdout, stderr }) => (stdout + stderr).includes('Node.js was not found'));
  };
}
const inAnyShell = (choice) => ({
  shell: SHELLS[choice % SHELLS.length],
  env: { LC_ALL: choice % 7 < 4 ? 'C' : 'C.UTF-8' },
});

test.each(['posix', 'powershell'])('pi skips Node only where the rule cannot match a %s line', (shell) =>
  expectNoMiss('pi', shell, runs(5000), openOnPi),
);

describe.each(sampled(SHELL_HOSTS))('%s', (host) => {
  test.each(['posix', 'powershell'])('run.sh skips Node only where the rule cannot match a %s line', (shell) =>
    // The patterns differ between hosts only in the names of keys, so the first host gets the most tries.
    expectNoMiss(host, shell, runs(host === SHELL_HOSTS[0] ? 250 : 50), (project) => openOn(host, project, inAnyShell)),
  );

  test('of ten everyday commands, only the push starts Node', () => {
    const startsNode = openOn(host, pluginWith('Bash(git *push*)', host), inAnyShell);
    for (const choice of sampled([...SHELLS.keys()], 2))
      expect(EVERYDAY.filter((line) => startsNode(line, choice))).toEqual(['git push origin main']);
  });
});

slowTest('run.ps1 skips Node only where the rule cannot match', { timeout: 300_000 }, async () => {
  const open = (project) => openOn('copilot', project, () => ({ pwsh }));
  await expectNoMiss('copilot', 'powershell', 12, open);
  const startsNode = open(pluginWith('Bash(git *push*)', 'copilot'));
  expect(EVERYDAY.filter((line) => startsNode(line))).toEqual(['git push origin main']);
});

test('a rule on a path in a command is not skipped when `~` stands for it, nor when the line is long', () => {
  const plugin = install(pluginWith('Bash(ls /dev/null/*)', 'claude'), 'claude');
  for (const command of ['ls ~', `echo ${'word '.repeat(20_000)}; ls ~`])
    expect(plugin.fire('bash', { command }, { env: { HOME: '/dev/null/me' } }).deny).toBe('No.');
});

test('no text rules out a path, as a link of any name can lead to it', () => {
  const plugin = install(pluginWith(['Bash(git *push*)', 'Read(.env)'], 'claude'), 'claude');
  fs.outputFileSync(`${plugin.cwd}/.env`, '');
  fs.ensureSymlinkSync(`${plugin.cwd}/.env`, `${plugin.cwd}/notes`);
  const denials = ['cat notes', 'cat .e*', 'cat other'].map((command) => plugin.fire('bash', { command }).deny);
  expect(denials).toEqual(['No.', 'No.', undefined]);
});
