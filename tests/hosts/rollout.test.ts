import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { makeRepository } from '../release/support.ts';
import { runDoctor } from '../support/doctor.ts';
import { perHost } from '../support/host-lists.ts';
import {
  bash,
  copyPlugin,
  describeHosts,
  forGitInstalls,
  HOST_NAMES,
  loggedLines,
  logLine,
  openHost,
  pinnedHost,
} from '../support/hosts.ts';
import { buildPlugin, pluginFiles } from '../support/project.ts';
import { enableFrom, pluginRepository, SOURCE } from '../support/published.ts';

const GUARD = {
  event: 'PreToolUse',
  matcher: 'Bash',
  code: `(_, ctx) => { ${logLine('ctx.pluginRoot')}; return { deny: 'Refused.' }; }`,
};

/** What a person does at the host's own prompts, as `enable` tells them to. `fetches`: the plugins come from git. */
const approve = perHost('approvals', {
  async claude({ home, project, session }, fetches) {
    await fs.outputJson(path.join(home, '.claude.json'), { projects: { [project]: { hasTrustDialogAccepted: true } } });
    if (fetches) await session({ steps: [{ prompt: 'go' }], trustProject: true });
  },
  async copilot({ home, project, session }, fetches) {
    await fs.outputJson(path.join(home, '.copilot/config.json'), { trustedFolders: [project] });
    // A session that ends at once would end the fetch too.
    const fetched = 'until [ -e ~/.copilot/installed-plugins/acme/acme/plugin.json ]; do sleep 0.1; done';
    if (fetches) await session({ steps: [bash(fetched)], trustProject: true });
  },
  async codex({ home, project, exec }, fetches) {
    const trusted = `\n[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`;
    await fs.appendFile(path.join(home, '.codex/config.toml'), trusted);
    const messages = [
      { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } },
      { method: 'initialized' },
      // This is what /plugins asks.
      ...(fetches ? [] : [{ id: 2, method: 'plugin/list', params: { cwds: [project] } }]),
    ];
    const stayOpen =
      '(cat; until [ -d ~/.codex/plugins/cache/acme/acme/1.0.0 ]; do sleep 0.1; done) | codex app-server';
    await exec(['sh', '-c', stayOpen], { input: messages.map((each) => `${JSON.stringify(each)}\n`).join('') });
  },
  // Its driver trusts the folder.
  gemini: () => {},
  pi: ({ home, project }) => fs.outputJson(path.join(home, '.pi/agent/trust.json'), { [project]: true }),
  // Neither asks.
  opencode: () => {},
  qwen: () => {},
  async droid({ session }) {
    // It installs a project's plugins in the background, and a session that ends at once would end that too.
    const installed = 'until ls ~/.factory/plugins/installed_plugins/*.json; do sleep 0.1; done';
    await session({ steps: [bash(installed)], trustProject: true });
  },
});

