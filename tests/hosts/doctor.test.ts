import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { runDoctor } from '../support/doctor.ts';
import { hostsExcept, perHost } from '../support/host-lists.ts';
import { describeHosts, forGitInstalls, HOST_NAMES, openHost, pinnedHost } from '../support/hosts.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const homeVariable = perHost('home variables', {
  claude: 'CLAUDE_CONFIG_DIR',
  copilot: 'COPILOT_HOME',
  codex: 'CODEX_HOME',
  gemini: 'GEMINI_CLI_HOME',
  pi: 'PI_CODING_AGENT_DIR',
  opencode: 'XDG_CONFIG_HOME',
  droid: 'FACTORY_HOME_OVERRIDE',
  qwen: 'QWEN_HOME',
});
const localInstall = perHost('kinds of local install', {
  claude: 'in place',
  copilot: 'in place',
  codex: 'cached',
  gemini: 'linked',
  pi: 'in place',
  opencode: 'in place',
  droid: 'cached',
  qwen: 'linked',
});
// Git is told to read this address from a scratch folder.
const REMOTE = 'https://example.invalid/team/hooks.git';
const bareInstall = perHost('commands that install a repository', {
  gemini: `gemini extensions install ${REMOTE} --consent`,
  pi: `pi install ${REMOTE}`,
  opencode: `opencode plugin --global acme@git+${REMOTE}`,
  qwen: `qwen extensions install ${REMOTE} --consent`,
});
const NO_DISABLE = 'it has no command that disables a plugin';
const DISABLING_HOSTS = hostsExcept({ codex: NO_DISABLE, pi: NO_DISABLE, opencode: NO_DISABLE, droid: NO_DISABLE });
const steps = [{ prompt: 'go' }];

const source = (host, word, more = {}) =>
  pluginFiles(
    {
      where: { event: 'SessionStart', code: `(_, ctx) => ({ context: '${word}<' + ctx.pluginRoot + '>' })` },
      crash: { event: 'UserPromptSubmit', code: `() => { throw new Error('boom'); }` },
      ...more,
    },
    { hosts: [host] },
  );

