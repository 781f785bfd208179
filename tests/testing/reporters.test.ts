import { expect, test } from 'vitest';
import { guardedPlugin } from '../support/faults.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const bash = (command, expected) => ({ steps: [{ tool: 'Bash', input: { command }, expect: expected }] });
const CASES = {
  'x: passes': bash('danger', { denied: true }),
  'x: <fails>, "badly" \x1b': bash('safe', { reason: '100% & more' }),
  'x: skips': { ...bash('safe', {}), skip: { claude: 'Not here.\n::error::forged' } },
};
const suite = () => guardedPlugin(['claude'], { 'cases.yaml': { cases: CASES } });
const annotationsIn = (stdout) => stdout.split('\n').filter((line) => /^\s*::/.test(line));

test('junit has each case, and text stays text', () => {
  const { status, stdout } = suite().cli('test', 'x:', '--reporter', 'junit', '--jobs', '1');
  expect(status).toBe(1);
  expect(stdout.replace(/ time="[\d.]+"/g, '')).toMatchInlineSnapshot(`
    "<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="hookwright test" tests="3" failures="1" errors="0" skipped="1">
      <testsuite name="acme on claude" tests="3" failures="1" errors="0" skipped="1">
        <testcase name="x: passes" classname="acme on claude" file="src-hooks/cases.yaml">
        </testcase>
        <testcase name="x: &#60;fails&#62;, &#34;badly&#34; \\x1b" classname="acme on claude" file="src-hooks/cases.yaml">
          <failure message="step 1 (Bash): The reason should contain &#34;100% &#38; more&#34;, but there was none.">src-hooks/cases.yaml:11:9: step 1 (Bash): The reason should contain &#34;100% &#38; more&#34;, but there was none.</failure>
        </testcase>
        <testcase name="x: skips" classname="acme on claude" file="src-hooks/cases.yaml">
          <skipped message="Not here."/>
        </testcase>
      </testsuite>
    </testsuites>
    "
  `);
});

test('github marks the step that failed, and obeys no line of a case', () => {
  const { status, stdout } = suite().cli('test', 'x:', '--reporter', 'github');
  expect([status, stdout]).toEqual([1, expect.stringContaining('1 passed, 1 skipped, 1 failed.')]);
  expect(annotationsIn(stdout)).toMatchInlineSnapshot(`
    [
      "::error file=src-hooks/cases.yaml,line=11,col=9,title=x%3A <fails>%2C "badly" \\x1b (acme on claude)::step 1 (Bash): The reason should contain "100%25 & more", but there was none.",
    ]
  `);
});

test('a run that judged nothing is a failure in the report too', () => {
  expect(suite().cli('test', 'skips', '--reporter', 'junit').stdout).toContain(
    '<failure message="Nothing was judged."',
  );
});

test("check reports stale output and bad source, by paths from the repository's root", () => {
  const repository = makeProject();
  repository.git('init', '-q');
  const rules = (context) => pluginFiles({ rules: { event: 'SessionStart', context } }, { hosts: ['claude'] });
  const project = makeProject(rules('Old.'), repository.path('tools')).generate();
  const check = (reporter) => project.cli('check', '--reporter', reporter);
  expect(check('junit')).toMatchObject({ status: 0, stdout: expect.stringContaining('tests="1" failures="0"') });

  project.write(rules('New.'));
  expect(annotationsIn(check('github').stdout)[0]).toMatch(/^::error file=tools\/dist\/claude\/acme\/.*generate/);

  project.write({ 'src-hooks/registry.yaml': 'name: acme\nversion: 1.0.0\nhoks: {}\n' });
  const { status, stdout } = check('github');
  expect([status, stdout]).toEqual([
    2,
    expect.stringMatching(/^::error file=tools\/src-hooks\/registry.yaml,line=3,col=1,/),
  ]);
});

test.each([
  [['--reporter', 'junti'], 'There is no reporter "junti"'],
  [['--reporter', 'junit', '--json'], 'would both print'],
  [['--jobs', '0'], '--jobs cannot be "0"'],
])('%s is refused', (flags, message) => {
  const { status, stdout, stderr } = makeProject().cli('test', ...flags);
  expect([status, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
});
