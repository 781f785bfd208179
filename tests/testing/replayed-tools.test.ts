import path from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { failuresOf } from '../support/faults.ts';
import { MCP_SERVER } from '../support/native-plugin.ts';
import { buildPlugin, scratch } from '../support/project.ts';

const withCases = (cases) => ({ 'cases.yaml': { cases } });
const statusesOf = ({ cases }) => Object.fromEntries(cases.map(({ name, status }) => [name, status]));
const write = (file_path, content = 'new\n') => ({ tool: 'Write', input: { file_path, content } });
const edit = (input) => ({ tool: 'Edit', input: { file_path: 'a.txt', old_string: 'a', new_string: '$&', ...input } });

function spoil(project, file, from, to) {
  expect(project.read(file)).toMatch(from);
  project.write({ [file]: project.read(file).replace(from, to) });
}

describe('file tools', () => {
  test('change the scratch project as the hooks let them, and nothing outside it', () => {
    const outside = scratch();
    const code = `({ tool_input: { content } }) =>
      content === 'no' ? { deny: 'No.' } : content === 'swap' ? { input: { content: 'swapped' } } : undefined`;
    const files = { 'a.txt': 'a a' };
    const cases = {
      'file: refused': { steps: [write('b.txt', 'no')], after: { 'b.txt': false } },
      'file: rewritten': { steps: [write('sub/b.txt', 'swap')], after: { 'sub/b.txt': { equals: 'swapped' } } },
      'file: failed': { steps: [{ ...write('b.txt'), fails: true }], after: { 'b.txt': false } },
      'file: edited': { files, steps: [edit({ replace_all: true })], after: { 'a.txt': { equals: '$& $&' } } },
      'file: no match': { files, steps: [edit({ old_string: 'z' })], after: { 'a.txt': { equals: 'a a' } } },
      'file: read': { files, steps: [{ tool: 'Read', input: { file_path: 'a.txt' }, expect: { output: 'a a' } }] },
      'file: outside': {
        setup: `ln -s '${outside}' folder; ln -s '${outside}/target' dangling`,
        steps: [write(path.join(outside, 'direct')), write('folder/linked'), write('dangling')],
      },
    };
    const project = buildPlugin(
      { guard: { event: 'PreToolUse', code } },
      { hosts: ['claude'], files: withCases(cases) },
    );
    const result = project.run('test', 'file:');
    expect([failuresOf(result), result.status]).toEqual(['', 0]);
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test('leave in golden results only what a hook changed', () => {
    const hooks = { format: { event: 'PostToolUse', matcher: 'Write', command: 'echo formatted > b.txt' } };
    const files = withCases({ writes: { steps: [write('a.txt'), write('b.txt')] } });
    const project = buildPlugin(hooks, { hosts: ['claude'], files });
    project.run('test', 'writes', '--update');
    expect(project.json('src-hooks/cases.golden.json').writes.claude.files).toEqual({ 'b.txt': 'formatted\n' });
  });
});

describe('an answer that the host drops fails, with no case', () => {
  test('output, even one that only leaves text out', () => {
    const hooks = { cut: { event: 'PostToolUse', code: '({ output }) => ({ output: output.slice(0, 4) })' } };
    const steps = [{ tool: 'Bash', input: { command: 'cat token' }, output: 'kept MADEUP_123' }];
    const project = buildPlugin(hooks, { hosts: ['claude', 'copilot'], files: withCases({ cuts: { steps } }) });
    expect(project.run('test', 'cuts').status).toBe(0);
    spoil(project, 'dist/claude/acme/hookwright/dispatch.cjs', /updatedToolOutput/g, 'changedOutput');
    spoil(project, 'dist/copilot/acme/hookwright/dispatch.cjs', /modifiedResult/g, 'changedResult');
    for (const each of project.run('test', 'cuts').cases)
      expect(failuresOf({ cases: [each] })).toMatch(/cut had no effect.*the model got "kept MADEUP_123/);
  });

  test('env', () => {
    const hooks = { vars: { event: 'SessionStart', code: '() => ({ env: { TEAM: "blue" } })' } };
    const project = buildPlugin(hooks, { hosts: ['claude'] });
    expect(project.run('test').status).toBe(0);
    spoil(project, 'dist/claude/acme/hookwright/dispatch.cjs', /CLAUDE_ENV_FILE/g, 'OTHER_FILE');
    expect(failuresOf(project.run('test'))).toContain('a shell command did not get its TEAM');
  });
});

test('expectations of output and env can fail', () => {
  const cases = {
    'wrong output': {
      steps: [{ tool: 'Bash', input: { command: 'cat' }, output: 'MADEUP_1', expect: { output: { lacks: 'MADEUP' } } }],
    },
    'wrong env': { steps: [{ start: 'startup', expect: { env: { TEAM: 'blue' } } }] },
  };
  const hooks = { quiet: { event: 'PostToolUse', code: '() => {}' } };
  const result = buildPlugin(hooks, { hosts: HOST_NAMES, files: withCases(cases) }).run('test', 'wrong');
  expect(result.cases.map((each) => failuresOf({ cases: [each] }))).toEqual(
    HOST_NAMES.flatMap(() => [
      expect.stringContaining('The output should lack "MADEUP"'),
      expect.stringContaining('$TEAM should be "blue", but was not set'),
    ]),
  );
});

describe('MCP servers', () => {
  const shipped = (file, more = {}) => ({ command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/${file}`], ...more });
  const withServers = (mcpServers, files = {}) =>
    buildPlugin(
      {},
      {
        hosts: ['claude'],
        files: {
          'good.cjs': MCP_SERVER,
          'bad.cjs': 'throw new Error("BROKEN")',
          '.mcp.json': JSON.stringify({ mcpServers }),
          ...files,
        },
      },
    );

  test('each that ships must shake hands, and the others are named', () => {
    const result = withServers({
      good: shipped('good.cjs'),
      bad: shipped('bad.cjs'),
      keyed: shipped('bad.cjs', { env: { KEY: '${ACME_KEY}' } }),
      exotic: shipped('good.cjs', { command: 'no-such-runtime' }),
      foreign: { command: 'sleep', args: ['600'] },
    }).run('test');
    const verdicts = result.cases.map(({ status, failures, skips }) => `${status} ${failures[0]?.text ?? skips}`);
    expect(verdicts).toEqual([
      'passed ',
      expect.stringMatching(/^failed .*did not answer initialize.*BROKEN/s),
      expect.stringMatching(/^skipped .*ACME_KEY/),
      expect.stringMatching(/^skipped `no-such-runtime` is not on PATH/),
      expect.stringMatching(/^skipped sleep is not part of the plugin/),
    ]);
  });

  test("a sample for a guard of the plugin's server calls no real tool", () => {
    const hooks = { guard: { event: 'PreToolUse', matcher: 'mcp__plugin_acme_my-notes__.*', code: '() => {}' } };
    const registry = {
      hosts: ['codex'],
      mcp: { 'my-notes': { entry: 'notes.cjs' } },
      files: { 'notes.cjs': MCP_SERVER },
    };
    const result = buildPlugin(hooks, registry).run('test');
    expect([failuresOf(result), result.hooks[0].status]).toEqual(['', 'fired']);
    expect(statusesOf(result)['the MCP server my-notes answers']).toBe('passed');
  });

  test('one of .mcp.json is called only for its output', () => {
    const call = (tool, expected?) => ({
      steps: [{ tool: `mcp__plugin_acme_${tool}`, input: { text: 'hi' }, expect: expected }],
    });
    const cases = {
      'calls it': call('good__echo', { output: { equals: 'echoed hi' } }),
      'calls a tool that it lacks': call('good__ecco', { output: true }),
      'calls no real one': call('bad__drop'),
    };
    const result = withServers({ good: shipped('good.cjs'), bad: shipped('bad.cjs') }, withCases(cases)).run(
      'test',
      'calls',
    );
    expect(Object.values(statusesOf(result))).toEqual(['passed', 'failed', 'passed']);
    expect(failuresOf(result)).toContain('has no tool ecco. It has: echo');
  });
});

test('a write under the root fails only where it voids the approval', () => {
  const hooks = { deps: { event: 'SessionStart', command: 'echo x > "$CLAUDE_PLUGIN_ROOT/dep.js"' } };
  const { cases } = buildPlugin(hooks, { hosts: ['claude', 'codex'] }).run('test');
  const failed = cases.filter(({ status }) => status === 'failed');
  expect(new Set(failed.map(({ host }) => host))).toEqual(new Set(['codex']));
  expect(failuresOf({ cases: failed })).toContain('changed dep.js in its own folder');
});

test('a hook on several events is tried and listed on each', () => {
  const code = `({ hook_event_name }) => { if (hook_event_name === 'SessionEnd') throw new Error('At the end.'); }`;
  const hooks = { log: { event: ['UserPromptSubmit', 'PreToolUse', 'SessionEnd'], code } };
  const files = withCases({ prompts: { steps: [{ prompt: 'hi', expect: { fired: 'log' } }] } });
  const project = buildPlugin(hooks, { hosts: ['claude'], files });
  expect(project.run('test').hooks.map(({ event, status }) => `${event} ${status}`)).toEqual([
    'UserPromptSubmit fired',
    'PreToolUse fired',
    'SessionEnd failed',
  ]);
});

test('a hook on both events after a tool is judged on a failed command, where a host has only one', () => {
  const hooks = { hide: { event: ['PostToolUse', 'PostToolUseFailure'], code: '() => ({ output: "[hidden]" })' } };
  const steps = [{ tool: 'Bash', input: { command: 'false' }, fails: true, expect: { output: '[hidden]' } }];
  const project = buildPlugin(hooks, { hosts: ['codex'], files: withCases({ hides: { steps } }) });
  expect(statusesOf(project.run('test', 'hides'))).toEqual({ hides: 'passed' });
});

test('on a host without the stop gate, the rest of its turn is skipped, and later turns are judged', () => {
  const hooks = { gate: { event: 'Stop', skip: { copilot: 'Not there.' }, code: '() => ({ deny: "More." })' } };
  const ls = (denied) => ({ tool: 'Bash', input: { command: 'ls' }, expect: { denied } });
  const steps = [{ stop: true, expect: { denied: true } }, ls(false), { prompt: 'Next' }, ls(true)];
  const [result] = buildPlugin(hooks, { files: withCases({ gated: { steps } }) }).run(
    'test',
    'gated',
    '--host',
    'copilot',
  ).cases;
  expect(result.skips).toEqual([expect.stringMatching(/^step 1/), expect.stringMatching(/^step 2/)]);
  expect(result.failures).toMatchObject([{ text: 'step 4 (Bash): It should have been denied.' }]);
});

describe('case keys', () => {
  const hooks = {
    say: { event: 'UserPromptSubmit', code: '(_, { config }) => ({ context: JSON.stringify(config) })' },
  };
  const options = {
    size: { type: 'number', default: 1, description: 'A size.' },
    team: { type: 'string', default: '', project: true, locked: true, description: 'A team.' },
  };
  const run = (cases) => buildPlugin(hooks, { hosts: ['claude'], options, files: withCases(cases) }).run('test');

  test('`options` reach the hook, and `only` picks the command', () => {
    const steps = [{ prompt: 'hi', expect: { context: '{"size":2,"team":"blue"}' } }];
    const result = run({
      here: { only: 'test', options: { size: 2, team: 'blue' }, steps },
      there: { only: 'verify', steps },
    });
    expect(statusesOf(result)).toEqual({ here: 'passed', 'with no Node and no interpreter': 'passed' });
  });

  test('mistakes in them are named', () => {
    const steps = [{ prompt: 'hi', expect: { output: true, env: {} } }];
    const { diagnostics } = run({ bad: { options: { sise: 2, size: 'two' }, steps } });
    expect(diagnostics.map(({ message }) => message)).toEqual([
      'There is no option "sise".',
      'The option size must be a number.',
      'A "prompt" step has no "output" to expect.',
      'A "prompt" step has no "env" to expect.',
    ]);
  });
});

test('a golden result in which a tool after a refused stop began a new turn still passes', () => {
  const hooks = {
    gate: { event: 'Stop', code: '({ stop_hook_active }) => (stop_hook_active ? undefined : { deny: "More." })' },
  };
  const steps = [
    { stop: true, expect: { denied: true } },
    { tool: 'Bash', input: { command: 'ls' } },
  ];
  const refused = { denied: true, reason: 'More.' };
  const first = { step: 'step 1 (stop)', ...refused };
  const stored = { steps: [first, { step: 'step 2 (Bash)' }, { step: 'stop', ...refused }], files: {} };
  const files = {
    ...withCases({ again: { steps } }),
    'cases.golden.json': JSON.stringify({ again: { claude: stored } }),
  };
  const project = buildPlugin(hooks, { hosts: ['claude'], files });
  expect(project.run('test', 'again').status).toBe(0);

  project.run('test', 'again', '--update');
  expect(project.json('src-hooks/cases.golden.json').again.claude.steps).toEqual([
    first,
    { step: 'step 2 (Bash)', sameTurn: true },
  ]);
  expect(project.run('test', 'again').status).toBe(0);
});
