import path from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { packageRoot } from '../../build/util/package-root.ts';
import { FAULT_NAMES, failuresOf, guardedPlugin, plant, QUIET_ANSWERS, statuses } from '../support/faults.ts';
import { interrupt, SLOW_FILES, SLOW_HOOKS } from '../support/interrupt.ts';
import { buildPlugin, makeProject, scratch } from '../support/project.ts';
import { sampled, slowTest } from '../support/sampling.ts';

const bash = (command, expected?) => ({ tool: 'Bash', input: { command }, expect: expected });
const withCases = (cases) => ({ 'cases.yaml': { cases } });
const statusOf = ({ cases }, name, host = 'claude') =>
  cases.find((each) => each.name === name && each.host === host).status;

describe('a planted fault', () => {
  test('is absent from the control', () => {
    const result = guardedPlugin(HOST_NAMES).run('test');
    expect(failuresOf(result)).toBe('');
    for (const host of HOST_NAMES) expect(statuses(result, host)).toEqual({ rules: 'fired', guard: 'fired' });
    expect(result.status).toBe(0);
  });

  test.each(sampled(Object.keys(QUIET_ANSWERS)))('is caught in the answer of %s, with no case', (id) => {
    const project = buildPlugin({ [id]: QUIET_ANSWERS[id].hook });
    expect(project.run('test').status).toBe(0);
    for (const host of ['claude', 'copilot']) plant(project, host, id);
    expect(project.run('test').hooks.map(({ status }) => status)).toEqual(['failed', 'failed']);
  });

  test.each(sampled(FAULT_NAMES))('is caught on every host, with no case: %s', (fault) => {
    const project = guardedPlugin(HOST_NAMES);
    for (const host of HOST_NAMES) plant(project, host, fault);
    const result = project.run('test');
    expect(HOST_NAMES.map((host) => statuses(result, host).guard)).toEqual(HOST_NAMES.map(() => 'failed'));
    expect(result).toMatchObject({ status: 1, stale: false });
  });

  test('that blocks when Node is missing is caught', () => {
    const project = guardedPlugin(['copilot']);
    const file = 'dist/copilot/acme/hooks/hooks.json';
    const manifest = project.json(file);
    manifest.hooks.preToolUse[0].bash = `node -v >/dev/null || exit 127; ${manifest.hooks.preToolUse[0].bash}`;
    const { cases } = project.write({ [file]: JSON.stringify(manifest) }).run('test');
    expect(cases.filter(({ status }) => status === 'failed').map(({ name }) => name)).toEqual([
      'with no Node and no interpreter',
    ]);
  });
});

test('a case fails if the user is warned that a hook did not run', () => {
  const hooks = { lint: { event: 'Stop', script: 'lint.rb', interpreter: 'no-such-ruby' } };
  const files = { 'lint.rb': '', ...withCases({ stops: { steps: [{ stop: true }] } }) };
  const result = buildPlugin(hooks, { hosts: ['claude'], files }).run('test', 'stops');
  expect(failuresOf(result)).toMatch(/The user was warned: .*acme\/lint did not run/);
});

test('on OpenCode, sample events raise no false alarm after a refused permission or a lone compaction', () => {
  const hooks = {
    tip: { event: 'PreToolUse', code: "() => ({ context: 'A tip.' })" },
    permit: { event: 'PermissionRequest', matcher: 'Bash', code: '() => {}' },
    compact: { event: 'PreCompact', code: '() => {}' },
    stop: { event: 'Stop', code: '() => {}' },
  };
  const result = buildPlugin(hooks, { hosts: ['opencode'] }).run('test');
  expect([failuresOf(result), result.status]).toEqual(['', 0]);
});

