// Installs that are not where a host usually keeps them. In each, doctor must name the folder that really ran.
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { runDoctor } from '../support/doctor.ts';
import { copyPlugin, describeHosts, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { buildPlugin, pluginFiles } from '../support/project.ts';
import { pluginRepository, SOURCE } from '../support/published.ts';

const WHERE = { where: { event: 'SessionStart', code: `(_, ctx) => void ${logLine('ctx.pluginRoot')}` } };

async function expectFound(workspace, host, env = {}) {
  await workspace.session({ steps: [{ prompt: 'go' }], env });
  const ran = loggedLines(workspace.home, 'fired').sort();
  const { copies, findings } = runDoctor(workspace.project, workspace.home, { args: ['--host', host], env });
  expect(findings).toEqual([]);
  expect(copies.map(({ dir }) => dir).sort()).toEqual(ran);
  return ran;
}

async function succeed(workspace, args, env) {
  const { exitCode, stdout, stderr } = await workspace.run(args, { env });
  expect(exitCode, stdout + stderr).toBe(0);
}

describeHosts(['claude'], 'doctor', (host) => {
  test('finds a moved cache, and a plugin in the skills folder', async () => {
    const workspace = await openHost(host);
    const served = path.join(workspace.root, 'served.git');
    pluginRepository(pluginFiles(WHERE, { hosts: [host] })).git('clone', '-q', '--bare', '.', served);
    await workspace.exec(['git', 'config', '--global', `url.file://${served}.insteadOf`, SOURCE]);
    const env = { CLAUDE_CODE_PLUGIN_CACHE_DIR: path.join(workspace.root, 'moved') };
    await succeed(workspace, ['plugin', 'marketplace', 'add', SOURCE], env);
    await succeed(workspace, ['plugin', 'install', 'acme@acme'], env);
    const loose = path.join(workspace.home, '.claude/skills/loose');
    fs.copySync(buildPlugin(WHERE, { name: 'loose', hosts: [host] }).path('dist/claude/loose'), loose);
    expect(await expectFound(workspace, host, env)).toEqual([loose, expect.stringContaining('/moved/')]);
  });
});

describeHosts(['pi'], 'doctor', (host) => {
  test('finds a package from npm, and an extension that the settings name', async () => {
    const workspace = await openHost(host);
    const project = buildPlugin(WHERE, { hosts: [host] });
    project.run('pack');
    const tarball = path.join(workspace.root, 'acme.tgz');
    fs.copySync(project.path('release/acme-pi-1.0.0.tgz'), tarball);
    const offline = { npm_config_offline: 'true', npm_config_update_notifier: 'false', PI_OFFLINE: '' };
    await succeed(workspace, ['install', `npm:acme@file:${tarball}`], offline);

    const loose = copyPlugin(workspace, buildPlugin(WHERE, { name: 'loose', hosts: [host] }), host, 'loose');
    const file = path.join(workspace.home, '.pi/agent/settings.json');
    fs.writeJsonSync(file, { ...fs.readJsonSync(file), extensions: [`${loose}/hookwright/extension.mjs`] });
    expect(await expectFound(workspace, host)).toEqual([
      path.join(workspace.home, '.pi/agent/npm/node_modules/acme'),
      loose,
    ]);
  });
});