describeHosts(HOST_NAMES, 'doctor', (host) => {
  async function setUp({ ownHome = false, more = {} } = {}) {
    const bin = [path.dirname((await pinnedHost(host)).executable)];
    const workspace = await openHost(host, { path: bin, ...forGitInstalls(host) });
    const project = makeProject(source(host, 'FIRST', more), workspace.project).generate();
    const env = ownHome ? { [homeVariable(host)]: path.join(workspace.root, 'elsewhere') } : {};
    for (const dir of Object.values(env)) fs.ensureDirSync(dir);
    // Without the driver's files there, OpenCode would wait for npm's registry.
    if (ownHome && host === 'opencode') fs.copySync(path.join(workspace.home, '.config'), env.XDG_CONFIG_HOME);
    const doctor = (options = {}) =>
      runDoctor(project.dir, workspace.home, { args: ['--host', host], bin, env, ...options });
    const sh = async (line) => {
      // Gemini asks for consent, to a link only on a terminal. pi does not update while it believes itself offline.
      const answered = `yes | head | (${line.replace('gemini extensions link', '$& --consent')})`;
      const outcome = await workspace.exec(['sh', '-c', answered], { env: { ...env, PI_OFFLINE: '' } });
      expect(outcome.exitCode, `${line}\n${outcome.stdout}${outcome.stderr}`).toBe(0);
    };
    /** Runs the commands that a finding gives. */
    const follow = (code) => sh(/`(.*)`/.exec(doctor().findings.find((each) => each.code === code).fix)[1]);
    /** What the hook that the host really ran told the model. */
    const fired = async () => {
      const { requests } = await workspace.session({ steps });
      return [...requests[0].text.matchAll(/(FIRST|SECOND)(?:<|&lt;)(.*?)(?:>|&gt;)/g)].map(([, word, dir]) => ({
        word,
        dir,
      }));
    };
    return { workspace, project, doctor, sh, follow, fired };
  }

  test('its own advice installs the plugin, and it names the folder that runs and the hook that failed', async () => {
    const { project, doctor, follow, fired } = await setUp();
    expect(doctor().codes).toEqual(['not-installed']);
    await follow('not-installed');
    const [{ dir }] = await fired();
    expect(doctor()).toMatchObject({
      status: 0,
      copies: [{ dir, how: localInstall(host), enabled: true, state: 'current', hooks: 2 }],
      findings: [{ code: 'hook-failed', message: expect.stringMatching(/acme\/crash failed once.*boom/) }],
    });

    // What it calls current is what runs.
    project.write(source(host, 'SECOND')).generate();
    const isCopy = localInstall(host) === 'cached';
    expect(doctor().copies).toMatchObject([{ state: isCopy ? 'drifted' : 'current' }]);
    expect(await fired()).toMatchObject([{ word: isCopy ? 'FIRST' : 'SECOND' }]);
  });

  test("follows the host's own home variable", async () => {
    const { doctor, follow } = await setUp({ ownHome: true });
    await follow('not-installed');
    expect(doctor().copies).toMatchObject([{ state: 'current', enabled: true }]);
    expect(doctor({ env: {} }).copies).toEqual([]);
  });

  test('finds a copy from git gone stale at the same version, and its advice brings it up to date', async () => {
    const { workspace, project, doctor, sh, follow, fired } = await setUp();
    // A host with no marketplace takes a repository that is one plugin.
    const isBare = !hosts[host].emit.marketplace;
    const remote = makeProject({}, path.join(workspace.root, 'remote'));
    const publish = () => {
      fs.copySync(isBare ? project.path(`dist/${host}/acme`) : project.dir, remote.dir);
      for (const args of [
        ['init', '-b', 'main'],
        ['add', '-A'],
        ['commit', '-m', 'Publish'],
      ])
        remote.git(...args);
    };
    publish();
    for (const url of [REMOTE, REMOTE.replace(/\.git$/, '')])
      remote.git(
        'config',
        '--file',
        path.join(workspace.home, '.gitconfig'),
        '--add',
        `url.file://${remote.dir}.insteadOf`,
        url,
      );
    // Droid calls a marketplace after its repository.
    const id = host === 'droid' ? 'acme@hooks' : 'acme@acme';
    const marketplace = `${host} plugin marketplace add ${REMOTE} && ${host} plugin ${host === 'codex' ? 'add' : 'install'} ${id}`;
    await sh(isBare ? bareInstall(host) : marketplace);
    const [{ dir }] = await fired();
    expect(doctor().copies).toMatchObject([{ dir, how: 'cached', state: 'current' }]);

    project.write(source(host, 'SECOND')).generate();
    expect(doctor()).toMatchObject({ status: 1, copies: [{ state: 'drifted', drift: { changed: ['where'] } }] });
    publish();
    await follow('install-drift');
    expect(doctor().copies).toMatchObject([{ state: 'current' }]);
    expect(await fired()).toMatchObject([{ word: 'SECOND' }]);
  });

  if (DISABLING_HOSTS.includes(host))
    test('sees a plugin disabled, and enables it', async () => {
      const { workspace, doctor, sh, follow, fired } = await setUp();
      await follow('not-installed');
      const disable = hosts[host].emit.marketplace
        ? 'plugin disable acme@acme'
        : 'extensions disable acme --scope workspace';
      await sh(`${host} ${disable}`);
      expect(await fired()).toEqual([]);
      expect(doctor().codes).toEqual(['install-disabled']);
      await follow('install-disabled');
      expect(await fired()).toHaveLength(1);
      expect(runDoctor(workspace.project, workspace.home).copies).toMatchObject([{ enabled: true }]);
    });

  if (host === 'copilot')
    test('sees two installs that both fire, and removes one', async () => {
      const { project, doctor, sh, follow, fired } = await setUp();
      await follow('not-installed');
      await sh('copilot plugin install ./dist/copilot/acme');
      project.write(source(host, 'SECOND')).generate();
      await follow('install-drift');
      expect(await fired()).toMatchObject([{ word: 'SECOND' }, { word: 'SECOND' }]);
      expect(doctor().codes).toContain('double-wiring');
      await follow('double-wiring');
      expect(await fired()).toHaveLength(1);
      expect(doctor().copies).toMatchObject([{ how: 'in place', enabled: true }]);
    });

  if (host === 'codex')
    test('tells approved hooks from new and changed ones', async () => {
      const more = { own: { event: 'SessionStart', context: 'OWN', scope: 'project' } };
      const { workspace, project, doctor, follow } = await setUp({ more });
      const untrusted = (options?) =>
        doctor(options).findings.flatMap(({ code, severity, message }) =>
          code === 'untrusted-hooks' ? `${severity} ${message}` : [],
        );
      await follow('not-installed');
      expect(untrusted()).toEqual(
        [/acme@acme: .* never had/, /hooks.json: .* never had/, /not a trusted project/].map((text) =>
          expect.stringMatching(text),
        ),
      );
      await workspace.session({ steps, trustProject: true });
      expect(untrusted()).toEqual([]);
      expect(untrusted({ bin: [] })).toEqual([expect.stringMatching(/^warning .*could not be asked/)]);

      project.write({ 'src-hooks/README.md': 'Any byte counts.' }).generate();
      await follow('install-drift');
      expect(untrusted()).toEqual([expect.stringMatching(/^error acme@acme: .* changed after your approval/)]);
    });
});
