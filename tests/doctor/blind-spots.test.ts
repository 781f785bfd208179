import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { installs as pi } from '../../build/hosts/pi/installs.ts';
import { runDoctor } from '../support/doctor.ts';
import { buildPlugin, makeProject } from '../support/project.ts';

const json = JSON.stringify;

test('a folder or record that cannot be read is an error, on each host', () => {
  const home = makeProject();
  const folders = [
    '.claude/skills',
    '.copilot/installed-plugins',
    '.gemini/extensions',
    '.pi/agent/extensions',
    '.codex/config.toml',
  ];
  // A link to itself cannot be read by anyone, root included.
  for (const folder of folders) {
    fs.ensureDirSync(home.path(`${folder}/..`));
    fs.symlinkSync(home.path(folder), home.path(folder));
  }
  const { status, findings } = runDoctor(makeProject().dir, home.dir);
  expect(status).toBe(1);
  expect(findings).toEqual(
    expect.arrayContaining(
      folders.map((folder) =>
        expect.objectContaining({ code: 'unreadable-record', message: expect.stringContaining(`${folder} cannot`) }),
      ),
    ),
  );
});

test('a plugin that is turned on and nowhere to be found is reported, whoever built it', () => {
  const enabledPlugins = { 'lost@team': true, 'off@team': false };
  const home = makeProject({
    '.claude/settings.json': json({ enabledPlugins: { ...enabledPlugins, 'own@builtin': true } }),
    '.copilot/settings.json': json({ enabledPlugins }),
    '.codex/config.toml': '[plugins."lost@team"]\nenabled = true\n',
    '.gemini/extensions/lost/.gemini-extension-install.json': json({ type: 'link', source: '/no/such/lost' }),
    '.pi/agent/settings.json': json({ packages: ['npm:lost'] }),
  });
  const { findings } = runDoctor(makeProject().dir, home.dir);
  expect(findings).toEqual(
    Array(5).fill(expect.objectContaining({ code: 'install-absent', message: expect.stringContaining('lost') })),
  );
});

test('says whether the folder is trusted, or that it cannot tell', () => {
  const project = buildPlugin({ rules: { event: 'SessionStart', context: 'Rules.' } }, { hosts: ['claude', 'pi'] });
  project.run('enable');
  const home = makeProject({ 'bin/claude': '#!/bin/sh\n', 'bin/pi': '#!/bin/sh\n' });
  for (const name of home.list('bin')) fs.chmodSync(home.path(`bin/${name}`), 0o755);
  const doctor = () => runDoctor(project.dir, home.dir, { bin: [home.path('bin')] });
  const untrusted = ({ findings }) => findings.flatMap(({ code, host }) => (code === 'untrusted-hooks' ? host : []));

  const before = doctor();
  expect(untrusted(before)).toEqual(['pi']);
  expect(before.hosts[0].unseen).toEqual([expect.stringContaining('whether you trust this folder')]);
  home.write({ '.pi/agent/trust.json': json({ [fs.realpathSync(project.path('..'))]: true }) });
  expect(untrusted(doctor())).toEqual([]);
});

// Each folder is the one that pi's own parser gives for the source. Nothing is fetched.
test.each([
  ['git:github.com/team/hooks@hookwright/pi/acme', 'github.com/team/hooks'],
  ['git:git@git.example.com:team/sub/hooks.git@v1', 'git.example.com/team/sub/hooks'],
  ['ssh://git@git.example.com:2222/team/hooks.git', 'git.example.com/team/hooks'],
  ['git:gitlab:team/hooks', 'gitlab.com/team/hooks'],
  ['git:team/hooks', 'github.com/team/hooks'],
])("pi's %s is in git/%s", (source, folder) => {
  const home = makeProject({ '.pi/agent/settings.json': json({ packages: [source] }) });
  const [{ dir }] = pi.copies({ home: home.dir, project: home.dir, env: {}, unreadable: new Set() });
  expect(dir).toBe(home.path(`.pi/agent/git/${folder}`));
});
