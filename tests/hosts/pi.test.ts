import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { oneShot } from '../../build/adapter/harness/real/connections.ts';
import { runSession } from '../../build/testing/real/workspace.ts';
import { bash, copyPlugin, describeHosts, loggedLines, logLine, openHost, pinnedHost } from '../support/hosts.ts';
import { buildPlugin, scratch } from '../support/project.ts';

describeHosts(['pi'], 'a package', (host) => {
  test('is packed by npm with all that it needs', async () => {
    const hooks = { guard: { event: 'PreToolUse', code: `() => ({ deny: 'PACKED' })` } };
    const files = { 'package.json': '{ "type": "module", "private": true, "files": ["nothing"] }' };
    const built = buildPlugin(hooks, { hosts: [host], files }).path('dist/pi/acme');
    const workspace = await openHost(host);
    const run = (program, ...args) =>
      execFileSync(program, args, {
        cwd: workspace.root,
        env: { PATH: process.env.PATH, HOME: scratch() },
        stdio: 'pipe',
      });
    run('npm', 'pack', built, '--offline');
    run('tar', 'xf', 'acme-1.0.0.tgz');
    const unpacked = path.join(workspace.root, 'package');
    const manifest = fs.readJsonSync(path.join(unpacked, 'package.json'));
    expect(manifest).toMatchObject({ type: 'module', keywords: ['pi-package'] });
    expect(manifest.private).toBeUndefined();
    const { calls } = await workspace.session({ steps: [bash('true')], plugins: [unpacked] });
    expect(calls[0].result).toContain('PACKED');
  });

  test('refuses a stop in print mode, which then prints the last answer', async () => {
    const pinned = await pinnedHost(host);
    const connect = async (run) =>
      oneShot(() => run.start(['--provider', 'scripted', '--model', 'scripted', '-p', 'go']).finish());
    const hooks = {
      stop: {
        event: 'Stop',
        code: `(i) => {
          ${logLine("'stop'")};
          return i.stop_hook_active ? { message: 'ENOUGH' } : { deny: 'GO-ON' };
        }`,
      },
      end: { event: 'SessionEnd', code: `() => void ${logLine("'end'")}` },
    };
    const plugins = ['one', 'two'].map((name) => buildPlugin(hooks, { name, hosts: [host] }).path(`dist/pi/${name}`));
    const fired = [];
    const after = ({ home }) => fired.push(...loggedLines(home, 'fired'));
    const steps = [{ say: 'Done.' }, bash('echo worked >>"$HOME/fired"'), { say: 'Now done.' }];
    const seen = await runSession({ ...pinned, driver: { ...pinned.driver, connect } }, { steps, plugins }, { after });
    expect(seen).toMatchObject({ exitCode: 0, timedOut: false, stdout: 'Now done.\n' });
    expect(seen.requests.at(-1).text.match(/GO-ON/g)).toHaveLength(2);
    expect(fired).toEqual(['stop', 'stop', 'worked', 'stop', 'stop', 'end', 'end']);
    expect(seen.stderr).toContain('ENOUGH');
  });

  test("acts once where the project and the user both have it, and the project's copy only if trusted", async () => {
    const workspace = await openHost(host);
    const copy = (whose) => {
      const hooks = { seen: { event: 'PreToolUse', code: `() => void ${logLine(`'${whose}'`)}` } };
      return copyPlugin({ root: path.join(workspace.root, whose) }, buildPlugin(hooks, { hosts: [host] }), host);
    };
    fs.outputJsonSync(path.join(workspace.project, '.pi/settings.json'), { packages: [copy('team')] });
    const plugins = [copy('user')];
    await workspace.session({ steps: [bash('true'), { clear: true }, bash('true')], plugins, trustProject: true });
    await workspace.session({ steps: [bash('true')], plugins, trustProject: false });
    expect(loggedLines(workspace.home, 'fired')).toEqual(['team', 'team', 'user']);
  });

  test('gives context after a compaction to the next request, and causes none', async () => {
    const workspace = await openHost(host);
    const hooks = {
      again: { event: 'SessionStart', matcher: 'compact', context: 'REMINDER' },
      before: {
        event: 'PreCompact',
        code: `(i) => (${logLine('i.trigger')}, i.trigger === 'manual' ? { deny: 'NOT-NOW' } : undefined)`,
      },
      after: { event: 'PostCompact', code: `(i) => void ${logLine("'done ' + i.trigger")}` },
    };
    const plugins = [copyPlugin(workspace, buildPlugin(hooks, { hosts: [host] }), host)];
    const full = { tokens: 990_000 };
    const steps = [
      bash('true'),
      { ...bash('true'), ...full },
      { say: 'Full.', ...full },
      { prompt: 'Next' },
      { compact: true },
    ];
    const seen = await workspace.session({ steps, plugins });
    const main = seen.requests.filter(({ from }) => from === 'main');
    expect(main.map(({ after, text }) => [after, text.includes('REMINDER')])).toEqual([
      [-1, false],
      [0, false],
      [1, true],
      [3, true],
      [4, true],
    ]);
    expect(loggedLines(workspace.home, 'fired')).toEqual(['auto', 'done auto', 'auto', 'done auto', 'manual']);
    expect(seen.notices.join()).toContain('NOT-NOW');
  });
});
