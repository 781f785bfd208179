import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { oneShot } from '../../build/adapter/harness/real/connections.ts';
import { runSession } from '../../build/testing/real/workspace.ts';
import { bash, describeHosts, loggedLines, logLine, openHost, pinnedHost } from '../support/hosts.ts';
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
});
