import path from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { failuresOf, statuses } from '../support/faults.ts';
import { SHELL_HOSTS, shownBeforeTool } from '../support/host-lists.ts';
import { install } from '../support/installed.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';
import { SAMPLED_RULES } from '../support/rules.ts';
import { sampled } from '../support/sampling.ts';

const pre = (hook) => ({ event: 'PreToolUse', ...hook });
const noPublish = pre({ if: 'Bash(npm publish *)', deny: 'CI does that.' });

describe.each(sampled(SHELL_HOSTS, 3))('%s', (host) => {
  const installed = (hooks) => install(buildPlugin(hooks, { hosts: [host] }), host);

  test('`if` decides for a fixed answer, a handler, a command and fixed context', () => {
    const plugin = installed({
      noPublish,
      handler: pre({ if: ['Bash(make *)', 'Read(./.env)'], code: '() => ({ deny: "Handler." })' }),
      command: pre({ if: 'Bash(rm *)', command: 'echo Command. >&2; exit 2' }),
      context: { event: 'PostToolUse', if: 'Bash(git *)', context: 'Context.' },
    });
    const denial = (command) => plugin.fire('bash', { command }).deny;
    expect(['ls; npm publish', 'make', 'rm x', 'echo npm publish, make, rm'].map(denial)).toEqual([
      'CI does that.',
      'Handler.',
      'Command.',
      undefined,
    ]);
    expect(['git log', 'echo git'].map((command) => plugin.fire('ran', { command }).context)).toEqual([
      expect.stringContaining('Context.'),
      undefined,
    ]);
  });

  test('a rewrite is judged again, by the rules before it and after it', () => {
    const rewrite = pre({ if: 'Bash(ship)', code: '() => ({ input: { command: "npm publish" } })' });
    for (const hooks of [
      { noPublish, rewrite },
      { rewrite, noPublish },
    ])
      expect(installed(hooks).fire('bash', { command: 'ship' }).deny).toContain('CI does that.');
  });

  test('an evaluator that throws follows onError, and a missing one only warns', () => {
    const [strict, lenient] = [noPublish, { ...noPublish, onError: 'continue' }].map((hook) => installed({ hook }));
    const evaluatorOf = ({ root }) => path.join(root, 'hookwright/rules.cjs');
    for (const plugin of [strict, lenient])
      fs.writeFileSync(evaluatorOf(plugin), 'exports.matchesAnyRule = () => { throw new Error("BOOM"); };');
    const call = (plugin) => plugin.fire('bash', { command: 'npm publish' });
    expect(call(strict)).toEqual({ deny: expect.stringContaining('BOOM') });
    expect(call(lenient)).toEqual(shownBeforeTool(host, expect.stringContaining('BOOM')));
    fs.removeSync(evaluatorOf(strict));
    expect(call(strict)).toEqual(shownBeforeTool(host, expect.stringContaining('reinstall')));
  });
});

const entriesOf = (hooks) => {
  const project = buildPlugin(hooks, { hosts: ['claude'] });
  const groups = project.json('dist/claude/acme/hooks/hooks.json').hooks.PreToolUse;
  const ships = project.has('dist/claude/acme/hookwright/rules.cjs');
  return { ships, entries: groups.map(({ matcher, hooks: [entry] }) => [matcher, entry.if]), project };
};

test.each([
  [{ if: 'Bash(git push:*)' }, 'Bash', 'Bash(git push:*)'],
  [{ if: 'Edit(*.ts)', matcher: 'Edit' }, 'Edit', 'Edit(*.ts)'],
  [{ if: 'Edit(*.ts)' }, 'Write|Edit|Bash|PowerShell|Monitor|NotebookEdit', undefined],
  [{ if: ['Bash(a)', 'Bash(b)'] }, 'Bash|PowerShell|Monitor', undefined],
  [{ if: 'Agent(Explore)' }, 'Agent', undefined],
  [{ if: 'Bash(./deploy.sh *)' }, 'Bash|PowerShell|Monitor', undefined],
  [{ if: 'Bash(git *)', onError: 'deny' }, 'Bash|PowerShell|Monitor', undefined],
])('Claude evaluates the rule of a script only where it is for the same calls: %j', (keys, matcher, own) => {
  expect(entriesOf({ hook: pre({ command: 'true', ...keys }) }).entries).toEqual([[matcher, own]]);
});

