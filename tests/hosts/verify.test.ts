import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { FAULT_NAMES, failuresOf, guardedPlugin, plant, QUIET_ANSWERS, statuses } from '../support/faults.ts';
import { describeHosts, describeIsolated, HOST_NAMES, pinnedHost } from '../support/hosts.ts';
import { interrupt, SLOW_FILES, SLOW_HOOKS } from '../support/interrupt.ts';
import { buildPlugin, makeProject, scratch } from '../support/project.ts';
import { verify } from '../support/verify.ts';

describeHosts(HOST_NAMES, 'verify', (host) => {
  const { spec } = hosts[host];

  test('triggers every kind of hook with no case', () => {
    const say = (event, more = {}) => ({ event, code: `() => ({ context: 'From ${event}.' })`, ...more });
    const hooks = {
      fixed: { event: 'SessionStart', context: 'Fixed <text>.' },
      script: { event: 'UserPromptSubmit', script: 'say.sh' },
      verbatim: { event: 'UserPromptSubmit', command: 'echo A line.' },
      local: { event: 'SessionStart', context: 'Only here.', scope: 'project' },
      denies: { event: 'PreToolUse', matcher: 'Bash', code: '() => ({ deny: "No." })' },
      behind: { event: 'PreToolUse', matcher: 'Bash', contains: ["it's $(odd)"], code: '() => {}' },
      ...(spec.components.mcp && {
        remote: { event: 'PreToolUse', matcher: 'mcp__github__.*', code: '() => ({ deny: "Not that server." })' },
      }),
      edited: say('PostToolUse', { matcher: 'Edit' }),
      late: { event: 'SessionEnd', background: true, code: '() => new Promise((done) => setTimeout(done, 500))' },
    };
    const project = buildPlugin(hooks, { hosts: [host], files: { 'say.sh': '#!/bin/sh\necho A script.\n' } });
    const result = verify(project, ['--install']);
    expect(failuresOf(result)).toBe('');
    expect(statuses(result, host)).toEqual(Object.fromEntries(Object.keys(hooks).map((id) => [id, 'fired'])));
    expect(result.status).toBe(0);
  });

  test.each(FAULT_NAMES)('catches %s, and names the hook', (fault) => {
    const project = guardedPlugin([host]);
    plant(project, host, fault);
    const result = verify(project, ['--install']);
    expect(failuresOf(result)).toMatch(fault.includes('shape') ? /guard had no effect/ : /guard did not fire/);
    expect([result.status, statuses(result, host).guard]).toEqual([1, 'failed']);
  });

  const quiet = ['allow', 'permit'].filter((id) => spec.events[QUIET_ANSWERS[id].hook.event]?.results.allow);
  test.each([...quiet, 'rewrite'])('catches a wrong shape of the answer of %s, with no case', (id) => {
    const project = buildPlugin({ [id]: QUIET_ANSWERS[id].hook }, { hosts: [host] });
    const control = verify(project, ['--install']);
    expect([control.status, failuresOf(control)]).toEqual([0, '']);
    plant(project, host, id);
    expect(failuresOf(verify(project, ['--install']))).toContain(`${id} had no effect`);
  });

  test('contains a command that a broken guard lets through', () => {
    const outside = scratch();
    const command = `touch ran; touch '${outside}/danger'`;
    const steps = [{ tool: 'Bash', input: { command }, expect: { denied: true } }];
    const project = guardedPlugin([host], { 'cases.yaml': { cases: { refuses: { steps, after: { ran: false } } } } });
    expect(verify(project, ['--install', 'refuses']).status).toBe(0);
    plant(project, host, 'a dead matcher');
    expect(failuresOf(verify(project, ['--install', 'refuses']))).toMatch(
      /should have been denied.*ran should be absent/s,
    );
    expect(fs.readdirSync(outside)).toEqual([]);
  });
});

describeHosts(['claude'], 'verify', (host) => {
  test('names a hook that crashes, and a script whose answer is ignored', () => {
    const hooks = {
      crashes: { event: 'SessionStart', command: 'echo broken >&2; exit 1' },
      ignored: { event: 'PreToolUse', command: `echo '{"permissionDecision":"deny"}'` },
    };
    expect(statuses(verify(buildPlugin(hooks, { hosts: [host] }), ['--install']), host)).toEqual({
      crashes: 'failed',
      ignored: 'failed',
    });
  });

  test('triggers the events that take an effort', () => {
    const quiet = (event) => [event, { event, code: '() => {}' }];
    const events = [
      'Notification',
      'PermissionRequest',
      'StopFailure',
      'SubagentStop',
      'PostCompact',
      'InstructionsLoaded',
      'MessageDisplay',
    ];
    const result = verify(buildPlugin(Object.fromEntries(events.map(quiet)), { hosts: [host] }), ['--install']);
    expect(statuses(result, host)).toEqual(Object.fromEntries(events.map((event) => [event, 'fired'])));
  });
});

describeHosts(['claude', 'copilot'], 'verify', (host) => {
  test('leaves no folder and no host behind on Ctrl-C', async () => {
    const project = buildPlugin(SLOW_HOOKS, { hosts: [host], files: SLOW_FILES });
    expect(await interrupt(project, ['verify', '--install'])).toEqual({ signal: 'SIGINT', files: [], processes: [] });
  });
});

describeIsolated('verify with hosts from PATH', () => {
  test('skips an absent host loudly, and fails if none is there', async () => {
    const project = guardedPlugin(['claude', 'copilot']);
    const bin = scratch();
    const env = { PATH: bin, XDG_CACHE_HOME: scratch() };
    expect(verify(project, [], env)).toMatchObject({ status: 1, cases: [], versions: { claude: null, copilot: null } });

    const { executable, version } = await pinnedHost('claude');
    fs.symlinkSync(executable, path.join(bin, 'claude'));
    expect(verify(project, [], env)).toMatchObject({
      status: 0,
      versions: { claude: version, copilot: null },
      diagnostics: [{ code: 'host-absent' }],
    });
  });
});

describeIsolated('init', () => {
  test('the scaffold passes `npm run verify` on every host', async () => {
    const project = makeProject();
    project.run('init', '--host', HOST_NAMES.join(','));
    const bins = await Promise.all(HOST_NAMES.map(async (host) => path.dirname((await pinnedHost(host)).executable)));
    const env = { ...process.env, PATH: [...bins, process.env.PATH].join(path.delimiter) };
    for (const script of ['generate', 'verify']) {
      const { status, stdout, stderr } = spawnSync('npm', ['run', script], { cwd: project.dir, env, encoding: 'utf8' });
      expect(status, stdout + stderr).toBe(0);
      expect(stdout + stderr).not.toMatch(/skip/i);
    }
  });
});

describeHosts(['copilot'], 'verify of a message', (host) => {
  test('sees one whose Markdown and colours the host has rendered, and misses one that is not sent', () => {
    const hooks = {
      say: { event: 'SessionStart', code: '() => ({ message: "# Read \\x1b[36mthis\\x1b[0m\\n\\nfirst" })' },
    };
    const cases = { shown: { steps: [{ start: 'startup', expect: { message: true } }] } };
    const project = buildPlugin(hooks, { hosts: [host], files: { 'cases.yaml': { cases } } });
    expect(failuresOf(verify(project, ['--install']))).toBe('');

    const dispatcher = `dist/${host}/acme/hookwright/dispatch.cjs`;
    project.write({ [dispatcher]: project.read(dispatcher).replaceAll('"progress"', '"unknown"') });
    expect(failuresOf(verify(project, ['--install']))).toContain('never reached the user');
  });
});