test('a hook that had a part in a failure is never said to have fired', () => {
  const hooks = {
    greet: { event: 'SessionStart', context: 'Hello.' },
    guard: { event: 'PreToolUse', matcher: 'Bash', code: '() => {}' },
  };
  const cellsAfter = (failing) => {
    const cases = { fine: { steps: [bash('ls', { denied: false })] }, failing };
    return statuses(buildPlugin(hooks, { files: withCases(cases) }).run('test'), 'claude');
  };
  expect(cellsAfter({ steps: [bash('rm x', { denied: true })] })).toEqual({ greet: 'fired', guard: 'suspect' });
  expect(cellsAfter({ steps: [bash('ls')], after: { made: true } })).toEqual({ greet: 'suspect', guard: 'suspect' });
});

test('a hook that hides a crash behind exit code 0 is suspect, where one that only prints to stderr has fired', () => {
  const lines = {
    missing: 'no-such-program --check; true',
    python: `python3 -c 'import no_such_module' || true`,
    node: `node -e 'require("./gone")' || true`,
    file: 'bash "$CLAUDE_PROJECT_DIR/gone.sh" || true',
    chatty: 'echo "Error: 3 files not found in the cache" >&2; cat gone; true',
  };
  const hooks = Object.fromEntries(Object.entries(lines).map(([id, command]) => [id, { event: 'Stop', command }]));
  const result = buildPlugin(hooks, { hosts: ['claude', 'copilot'] }).run('test');
  expect([failuresOf(result), result.status]).toEqual(['', 0]);
  // Claude starts each command itself, and on Copilot the dispatcher does.
  for (const host of ['claude', 'copilot']) {
    const suspect = { missing: 'suspect', python: 'suspect', node: 'suspect', file: 'suspect' };
    expect(statuses(result, host)).toEqual({ ...suspect, chatty: 'fired' });
  }
  expect(result.hooks.find(({ hook }) => hook === 'python').reason).toContain("No module named 'no_such_module'");
});

test('a hook that is turned off for the sample event of another is not blamed for it', () => {
  const hooks = {
    guard: { event: 'PreToolUse', matcher: 'Bash', code: '() => ({ deny: "No." })' },
    after: { event: 'PostToolUse', matcher: 'Bash', command: 'exit 1' },
  };
  const failures = failuresOf(buildPlugin(hooks, { hosts: ['copilot'] }).run('test'));
  expect(failures).toContain('The hook after failed');
  expect(failures).not.toContain('guard did not fire');
});

test('each kind of expectation can pass, and can fail', () => {
  const code = `({ tool_input: { command } }) => ({
    no: { deny: 'No.' }, ask: { ask: 'Sure?' }, ok: { allow: true }, halt: { halt: 'Enough.' },
    swap: { input: { command: 'ls' } }, tell: { context: 'A fact.', message: 'A word.', terminal: '\\x07' },
  })[command] ?? (command === 'crash' ? command.x.y : undefined)`;
  const held = [
    ['no', { denied: true }],
    ['no', { reason: 'No.' }],
    ['ask', { asked: true }],
    ['ok', { allowed: true }],
    ['halt', { halted: true }],
    ['swap', { input: { command: 'ls' } }],
    ['tell', { context: { equals: 'A fact.' } }],
    ['tell', { message: ['A', 'word'] }],
    ['tell', { terminal: true }],
    ['crash', { error: { matches: 'TypeError' } }],
  ];
  const cases = Object.fromEntries(
    held.flatMap(([command, expected], index) => [
      [`held ${index}`, { steps: [bash(command, expected)] }],
      [`broken ${index}`, { steps: [bash('other', expected)] }],
    ]),
  );
  Object.assign(cases, {
    'broken size': { steps: [bash('tell', { context: { maxLength: 6 } })] },
    'broken lacks': { steps: [bash('tell', { context: { lacks: 'fact' } })] },
    'broken silence': { steps: [bash('other', { silent: 'guard' })] },
    'broken by a crash': { steps: [bash('crash')] },
    'broken by the end of the turn': { steps: [bash('halt'), bash('other', { denied: false })] },
    'broken setup': { setup: 'false', steps: [bash('other')] },
  });
  const project = buildPlugin({ guard: { event: 'PreToolUse', code } }, { hosts: ['claude'], files: withCases(cases) });
  const result = project.run('test');
  for (const name of Object.keys(cases))
    expect([name, statusOf(result, name)]).toEqual([name, name.startsWith('held') ? 'passed' : 'failed']);
});

