import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { inSystem } from '../../build/testing/real/sandbox.ts';
import { runSession } from '../../build/testing/real/workspace.ts';
import { hostsWhere } from '../support/host-lists.ts';
import { describeHosts, HOST_NAMES, hostsThatCanPlay, openHost, pinnedHost, runOnHost } from '../support/hosts.ts';
import { firedEvents, PROBED_HOSTS, wireProject, writeProbe } from '../support/native-plugin.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const mainAfter = ({ requests }, step) => requests.find(({ after, from }) => after === step && from === 'main');

async function probe(host, session, options = {}) {
  const workspace = await openHost(host);
  const transcript = await workspace.session({ ...session, plugins: [writeProbe(host, workspace.root, options)] });
  return { ...workspace, ...transcript, events: firedEvents(workspace.home) };
}

const probed = (names) => names.filter((name) => PROBED_HOSTS.includes(name));

describeHosts(PROBED_HOSTS, 'a session', (host) => {
  const steps = [
    bash('echo out-$((6 * 7))'),
    bash('touch forbidden'),
    { tool: 'Write', input: { file_path: 'a.txt', content: 'first\n' } },
    { tool: 'Edit', input: { file_path: 'a.txt', old_string: 'first', new_string: 'second' } },
  ];

  test('loads a plugin, makes the calls and shows what the model and the user were told', async () => {
    const seen = await probe(host, { steps });
    expect(seen).toMatchObject({ exitCode: 0, timedOut: false, problems: [] });
    expect(seen.requests.filter(({ from }) => from === 'main').map(({ after }) => after)).toEqual([-1, 0, 1, 2, 3]);
    expect(seen.requests[0].added).toMatch(/START-CONTEXT.*PROMPT-CONTEXT/s);
    expect(seen.calls[0].result).toContain('out-42');
    expect(seen.calls[1].result).toContain('DENY-REASON');
    expect(mainAfter(seen, 1).added).not.toMatch(/out-42|START-CONTEXT/);
    expect(mainAfter(seen, 1).text).toContain('out-42');
    expect(fs.readdirSync(seen.project)).toEqual(['a.txt']);
    expect(fs.readFileSync(join(seen.project, 'a.txt'), 'utf8')).toBe('second\n');
    expect(seen.notices.join()).toContain('USER-NOTICE');
    if (['claude', 'codex'].includes(host)) expect(seen.notices).toContain('START-NOTICE');
    expect(seen.tools).toContain(seen.calls[0].name);
    expect(seen.skills.join()).toContain('probe-skill');
    if (!['codex', 'pi'].includes(host)) expect(seen.agents.join()).toContain('probe-agent');
    expect(seen.events).toContain('SessionEnd');
  });

  test('shows none of that without the plugin', async () => {
    const seen = await runOnHost(host, { steps });
    expect(seen.requests.at(-1).text).not.toMatch(/-CONTEXT|DENY-REASON|probe-skill/);
    expect(fs.readdirSync(seen.project)).toEqual(['a.txt', 'forbidden']);
  });

  test('takes several prompts, a compaction, a clear and a resume', async () => {
    const seen = await probe(host, {
      steps: [
        { prompt: `PROMPT-A "$x"\nsecond line` },
        bash('echo OLD-$((1 + 1))'),
        { prompt: 'refuse me' },
        bash('touch never'),
        { prompt: 'PROMPT-B' },
        { say: 'Noted.' },
        { compact: true },
        { prompt: 'PROMPT-C' },
        { clear: true },
        { prompt: 'PROMPT-D' },
        { resume: true },
        { prompt: 'PROMPT-E' },
      ],
    });
    expect(seen).toMatchObject({ exitCode: 0, timedOut: false, problems: [] });
    expect(mainAfter(seen, 0).added).toContain(`PROMPT-A "$x"\nsecond line`);
    expect(mainAfter(seen, 2)).toBeUndefined();
    expect(seen.calls.map(({ step }) => step)).toEqual([1]);
    expect(mainAfter(seen, 4).text).toContain('OLD-2');
    expect(mainAfter(seen, 4).added).not.toMatch(/PROMPT-A|START-CONTEXT/);
    expect(mainAfter(seen, 7).text).toContain('Work so far.');
    expect(mainAfter(seen, 7).text).not.toContain('OLD-2');
    expect(mainAfter(seen, 9).text).not.toMatch(/PROMPT-C\b/);
    expect(mainAfter(seen, 11).text).toMatch(/PROMPT-D.*PROMPT-E/s);
  });

  test('waits for the turn that a refused stop adds', async () => {
    const seen = await probe(host, { steps: [{ say: 'Done.' }, bash('touch more')], env: { REFUSE_STOP: '1' } });
    expect(mainAfter(seen, 0).added).toContain('GO-ON');
    expect(fs.readdirSync(seen.project)).toEqual(['more']);
  });

  test('reports a plugin that does not load', async () => {
    expect((await probe(host, { steps: [] }, { broken: true })).problems.join()).toContain('probe');
  });

  test.each([true, false])('runs project hooks if trusted (%s)', async (trustProject) => {
    const workspace = await openHost(host);
    wireProject(host, workspace.project);
    const { requests, problems } = await workspace.session({ steps: [], trustProject });
    expect(requests[0].text.includes('START-CONTEXT')).toBe(trustProject);
    expect(problems).toEqual([]);
  });
});

