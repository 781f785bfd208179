import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { committed } from '../release/support.ts';
import { hostsWhere, perHost } from '../support/host-lists.ts';
import { describeHosts, HOST_NAMES, openHost } from '../support/hosts.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const edition = (name, registry = {}) =>
  pluginFiles(
    {
      greet: { event: 'SessionStart', context: `GREETING-${name}` },
      guard: { event: 'PreToolUse', matcher: 'Bash', code: `() => ({ deny: 'REFUSED-${name}' })` },
    },
    { hosts: HOST_NAMES, ...registry },
  );

/** Which edition's hooks took effect in a session, if any. */
async function editionIn(workspace, plugins = [], returning = false) {
  const ran = path.join(workspace.project, 'ran');
  fs.removeSync(ran);
  const steps = [{ tool: 'Bash', input: { command: 'touch ran' } }];
  const { requests, calls, problems } = await workspace.session({ plugins, steps, returning });
  expect(problems, String(problems)).toEqual([]);
  const greeted = /GREETING-(\w+)/.exec(requests.find(({ from }) => from === 'main').text)?.[1];
  expect(/REFUSED-(\w+)/.exec(calls[0].result)?.[1]).toBe(greeted);
  expect(fs.existsSync(ran)).toBe(!greeted);
  return greeted;
}

async function succeed(workspace, commands, options = {}) {
  for (const args of commands) {
    const { exitCode, stdout, stderr } = await workspace.run(args, options);
    expect(exitCode, `${args.join(' ')}: ${stdout}${stderr}`).toBe(0);
  }
}

const marketplaceVerbs = perHost('marketplace verbs', {
  claude: { install: ['install'], refresh: 'update', update: ['update'] },
  copilot: { install: ['install'], refresh: 'update', update: ['update'] },
  codex: { install: ['add'], refresh: 'upgrade', update: [] },
  droid: { install: ['install'], refresh: 'update', update: ['update'] },
});

const URL = 'http://127.0.0.1/team/acme.git';

/** The hosts want a web address. Git itself maps this one to a bare clone, so nothing has to listen. */
async function serve(workspace, repository) {
  const served = path.join(workspace.root, 'served/acme.git');
  repository.git('clone', '-q', '--bare', '.', served);
  await workspace.exec(['git', 'config', '--global', `url.file://${served}.insteadOf`, URL]);
  return served;
}

function fromMarketplace(host) {
  const { install, refresh, update } = marketplaceVerbs(host);
  const onPlugin = (verbs) => verbs.map((verb) => ['plugin', verb, 'acme@acme']);
  return {
    install: [['plugin', 'marketplace', 'add', URL], ...onPlugin(install)],
    update: [['plugin', 'marketplace', refresh, 'acme'], ...onPlugin(update)],
  };
}

const MARKETPLACE_HOSTS = hostsWhere(({ emit }) => emit.marketplace);

describeHosts(MARKETPLACE_HOSTS, 'the repository as a marketplace', (host) => {
  test('installs from git, runs, and updates to a new version', async () => {
    const workspace = await openHost(host);
    const repository = committed(edition('one'));
    const served = await serve(workspace, repository);
    const { install, update } = fromMarketplace(host);

    expect(await editionIn(workspace)).toBeUndefined();
    await succeed(workspace, install);
    expect(await editionIn(workspace)).toBe('one');

    repository.write(edition('two')).cli('version', 'patch');
    repository.commit();
    repository.git('push', '-q', served, 'main');
    await succeed(workspace, update);
    expect(await editionIn(workspace)).toBe('two');
  });
});

