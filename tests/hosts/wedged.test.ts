import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { bash, copyPlugin, describeHosts, HOST_NAMES, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];
const onEach = (hook) => Object.fromEntries(EVENTS.map((event) => [event, { event, ...hook }]));
const REFUSERS = {
  ...onEach({ code: `(i) => i.hook_event_name === 'PreToolUse' ? { deny: 'REFUSED' } : undefined` }),
  rules: { event: 'SessionStart', context: 'FIXED-RULES' },
};

describeHosts(HOST_NAMES, 'never wedged', (host) => {
  async function session(plugins, { steps = [bash(': >made')], prepare = (_plugin, _root) => ({}) } = {}) {
    const workspace = await openHost(host);
    const copies = Object.entries(plugins).map(([name, hooks]) =>
      copyPlugin(workspace, buildPlugin(hooks, { name, hosts: [host] }), host, name),
    );
    const seen = await workspace.session({ steps, plugins: copies, ...prepare(copies[0], workspace.root) });
    expect(seen).toMatchObject({ exitCode: 0, timedOut: false });
    return { ...workspace, ...seen, made: fs.existsSync(path.join(workspace.project, 'made')) };
  }

  test('with no Node on the PATH, fixed context arrives and work goes on', async () => {
    const prepare = (_, root) => {
      for (const name of ['bash', 'sh']) fs.ensureSymlinkSync(`/bin/${name}`, path.join(root, 'bin', name));
      return { env: { PATH: path.join(root, 'bin') } };
    };
    const seen = await session({ acme: REFUSERS }, { prepare });
    expect(seen.requests[0].text).toContain('FIXED-RULES');
    // pi's extension uses the Node that pi runs on, so there the guard still holds.
    expect(seen.made).toBe(host !== 'pi');
    if (seen.made) expect(seen.notices.join()).toContain('Node.js was not found');
    else expect(seen.calls[0].result).toContain('REFUSED');
  });

  test('with no dispatcher, the user is warned and work goes on', async () => {
    const prepare = (plugin) => fs.rmSync(path.join(plugin, 'hookwright/dispatch.cjs'));
    const seen = await session({ acme: REFUSERS }, { prepare });
    expect(seen.made).toBe(true);
    expect(seen.notices.join()).toContain('missing files');
  });

  test('hooks that hang are ended and named', async () => {
    const hang = { timeout: '200ms', onError: 'continue', code: '() => new Promise(() => setInterval(() => {}, 50))' };
    const spin = { ...hang, event: 'PreToolUse', code: '() => { for (;;); }' };
    const sleep = { event: 'PostToolUse', timeout: '1s', command: 'sleep 100' };
    const seen = await session({ acme: { ...onEach(hang), spin, sleep } });
    expect(seen.made).toBe(true);
    const event = hosts[host].spec.warnsOnlyOn ?? 'PreToolUse';
    expect(seen.notices.join()).toContain(`acme/${event} failed: timed out`);
  });

  test('a Stop hook that always refuses is overruled, and no plugin takes its reason for a prompt', async () => {
    const refuser = { stop: { event: 'Stop', code: `() => ({ deny: 'NOT-YET' })` } };
    const watcher = {
      prompt: { event: 'UserPromptSubmit', code: `(i) => void ${logLine('i.prompt')}` },
      fixed: { event: 'UserPromptSubmit', context: 'PER-PROMPT' },
      stop: { event: 'Stop', code: `(i) => void ${logLine('i.stop_hook_active')}` },
    };
    // With a tool call between refusals, some hosts forget that there was one.
    const steps = Array.from({ length: 12 }, (_, round) => [{ say: `Done ${round}.` }, bash(`echo ${round}`)]).flat();
    const seen = await session({ refuser, watcher }, { steps });
    const followed = Math.min(8, hosts[host].spec.stopLimit ?? 8);
    expect(seen.calls).toHaveLength(followed);
    expect(loggedLines(seen.home, 'fired')).toEqual(['go', 'false', ...Array(followed).fill('true')]);
    expect(seen.requests.at(-1).text.match(/PER-PROMPT/g)).toHaveLength(1);
  });
});