describeHosts(HOST_NAMES, 'a session with no plugin', (host) => {
  test('ends the turn at an API error', async () => {
    const seen = await runOnHost(host, { steps: [bash('true'), { apiError: true }, bash('touch never')] });
    expect(seen.timedOut).toBe(false);
    expect(seen.calls).toHaveLength(1);
    expect(seen.stdout + seen.stderr).toContain('Scripted API error');
  });

  test('is ended at its timeout', async () => {
    const seen = await runOnHost(host, { steps: [bash('sleep 60'), bash('sleep 60')], timeoutMs: 2000 });
    expect(seen).toMatchObject({ timedOut: true, exitCode: null });
  });

  test('passes on variables and stand-in programs', async () => {
    const workspace = await openHost(host, { path: ['bin'], env: { GREETING: 'hello' } });
    fs.outputFileSync(join(workspace.root, 'bin/git'), '#!/bin/sh\necho "$GREETING-$WHO"\n', { mode: 0o755 });
    const { calls } = await workspace.session({ steps: [bash('git')], env: { WHO: 'you' } });
    expect(calls[0].result).toContain('hello-you');
  });
});

const reading = [
  { tool: 'Read', input: { file_path: 'found.txt' } },
  { tool: 'Glob', input: { pattern: '*.txt' } },
  { tool: 'Grep', input: { pattern: 'needle' } },
];
describeHosts(hostsThatCanPlay({ steps: reading }), 'reading', (host) => {
  test('reads and searches', async () => {
    const before = ({ project }) => fs.writeFileSync(join(project, 'found.txt'), 'a needle\n');
    const { calls, tools } = await runSession(await pinnedHost(host), { steps: reading }, { before });
    expect(calls[0].result).toContain('a needle');
    expect(tools).toEqual(expect.arrayContaining(calls.map(({ name }) => name)));
    // Some hosts search with a program that they would download, which they cannot do in isolation.
    const { toolPrograms } = (await hosts[host].harness()).replay;
    for (const index of [1, 2]) {
      const { tool } = reading[index];
      const program = toolPrograms?.[tool];
      if (program && !inSystem(program))
        process.stderr.write(`\nNOT CHECKING WHAT ${tool} FINDS ON ${host}: it needs \`${program}\`.\n\n`);
      else expect(calls[index].result).toContain('found.txt');
    }
  });
});

