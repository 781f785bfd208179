import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { readConfig } from '../../build/hosts/codex/config.ts';
import { runDoctor } from '../support/doctor.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const HOOKS = {
  rules: { event: 'SessionStart', context: 'Rules.' },
  guard: { event: 'PreToolUse', matcher: 'Bash', code: '() => undefined' },
  format: { event: 'PostToolUse', matcher: 'Write', script: 'format-code.sh' },
};
const files = { 'format-code.sh': '#!/bin/sh\ntrue\n' };
const source = (hooks = HOOKS, more = {}) => pluginFiles(hooks, { files, hosts: ['claude'], ...more });
const COPY = '.claude/plugins/cache/team/acme/1.0.0';

/** A project, and a home whose records are as Claude Code writes them for a marketplace in git. */
function installed(hooks = HOOKS) {
  const project = makeProject(source(hooks)).generate();
  const home = makeProject();
  fs.copySync(project.path('dist/claude/acme'), home.path(COPY));
  const plugins = { 'acme@team': [{ scope: 'user', installPath: home.path(COPY) }] };
  const settings = (more = {}) =>
    home.write({ '.claude/settings.json': JSON.stringify({ enabledPlugins: { 'acme@team': true }, ...more }) });
  settings().write({ '.claude/plugins/installed_plugins.json': JSON.stringify({ version: 2, plugins }) });
  const editManifest = (edit) => {
    const manifest = home.json(`${COPY}/hooks/hooks.json`);
    edit(manifest.hooks);
    home.write({ [`${COPY}/hooks/hooks.json`]: JSON.stringify(manifest) });
  };
  const doctor = (options?) => runDoctor(project.dir, home.dir, options);
  return { project, home, settings, editManifest, doctor, drift: () => doctor().copies[0].drift };
}

test('a version, JSON layout and what the host or Python adds are no drift, and nothing is written', () => {
  const { project, home, editManifest, doctor } = installed();
  project.write(source(HOOKS, { version: '2.0.0' })).generate();
  editManifest(() => {});
  home.write({ [`${COPY}/.in_use/42`]: '', [`${COPY}/__pycache__/x.pyc`]: '' });
  const before = [home.snapshot(), project.snapshot()];
  expect(doctor()).toMatchObject({ status: 0, findings: [], copies: [{ state: 'current', version: '1.0.0' }] });
  expect([home.snapshot(), project.snapshot()]).toEqual(before);
});

test('names the hooks that differ behind equal command lines and an equal version', () => {
  const { project, doctor } = installed({ ...HOOKS, old: { event: 'PreToolUse', matcher: 'Bash', code: '() => {}' } });
  project.write(source({ ...HOOKS, fresh: { event: 'PreToolUse', matcher: 'Bash', code: '() => {}' } }));
  expect(doctor()).toMatchObject({
    status: 1,
    codes: ['stale-output', 'install-drift'],
    copies: [{ drift: { missing: ['fresh'], extra: ['old'], changed: [], unwired: [] } }],
  });
});

test.each([
  ['format-code.sh', ['format']],
  ['hookwright/handlers/PreToolUse.cjs', ['guard']],
  ['hookwright/run.sh', []],
  ['hooks.json', []],
])('an edit of the installed %s is drift', (file, changed) => {
  const { home, drift } = installed();
  fs.appendFileSync(home.path(`${COPY}/${file}`), '\n#');
  expect(drift()).toMatchObject({ changed, files: [file] });
});

test('a manifest that lost an entry, or has another matcher, is drift', () => {
  const { editManifest, drift } = installed();
  editManifest((hooks) => {
    delete hooks.PreToolUse;
    hooks.PostToolUse[0].matcher = 'Read';
  });
  expect(drift()).toMatchObject({ unwired: ['guard'], changed: ['format'] });
});

test('outside a project, a copy is held to its own list', () => {
  const { home, editManifest } = installed();
  const doctor = () => runDoctor(home.dir, home.dir);
  expect(doctor()).toMatchObject({ status: 0, copies: [{ state: 'intact' }] });
  editManifest((hooks) => delete hooks.PreToolUse);
  home.remove(`${COPY}/format-code.sh`);
  expect(doctor().copies).toMatchObject([
    { state: 'damaged', drift: { unwired: ['guard'], files: ['hooks/hooks.json', 'format-code.sh'] } },
  ]);
});