/** A host with no marketplace is given the branch itself. */
const FROM_BRANCH = {
  gemini: {
    install: [['extensions', 'install', URL, '--ref', 'hookwright/gemini/acme', '--consent']],
    update: [['extensions', 'update', 'acme']],
  },
  pi: { install: [['install', `${URL}@hookwright/pi/acme`]], update: [['update', '--extensions']] },
  // It has no command that updates, and fetches a package again once its copy is gone.
  opencode: {
    install: [['plugin', '--global', `acme@git+${URL}#hookwright/opencode/acme`]],
    update: [],
    cache: '.cache/opencode/packages',
  },
  qwen: {
    install: [['extensions', 'install', URL, '--ref', 'hookwright/qwen/acme', '--consent']],
    update: [['extensions', 'update', 'acme']],
  },
};

describeHosts(HOST_NAMES, 'a branch of the repository', (host) => {
  test('installs by URL, runs, and updates to a new version', async () => {
    // Gemini cannot read a remote's URL that has a space in it, as the mapped one would.
    const workspace = await openHost(host, { name: 'plain' });
    const registry = { hosts: [host], branches: true, repository: URL };
    const repository = committed(edition('one', registry));
    expect(repository.run('pack', '--branches').status).toBe(0);
    const served = await serve(workspace, repository);
    const { install, update, cache } = FROM_BRANCH[host] ?? fromMarketplace(host);

    await succeed(workspace, install);
    expect(await editionIn(workspace)).toBe('one');

    if (hosts[host].packaging?.approvesGitFolder) {
      // A commit that leaves the plugin as it is must not cost users their approval.
      repository.commit();
      repository.git('push', '-q', served, 'main');
      await succeed(workspace, update);
      expect(await editionIn(workspace, [], true)).toBe('one');
    }

    repository.write(edition('two', registry)).run('version', 'patch');
    repository.commit();
    expect(repository.run('pack', '--branches').status).toBe(0);
    repository.git('push', '-q', '--all', served);
    if (cache) fs.removeSync(path.join(workspace.home, cache));
    await succeed(workspace, update, { input: 'y\n', env: { PI_OFFLINE: '0' } });
    expect(await editionIn(workspace)).toBe('two');
  });
});

/** Each host's own way to take a folder. */
const FROM_FOLDER = {
  copilot: (folder) => [['plugin', 'install', folder]],
  gemini: (folder) => [['extensions', 'install', folder, '--consent']],
  pi: (folder) => [['install', folder]],
  opencode: (folder) => [['plugin', '--global', folder]],
  qwen: (folder) => [['extensions', 'install', folder, '--consent']],
};

describeHosts(HOST_NAMES, 'a release archive', (host) => {
  const packed = () => {
    const project = makeProject(edition('one')).generate();
    expect(project.run('pack').status).toBe(0);
    return project;
  };

  test('runs once it is unpacked', async () => {
    const workspace = await openHost(host);
    const folder = path.join(workspace.root, 'unpacked');
    execFileSync('unzip', ['-q', packed().path(`release/acme-${host}-1.0.0.zip`), '-d', folder]);
    expect(await editionIn(workspace)).toBeUndefined();
    await succeed(workspace, FROM_FOLDER[host]?.(folder) ?? []);
    expect(await editionIn(workspace, host in FROM_FOLDER ? [] : [folder])).toBe('one');
  });

  if (host === 'claude') {
    test('runs as it is', async () => {
      const workspace = await openHost(host);
      const zip = path.join(workspace.root, 'acme.zip');
      fs.copySync(packed().path('release/acme-claude-1.0.0.zip'), zip);
      expect(await editionIn(workspace, [zip])).toBe('one');
    });
  }

  if (host === 'pi') {
    test('runs once npm has installed the tarball', async () => {
      const workspace = await openHost(host);
      const tarball = packed().path('release/acme-pi-1.0.0.tgz');
      execFileSync('npm', ['install', '--offline', '--prefix', path.join(workspace.root, 'npm'), tarball]);
      await succeed(workspace, FROM_FOLDER.pi(path.join(workspace.root, 'npm/node_modules/acme')));
      expect(await editionIn(workspace)).toBe('one');
    });
  }
});
