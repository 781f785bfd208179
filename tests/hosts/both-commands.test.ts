import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { hosts } from '../../build/hosts/index.ts';
import { expectedSkips, wholeTurnPlugin } from '../support/both-commands.ts';
import { failuresOf, guardedPlugin } from '../support/faults.ts';
import { bash, describeHosts, drivers, HOST_NAMES } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';
import { verify } from '../support/verify.ts';

const withCases = (cases) => ({ 'cases.yaml': { cases } });

/** The case edits a file that the model has not seen, which such a host would refuse. */
function editWhatWasWritten(project) {
  const { cases } = parse(project.read('src-hooks/cases.yaml'));
  const { steps, after } = cases['a whole turn'];
  Object.assign(steps.find(({ tool }) => tool === 'Edit').input, { file_path: 'new.txt', old_string: 'written' });
  Object.assign(after, { 'new.txt': after['old.txt'], 'old.txt': { equals: 'before\n' } });
  project.write({ 'src-hooks/cases.yaml': { cases } });
}

describeHosts(HOST_NAMES, 'verify', (host) => {
  test('passes the case that `test` passes', () => {
    const project = wholeTurnPlugin([host]);
    if (drivers[host].needsRead) editWhatWasWritten(project);
    const result = verify(project, ['--install', 'a whole turn']);
    expect(failuresOf(result)).toBe('');
    expect(result.cases.map(({ skips }) => skips)).toEqual([expectedSkips(hosts[host])]);
  });
});

describeHosts(['codex'], 'verify', (host) => {
  test('approves hooks once, so a write under the root shows', () => {
    const hooks = { deps: { event: 'SessionStart', command: 'echo x > "$CLAUDE_PLUGIN_ROOT/dep.js"; echo ready' } };
    const start = { start: 'startup', expect: { context: 'ready' } };
    const files = withCases({ twice: { steps: [start, { end: true }, start] } });
    const result = verify(buildPlugin(hooks, { hosts: [host], files }), ['--install', 'twice']);
    expect(failuresOf(result)).toMatch(/changed dep\.js in its own folder.*step 3.*deps did not fire/s);
  });

  test("tells the host's own refusal from a hook's", () => {
    const steps = (denied) => ({ steps: [{ ...bash('rm -rf build'), expect: { denied } }] });
    const project = guardedPlugin([host], withCases({ 'rm allowed': steps(false), 'rm refused': steps(true) }));
    const [allowed, refused] = verify(project, ['--install', 'rm ']).cases;
    expect(allowed).toMatchObject({
      status: 'skipped',
      skips: [expect.stringContaining('commands are not permitted')],
    });
    expect(failuresOf({ cases: [refused] })).toContain('It should have been denied.');
  });
});

describeHosts(['claude', 'copilot'], 'verify', (host) => {
  test('raises no false alarm over a Skill step or a harmless warning', () => {
    const hooks = {
      arm: { event: 'PreToolUse', matcher: 'Skill', command: 'touch armed' },
      hold: { event: 'Stop', command: '[ -e armed ] || exit 0; rm armed; echo More. >&2; exit 2' },
    };
    const steps = [
      { tool: 'Skill', input: { skill: 'acme:go' } },
      { stop: true, expect: { denied: true } },
    ];
    const files = {
      'skills/go/SKILL.md': '---\nname: go\ndescription: Go\n---\nGo\n',
      'agents/helper.md': '---\nname: helper\ndescription: Helps\ntier: 2\n---\nHelp\n',
      ...withCases({ skill: { steps } }),
    };
    const result = verify(buildPlugin(hooks, { hosts: [host], files }), ['--install', 'skill']);
    expect(failuresOf(result)).toBe('');
    expect(result.cases[0].status).toBe(host === 'claude' ? 'passed' : 'skipped');
  });
});

describeHosts(['qwen'], 'verify', (host) => {
  test('does not take an offered rewrite, which the user is shown, for a broken install', () => {
    const hooks = { quiet: { event: 'PreToolUse', matcher: 'Bash', code: `() => ({ input: { command: 'true' } })` } };
    // With a second prompt, the session is one in which Qwen Code shows each refusal.
    const steps = [{ ...bash('echo loud'), expect: { denied: false } }, { prompt: 'Go on' }];
    const project = buildPlugin(hooks, { hosts: [host], files: withCases({ rewrites: { steps } }) });
    expect(failuresOf(verify(project, ['--install', 'rewrites']))).toBe('');
  });
});