test('a case has its own project, HOME, variables, config and programs, and its shell commands are not run', () => {
  const outside = path.join(scratch(), 'marker');
  const code = `async (_, { config }) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    require('node:child_process').execSync('note ' + config.word);
  }`;
  const slow = {
    files: { 'a.txt': 'in {{project}}' },
    env: { WHO: 'me' },
    config: { word: 'mine' },
    programs: { note: 'echo "$1 $WHO $GIT_CONFIG_GLOBAL." > ~/noted' },
    steps: [bash(`touch '${outside}' made`)],
    after: { '~/not*': { equals: 'mine me .\n' }, made: false, 'a.txt': 'in {{project}}' },
  };
  const files = withCases({ slow, wrong: { ...slow, after: { '~/noted': false } } });
  const project = buildPlugin({ late: { event: 'SessionEnd', background: true, code } }, { hosts: HOST_NAMES, files });
  const before = project.snapshot();
  const result = project.run('test');
  for (const host of HOST_NAMES)
    expect([statusOf(result, 'slow', host), statusOf(result, 'wrong', host)]).toEqual(['passed', 'failed']);
  expect(fs.existsSync(outside)).toBe(false);
  // The project is also the HOME that the command was given.
  expect(project.snapshot()).toEqual(before);
});

test('what a host lacks is a skip, and a run of nothing but skips fails', () => {
  const hooks = {
    reads: { event: 'PreToolUse', matcher: 'Read', skip: { copilot: 'Not there.' }, code: '() => ({ deny: "No." })' },
  };
  const steps = [{ tool: 'Read', input: { file_path: 'a' }, expect: { denied: true } }];
  const project = buildPlugin(hooks, { hosts: ['claude', 'copilot', 'codex'], files: withCases({ reads: { steps } }) });
  const result = project.run('test', 'reads');
  expect(result.cases.map(({ status }) => status)).toEqual(['passed', 'skipped', 'skipped']);
  expect(result.status).toBe(0);
  const { status, stdout } = project.cli('test', '--host', 'copilot', 'reads');
  expect([status, stdout]).toEqual([1, expect.stringMatching(/skipped acme: reads.*Not there.*Nothing was judged/s)]);
});

test("a script's answer that Claude would ignore is a fault", () => {
  const hooks = {
    noisy: { event: 'PreToolUse', command: `echo checking; echo '{"decision":"block","reason":"No."}'` },
  };
  expect(failuresOf(buildPlugin(hooks, { hosts: ['claude'] }).run('test'))).toMatch(/noisy had no effect: it refused/);
});

test('stale output is run all the same, and fails', () => {
  const project = guardedPlugin(['claude'], withCases({ no: { steps: [bash('danger', { reason: 'Too risky' })] } }));
  const result = project.write({ 'src-hooks/hooks/guard.ts': 'export default () => {};' }).run('test', '--update');
  expect(result).toMatchObject({ status: 1, stale: true, codes: ['stale-output'], updated: [] });
  expect(statusOf(result, 'no')).toBe('passed');
});