test('only a plugin with a rule to evaluate ships the evaluator, and its licence', () => {
  const plain = entriesOf({ hook: pre({ if: ['WebFetch', 'mcp__db'], ask: 'Sure?' }) });
  expect([plain.ships, plain.entries]).toEqual([false, [['^(?:WebFetch)$|(?:^mcp__db__.*$)', undefined]]]);
  const { ships, project } = entriesOf({ noPublish });
  expect(ships).toBe(true);
  expect(project.read('dist/claude/acme/hookwright/NOTICES.txt')).toContain('unbash');
  expect(project.json('dist/claude/acme/hookwright/index.json').hooks).toMatchObject([
    { kind: 'deny', if: ['Bash(npm publish *)'] },
  ]);
});

test('a rule that can never match is an error that says how to write it', () => {
  const dead = [
    [{ if: 'Bash(git status*)|Bash(git log*)' }, '["Bash(git status*)", "Bash(git log*)"]'],
    [{ if: 'Write|Edit' }, '["Write", "Edit"]'],
    [{ if: 'bash(ls)' }, 'Write Bash.'],
    [{ if: 'Wirte(x)' }, 'Write'],
    [{ if: 'git push' }, 'Tool(pattern)'],
    [{ if: ['Read', 'Bash(cd x && make)'] }, 'for each command'],
    [{ if: 'Bash(echo * > x)' }, 'Write(…)'],
    [{ if: 'Bash(git {push,pull} *)' }, 'each choice'],
    [{ if: 'Bash(CI=1 make)' }, 'Leave out "CI=1"'],
    [{ if: 'Edit(*.{ts,js})' }, 'one rule for each pattern'],
    [{ if: 'Read($HOME/.ssh)' }, '~/'],
    [{ if: 'WebFetch(https://example.com/*)' }, 'WebFetch(domain:example.com)'],
    [{ if: 'WebSearch(cats)' }, 'contains'],
    [{ if: 'Bash(ls)', matcher: 'Write' }, 'Remove the matcher'],
    [{ if: 'Bash(ls)', event: 'Stop' }, 'tool event'],
    [{ native: { claude: { if: 'Bash(a)|Bash(b)' } } }, "the hook's own `if`"],
    [{ native: { claude: { if: 'Edit(*.ts)' } }, matcher: 'Bash' }, 'Remove the matcher'],
  ];
  const hooks = Object.fromEntries(dead.map(([keys], index) => [`h${index}`, pre({ command: 'true', ...keys })]));
  const { diagnostics } = makeProject(pluginFiles(hooks, { hosts: ['claude'] })).run('generate');
  expect(diagnostics).toMatchObject(dead.map(([, fix]) => ({ code: 'dead-rule', fix: expect.stringContaining(fix) })));
});

test('a fixed answer is refused where it could not work', () => {
  const hooks = {
    stop: { event: 'Stop', deny: 'No.' },
    start: { event: 'SessionStart', deny: 'No.' },
    after: { event: 'PostToolUse', ask: 'Sure?' },
    detached: pre({ deny: 'No.', background: true }),
    both: pre({ deny: 'No.', ask: 'Sure?' }),
    empty: pre({ deny: 'No.', if: null }),
  };
  const { codes } = makeProject(pluginFiles(hooks, { hosts: ['claude'] })).run('generate');
  expect(codes).toEqual([...Array(4).fill('bad-combination'), 'hook-kind', 'bad-value']);
});

test('`test` and `run` find a call for each rule, or ask for a case, and `audit` shows the rules', () => {
  const hosts = sampled(HOST_NAMES, 4);
  const project = buildPlugin(SAMPLED_RULES.hooks, { hosts });
  const result = project.run('test');
  expect(failuresOf(result)).toBe('');
  for (const host of hosts) expect(statuses(result, host)).toEqual(SAMPLED_RULES.statuses);
  expect(result.hooks.find(({ hook }) => hook === 'outside').reason).toContain('needs a case');
  expect(project.cli('run', 'publish').stdout).toContain('CI does that.');
  const audited = project.run('audit').plugins[0].hooks;
  expect(audited[0]).toMatchObject({ kind: 'deny', if: ['Bash(npm publish *)'] });
  expect(audited.find(({ id }) => id === 'script').hosts.claude.reasons.join()).toContain('sh -c');
});