test('reports a copy that is gone, hooks that are off, and records or source that cannot be read', () => {
  const { project, home, settings, doctor } = installed();
  settings({ disableAllHooks: true }).remove(COPY);
  expect(doctor().codes).toEqual(['install-missing', 'hooks-off']);
  home.write({ '.claude/plugins/installed_plugins.json': '{' });
  project.write({ 'src-hooks/registry.yaml': 'name: [' });
  expect(doctor().codes).toEqual(['bad-yaml', 'unreadable-record']);
});

test('finds an old hand-written copy in settings, and passes over other hooks', () => {
  const { settings, doctor } = installed();
  const wire = (event, command) => settings({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
  wire('PostToolUse', 'TOKEN=hidden python3 "$HOME/.claude/hooks/format_code.py"');
  const { findings } = doctor();
  expect(findings).toMatchObject([{ code: 'double-wiring', message: expect.stringContaining('acme/format') }]);
  expect(JSON.stringify(findings)).not.toContain('hidden');
  for (const other of [
    ['Stop', '~/format-code.sh'],
    ['PreToolUse', 'echo guard'],
  ]) {
    wire(...other);
    expect(doctor().codes).toEqual([]);
  }
});

test("finds a plugin beside the project's own wiring, unless both copies share the hook", () => {
  const scoped = (scope) => ({ ...HOOKS, guard: { ...HOOKS.guard, scope } });
  expect(installed(scoped('both')).doctor().codes).toEqual([]);
  for (const scope of ['both', 'project']) {
    const { project, doctor } = installed();
    project.write(source(scoped(scope))).generate();
    expect(doctor().codes).toEqual(['install-drift', 'double-wiring']);
  }
});

test('counts only recent failures, across both log files', () => {
  const { home, doctor } = installed();
  const line = (days, level, text) =>
    `${JSON.stringify({ time: new Date(Date.now() - days * 864e5), level, hook: 'guard', text })}\n`;
  home.write({
    '.claude/plugins/data/acme-team/hookwright.log.1': line(9, 'error', 'old') + line(2, 'error', 'first'),
    '.claude/plugins/data/acme-team/hookwright.log': `${line(1, 'error', 'last')}${line(0, 'info', 'fine')}{"cut`,
  });
  expect(doctor().findings).toMatchObject([{ message: expect.stringMatching(/acme\/guard failed 2 times.*: last$/) }]);
});

test("checks Node, interpreters and the host's version, and shows the host none of the user's variables", () => {
  const { home, doctor } = installed({ ...HOOKS, format: { ...HOOKS.format, interpreter: 'no-such-shell' } });
  const programs = makeProject({
    node: '#!/bin/sh\necho v16.20.0',
    claude: `#!/bin/sh\n[ -z "$PRIVATE" ] && [ "$HOME" != '${home.dir}' ] && echo '1.2.3 (Claude Code)'`,
  });
  for (const name of ['node', 'claude']) fs.chmodSync(programs.path(name), 0o755);
  expect(doctor({ bin: [programs.dir], env: { PRIVATE: '1' } }).findings.map(({ message }) => message)).toEqual(
    [/node is version 16.20.0/, /no-such-shell.*acme\/format/, /claude is version 1.2.3/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test("reads Codex's config however it is laid out", () => {
  const text = `\uFEFFnotes = """\n[plugins."no@no"]\n"""\nargs = [["a"], "]"] # [x]\nfeatures.hooks = false
[plugins]\n"a@m" = { enabled = false, sub = { n = 1.5 } }\n[plugins.'b@m'] # mine\nenabled = true
[[servers]]\nname = "x"\n[hooks.state."C:\\\\p:stop:0:0"]\ntrusted_hash = "sha256:1"\n`;
  const { dir } = makeProject({ '.codex/config.toml': text.replaceAll('\n', '\r\n') });
  const { features, plugins, hooks } = readConfig({ home: dir, env: {} });
  expect(Object.keys(plugins)).toEqual(['a@m', 'b@m']);
  expect({ features, plugins, hooks }).toMatchObject({
    features: { hooks: false },
    plugins: { 'a@m': { enabled: false }, 'b@m': { enabled: true } },
    hooks: { state: { 'C:\\p:stop:0:0': { trusted_hash: 'sha256:1' } } },
  });
});