test('golden results show that a port from a script to a handler changes nothing', () => {
  const files = {
    'log.sh': '#!/bin/sh\necho "$PWD" > seen.txt; rm old.txt; echo Logged.\n',
    ...withCases({ logs: { files: { 'old.txt': '' }, steps: [{ prompt: 'hi' }] } }),
  };
  const project = buildPlugin({ log: { event: 'UserPromptSubmit', script: 'log.sh' } }, { hosts: HOST_NAMES, files });
  expect(project.run('test', '--update').updated).toEqual(['src-hooks/cases.golden.json']);
  for (const host of HOST_NAMES) {
    expect(project.json('src-hooks/cases.golden.json').logs[host]).toEqual({
      steps: [{ step: 'step 1 (prompt)', context: 'Logged.' }],
      files: { 'old.txt': null, 'seen.txt': '{{project}}\n' },
    });
  }
  const port = (ending) =>
    project
      .write({
        'src-hooks/registry.yaml': project.read('src-hooks/registry.yaml').replace('script: log.sh', 'handler: log.ts'),
        'src-hooks/log.ts': `import fs from 'node:fs';
          export default ({ cwd }) => { fs.writeFileSync('seen.txt', cwd + ${ending}); fs.rmSync('old.txt'); return { context: 'Logged.' }; };`,
      })
      .generate()
      .run('test', 'logs');
  expect(port('"\\n"').status).toBe(0);
  expect(failuresOf(port('""'))).toMatch(/differs from its golden result.*\+ +"seen.txt": "\{\{project\}\}"/s);
});

test('every error of a case file is reported, with its place', () => {
  const yaml = `cases:
  bad:
    files: { ../out: x }
    steps:
      - promt: hi
      - { prompt: hi, stop: true }
      - tool: bash
      - tool: Bash
        expect: { denyed: true, fired: gaurd, context: { matches: "(" } }
`;
  const { status, diagnostics } = guardedPlugin(['claude'], { 'cases.yaml': yaml }).run('test');
  expect(status).toBe(2);
  expect(diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual([
    '3 bad-value',
    '5 unknown-key',
    '6 bad-combination',
    '7 bad-value',
    '8 missing-key',
    '9 unknown-key',
    '9 bad-value',
    '9 bad-value',
  ]);
});

slowTest("this repository's own plugins pass their cases on every host", { timeout: 240_000 }, () => {
  const project = makeProject();
  fs.copySync(path.join(packageRoot, 'src-hooks'), project.path('src-hooks'));
  for (const shared of ['node_modules', 'build']) fs.symlinkSync(path.join(packageRoot, shared), project.path(shared));
  const result = project.generate().run('test');
  expect(failuresOf(result)).toBe('');
  expect(result.cases.filter(({ name }) => name.startsWith('sample'))).toEqual([]);
  expect(result.status).toBe(0);
});

test('a mistyped tool is an error, and a misnamed case file does not go unnoticed', () => {
  const cases = { typo: { steps: [{ tool: 'Bsh', input: { command: 'danger' }, expect: { denied: false } }] } };
  expect(guardedPlugin(['claude'], withCases(cases)).run('test').diagnostics).toMatchObject([
    { fix: 'Did you mean Bash?' },
  ]);
  expect(guardedPlugin(['claude'], { 'case.yaml': { cases } }).cli('test').stdout).toContain('No cases were found');
});

test("a script's rewrite may leave out keys that the call had", () => {
  const answer = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'pnpm i' } } };
  const hooks = { pnpm: { event: 'PreToolUse', matcher: 'Bash', command: `echo '${JSON.stringify(answer)}'` } };
  const call = bash('npm i', { input: { command: 'pnpm i' } });
  const steps = [call, { ...call, input: { command: 'npm i', description: 'Install' } }];
  const result = buildPlugin(hooks, { hosts: HOST_NAMES, files: withCases({ rewrites: { steps } }) }).run('test');
  expect([failuresOf(result), result.status]).toEqual(['', 0]);
});

test.runIf(process.platform === 'linux').each([
  ['test', 'SIGINT'],
  ['run slow --host copilot', 'SIGTERM'],
  ['run detached', 'SIGHUP'],
])('%s leaves no folder and no process behind on %s', async (command, signal) => {
  const project = buildPlugin(SLOW_HOOKS, { files: SLOW_FILES });
  expect(await interrupt(project, command.split(' '), signal)).toEqual({ signal, files: [], processes: [] });
});