describeHosts(HOST_NAMES, 'enable', (host) => {
  // Copilot reads Claude's settings too, and must not run the plugin from both.
  const source = (more = {}) => pluginFiles({ guard: GUARD }, { hosts: [...new Set([host, 'claude'])], ...more });

  /** A teammate with a fresh HOME, who has just cloned `repository`. SOURCE leads to `published`. */
  async function teammate(repository, published = repository) {
    const bin = [path.dirname((await pinnedHost(host)).executable)];
    const workspace = await openHost(host, { path: bin, ...forGitInstalls(host) });
    const served = path.join(workspace.root, 'served.git');
    published.git('clone', '-q', '--bare', '.', served);
    const gitConfig = path.join(workspace.home, '.gitconfig');
    repository.git('config', '--file', gitConfig, `url.file://${served}.insteadOf`, SOURCE);
    repository.git('clone', '-q', '.', workspace.project);
    // With an empty PI_OFFLINE, pi fetches packages and nothing else. It runs npm in each.
    const env = {
      PI_OFFLINE: '',
      GIT_ALLOW_PROTOCOL: 'file',
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    };

    /** The folder of each copy whose guard ran in one session. The call went ahead if, and only if, none did. */
    async function guards(more = {}) {
      for (const name of ['fired', 'ran']) fs.removeSync(path.join(workspace.home, name));
      await workspace.session({ steps: [bash('touch "$HOME/ran"')], trustProject: true, env, ...more });
      const fired = loggedLines(workspace.home, 'fired');
      expect(fs.existsSync(path.join(workspace.home, 'ran'))).toBe(!fired.length);
      return fired;
    }
    async function runAll(commands, cwd) {
      for (const command of commands) {
        const consent = command[1] === 'extensions' ? ['--consent'] : [];
        const { exitCode, stdout, stderr } = await workspace.exec([...command, ...consent], {
          cwd,
          env,
        });
        expect(exitCode, stdout + stderr).toBe(0);
      }
    }
    const doctor = () => runDoctor(workspace.project, workspace.home, { args: ['--host', host], bin });
    return { workspace, guards, runAll, doctor };
  }

  /** Does what `enable` left to each person. Where no setting turns the plugin on, its commands are for any folder, or the one they name. */
  async function follow(enabled, { workspace, runAll }) {
    const { plugins, steps } = enabled.hosts.find(({ name }) => name === host);
    if (plugins.length) await approve(host)(workspace, true);
    for (const { text, commands = [] } of steps) {
      const named = /In .*, ~\/(\S+), install/.exec(text)?.[1] ?? '';
      await runAll(commands, plugins.length ? workspace.project : path.join(workspace.home, named));
    }
  }

  test("the repository's own plugin guards a fresh clone, once beside a personal copy, and not without the settings", async () => {
    const repository = pluginRepository(source());
    expect(repository.run('enable').status).toBe(0);
    repository.commit();
    const { workspace, guards, runAll, doctor } = await teammate(repository);
    await approve(host)(workspace, false);
    const [dir, ...more] = await guards();
    expect({ dir, more }).toEqual({ dir: expect.stringContaining('acme'), more: [] });
    expect(doctor()).toMatchObject({ findings: [], copies: [{ dir, enabled: true, state: 'current' }] });
    expect((await workspace.exec(['git', 'status', '--porcelain'])).stdout).toBe('');

    await workspace.exec(['git', 'checkout', '-q', 'HEAD~']);
    expect(await guards()).toEqual([]);

    await workspace.exec(['git', 'checkout', '-q', 'main']);
    const plugins = [];
    if (hosts[host].emit.marketplace) {
      const { installs } = await hosts[host].installs();
      const [add, install] = installs.install({ name: 'acme', marketplace: 'acme', root: SOURCE });
      // Droid calls a marketplace after its repository.
      await runAll([add, host === 'droid' ? [host, 'plugin', 'install', 'acme@hooks'] : install], workspace.home);
    } else {
      // Another version has other command lines, by which Gemini would tell the two apart.
      const older = buildPlugin({ guard: GUARD, gone: { ...GUARD, code: '() => {}' } }, { hosts: [host] });
      plugins.push(copyPlugin(workspace, older, host));
    }
    const fired = await guards({ plugins });
    // No setting turns off a copy of another version on Qwen Code, or of another id on Droid. Doctor must then tell.
    const bothRun = ['qwen', 'droid'].includes(host);
    expect(fired).toHaveLength(bothRun ? 2 : 1);
    const { copies, codes } = doctor();
    const enabled = copies.filter((copy) => copy.enabled).map((copy) => copy.dir);
    expect(enabled.sort()).toEqual(fired.sort());
    expect(codes.includes('double-wiring')).toBe(bothRun);
  });

  if (host === 'droid')
    test('a person who has the plugin from a repository of its own name gets each hook once', async () => {
      const repository = pluginRepository(source());
      expect(repository.run('enable').status).toBe(0);
      repository.commit();
      const { workspace, guards, runAll, doctor } = await teammate(repository);
      const root = path.join(workspace.root, 'acme');
      repository.git('clone', '-q', '.', root);
      const { installs } = await hosts[host].installs();
      await runAll(installs.install({ name: 'acme', marketplace: 'acme', root }), workspace.home);
      // The first session has the time to install the project's copy too.
      await workspace.session({ steps: [{ prompt: 'go' }, { prompt: 'go on' }], trustProject: true });
      const fired = await guards();
      expect(fired).toHaveLength(1);
      expect(doctor().copies.filter(({ enabled }) => enabled)).toMatchObject([{ dir: fired[0] }]);
    });

  test('with branches, a fresh clone that has no output is guarded', async () => {
    const repository = pluginRepository(source({ branches: true, repository: SOURCE }));
    const enabled = repository.run('enable');
    repository.commit();
    const person = await teammate(repository);
    expect(fs.existsSync(path.join(person.workspace.project, 'dist', host))).toBe(false);
    await follow(enabled, person);
    const fired = await person.guards();
    expect(fired).toHaveLength(1);
    expect(person.doctor().copies).toMatchObject([{ dir: fired[0], enabled: true, state: 'current' }]);
  });

  test("with --source, another repository's plugin guards a fresh clone", async () => {
    const [published, repository] = [pluginRepository(source()), makeRepository({})];
    const enabled = enableFrom(published.dir, repository, '--host', host);
    repository.commit();
    const person = await teammate(repository, published);
    if (enabled.hosts[0].plugins.length) expect(person.doctor().codes).toEqual(['install-absent']);
    await follow(enabled, person);
    const fired = await person.guards();
    expect(fired).toHaveLength(1);
    expect(person.doctor()).toMatchObject({
      findings: [],
      copies: [{ dir: fired[0], enabled: true, state: 'intact' }],
    });
  });
});