const agent = (prompt) => ({ tool: 'Agent', input: { prompt }, steps: [bash('touch inner'), { say: 'SUB-ANSWER' }] });
describeHosts(probed(hostsThatCanPlay({ steps: [agent('')] })), 'subagents', (host) => {
  test('gives a subagent its own steps', async () => {
    const seen = await probe(host, { steps: [agent('SUB-TASK'), bash('ls')] });
    expect(seen.calls.map(({ from }) => from)).toEqual(['main', 'subagent', 'main']);
    expect(seen.requests.find(({ from }) => from === 'subagent').text).toContain('SUB-TASK');
    expect(seen.requests.at(-1).text).toContain('SUB-ANSWER');
    expect(seen.calls[2].result).toContain('inner');
  });

  test('drops them if the subagent is denied', async () => {
    const seen = await probe(host, { steps: [agent('a forbidden task'), bash('touch outer')] });
    expect(fs.readdirSync(seen.project)).toEqual(['outer']);
  });
});

const mcp = { mcp: { plugin: 'probe', server: 'demo', tool: 'echo' }, input: { text: 'this' } };
describeHosts(probed(hostsThatCanPlay({ steps: [mcp] })), 'MCP', (host) => {
  test("calls a plugin's server", async () => {
    expect((await probe(host, { steps: [mcp] }, { mcp: true })).calls[0].result).toContain('echoed this');
  });
});

const patch = { patch: '*** Begin Patch\n*** Add File: a\n+1\n*** Add File: b\n+2\n*** End Patch\n' };
describeHosts(hostsThatCanPlay({ steps: [patch] }), 'patches', (host) => {
  test('applies one to several files', async () => {
    expect(fs.readdirSync((await runOnHost(host, { steps: [patch] })).project)).toEqual(['a', 'b']);
  });
});

describeHosts(probed(hostsThatCanPlay({ steps: [], permissions: 'ask' })), 'permissions', (host) => {
  test('asks, and is refused', async () => {
    // Claude asks while the hook starts, and drops the hook if the user answers first.
    const seen = await probe(host, { steps: [bash('touch asked')], permissions: 'ask', lingers: true });
    expect(seen.events).toContain('PermissionRequest');
    expect(seen.timedOut).toBe(false);
    expect(fs.readdirSync(seen.project)).toEqual([]);
  });
});

/** The hosts that tell of a compaction as it happens. */
const ANNOUNCING_HOSTS = hostsWhere(({ spec }) => spec.events.PreCompact?.carriers.every(({ deferred }) => !deferred));

describeHosts(probed(ANNOUNCING_HOSTS), 'auto-compaction', (host) => {
  test('is set off by high usage, and spends no step', async () => {
    const seen = await probe(host, {
      steps: [bash('true'), { say: 'Full.', tokens: 990_000 }, { prompt: 'More' }, bash('sleep 1'), bash('touch last')],
    });
    expect(seen.events).toContain('PreCompact');
    expect(seen.calls.map(({ step }) => step)).toEqual([0, 3, 4]);
    expect(seen.requests.at(-1).text).toContain('Work so far.');
  });
});

describeHosts(['claude', 'copilot'], 'subcommands', (host) => {
  test('install a plugin that the next session uses', async () => {
    const workspace = await openHost(host);
    const market = join(workspace.root, 'market');
    fs.moveSync(writeProbe(host, workspace.root), join(market, 'probe'));
    const plugins = [{ name: 'probe', source: './probe' }];
    fs.outputJsonSync(join(market, '.claude-plugin/marketplace.json'), { name: 'm', owner: { name: 'o' }, plugins });
    expect(await workspace.run(['plugin', 'marketplace', 'add', market])).toMatchObject({ exitCode: 0 });
    expect(await workspace.run(['plugin', 'install', 'probe@m'])).toMatchObject({ exitCode: 0 });
    expect(fs.readFileSync(join(workspace.home, `.${host}/settings.json`), 'utf8')).toContain('probe@m');
    expect((await workspace.session({ steps: [] })).requests[0].text).toContain('START-CONTEXT');
  });
});

describeHosts(['claude'], 'steps', (host) => {
  test('may be native calls', async () => {
    const { calls } = await runOnHost(host, { steps: [{ native: 'CronList', input: {} }] });
    expect(calls[0].result).toMatch(/no scheduled/i);
  });

  test('are refused if the host has no such tool', async () => {
    await expect(runOnHost(host, { steps: [patch] })).rejects.toThrow('claude has no patch tool');
  });
});
