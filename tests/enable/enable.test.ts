import fs from 'fs-extra';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { HOST_NAMES, hosts } from '../../build/hosts/index.ts';
import { committed, makeRepository } from '../release/support.ts';
import { makeProject, pluginFiles } from '../support/project.ts';
import { enableFrom, pluginRepository, SOURCE } from '../support/published.ts';

const FILES = HOST_NAMES.map((name) => hosts[name].rollout.file);
const HOOKS = { rules: { event: 'SessionStart', context: 'Rules.' } };
const GUARD = { event: 'PreToolUse', matcher: 'Bash', deny: 'No.' };
const source = (hooks = HOOKS, more = {}) => pluginFiles(hooks, { hosts: HOST_NAMES, ...more });
const workspace = (names, more = {}) => ({
  'src-hooks/registry.yaml': { name: 'team', version: '1.0.0', hosts: HOST_NAMES, plugins: names, ...more },
  ...Object.fromEntries(names.map((name) => [`src-hooks/${name}/registry.yaml`, { name, hooks: HOOKS }])),
});
const byHost = ({ hosts }, pick) => Object.fromEntries(hosts.map((host) => [host.name, pick(host)]));
const pluginsOf = (result) => byHost(result, ({ plugins }) => plugins.join());
const everywhere = (value) => Object.fromEntries(HOST_NAMES.map((name) => [name, value]));
const commandsOf = (result) =>
  byHost(result, ({ steps }) => steps.flatMap(({ commands = [] }) => commands.map((each) => each.join(' '))));
const geminiHandlers = (project) =>
  Object.values(project.json('.gemini/settings.json').hooks).flatMap((groups) =>
    groups.flatMap((group) => group.hooks.map(({ name }) => name)),
  );

const crlf = (text) => text.replaceAll('\n', '\r\n');
const USERS = {
  '.claude/settings.json': `{\n\t// Ours.\n\t"env": {\n\t\t"A": "1"\n\t},\n\t"enabledPlugins": {\n\t\t"other@elsewhere": true, // Keep.\n\t\t"old@acme": false\n\t}\n}\n`,
  '.github/copilot/settings.json': `\uFEFF${crlf('{\n    /* Ours. */\n    "allow": { "urls": ["a", "b"] }\n}')}`,
  '.codex/config.toml': crlf(
    `# Ours.\nbig = 9223372036854775807\nratio = 1.0\n\n[plugins."other@elsewhere"] # Keep.\nenabled = true\n\n[mcp_servers.db]\nargs = [ 'a',\n  'b', ]\n`,
  ),
  '.gemini/settings.json': `{\n  // Ours.\n  "hooksConfig": {\n    "disabled": [\n      "noisy"\n    ]\n  },\n  "hooks": {\n    "SessionStart": [\n      {\n        "hooks": [{ "name": "mine", "command": "sh dist/gemini/acme/x.sh" }]\n      }\n    ]\n  }\n}\n`,
  '.pi/settings.json': `{\n  "packages": [\n    "npm:other",\n    "../tools/acme"\n  ]\n}\n`,
};

test("adds to the user's files without changing a line's text, once, and --off gives the same bytes back", () => {
  const project = makeProject({ ...source(), ...USERS }).generate();
  const before = project.snapshot();
  expect(pluginsOf(project.run('enable'))).toEqual(everywhere('acme'));
  for (const [file, text] of Object.entries(USERS)) {
    const linesOf = (each) => each.split('\n').map((line) => line.replace(/,?\r?$/, ''));
    expect(linesOf(project.read(file))).toEqual(expect.arrayContaining(linesOf(text)));
    expect(/[^\r]\n/.test(project.read(file)), file).toBe(!text.includes('\r'));
  }

  const enabled = project.snapshot();
  expect(byHost(project.run('enable'), ({ file }) => file.state)).toEqual(everywhere('unchanged'));
  expect(project.run('generate').written).toEqual([]);
  expect(project.snapshot()).toEqual(enabled);
  project.run('enable', '--off');
  expect(project.snapshot()).toEqual(before);
});

test('shares its files with project hooks, and `generate` and `check` follow a change of the source', () => {
  const own = { event: 'SessionStart', context: 'Own.', scope: 'project' };
  const project = committed(source({ ...HOOKS, own }));
  project.run('enable');
  project.commit();
  expect(project.run('check', '--strict', '--rev', 'HEAD')).toMatchObject({ ok: true });

  project.write(source({ guard: GUARD }, { out: 'built' }));
  expect(project.run('check').problems).toEqual(
    expect.arrayContaining(
      ['.gemini/settings.json', '.pi/settings.json', 'opencode.json', '.qwen/settings.json'].map((path) =>
        expect.objectContaining({ path, state: 'stale' }),
      ),
    ),
  );
  expect(project.run('enable').codes).toEqual(['stale-output']);
  project.generate();
  expect(geminiHandlers(project)).toEqual(['built/gemini/acme/BeforeTool']);
  expect(project.json('.gemini/settings.json').hooksConfig).toEqual({ disabled: ['acme/BeforeTool'] });
  expect(project.json('.pi/settings.json')).toEqual({ packages: ['../built/pi/acme'] });
  expect(project.json('.claude/settings.json')).toMatchObject({ enabledPlugins: { 'acme@acme': true } });
  expect(project.run('check', '--strict').ok).toBe(true);
  expect(byHost(project.run('enable'), ({ file }) => file.state)).toEqual(everywhere('unchanged'));
});

test('--plugin leaves the other plugins as they are, and one that is gone is taken out', () => {
  const project = makeProject(workspace(['one', 'two', 'three'])).generate();
  expect(pluginsOf(project.run('enable', '--plugin', 'two'))).toEqual(everywhere('two'));
  project.run('enable', '--plugin', 'one');
  project.write(workspace(['two', 'three'])).generate();
  expect(pluginsOf(project.run('enable', '--plugin', 'three'))).toEqual(everywhere('two,three'));
  expect(pluginsOf(project.run('enable', '--off', '--plugin', 'two', '--host', 'pi'))).toEqual({ pi: 'three' });
  expect(project.run('enable', '--plugin', 'tow').codes).toEqual(['usage']);
  project.run('enable', '--off');
  expect(FILES.filter(project.has)).toEqual([]);
});

test("on Gemini, servers run from the output, the user's own stay, and what needs the extension is named", () => {
  const server = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.js'] };
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { docs: server, db: server } }),
    'server.js': '',
    'skills/deploy/SKILL.md': '---\nname: deploy\ndescription: Deploys.\n---\nDeploy.\n',
  };
  const project = makeProject(source(HOOKS, { files, hosts: ['gemini'] })).generate();
  project.write({ '.gemini/settings.json': '{ "mcpServers": { "db": { "command": "mine" } } }' });
  const [{ steps }] = project.run('enable').hosts;
  expect(steps[1].text).toContain(`acme's skills, server "db"`);
  const settings = project.json('.gemini/settings.json');
  expect(settings.mcpServers).toMatchObject({
    db: { command: 'mine' },
    docs: { args: ['./dist/gemini/acme/server.js'] },
  });

  settings.hooks.SessionStart[0].hooks.push({ name: 'mine', command: 'true' });
  project.write({ '.gemini/settings.json': JSON.stringify(settings) }).run('enable', '--off');
  expect(geminiHandlers(project)).toEqual(['mine']);
  expect(project.json('.gemini/settings.json').mcpServers).toEqual({ db: { command: 'mine' } });
});

test('after a move to branches, no entry names the output that is no longer committed', () => {
  const project = makeProject(source()).generate();
  project.run('enable');
  project.write(source(HOOKS, { branches: true, repository: SOURCE })).generate();
  expect(project.has('.gemini/settings.json')).toBe(false);
  expect(project.json('.pi/settings.json').packages).toEqual([`git:${SOURCE}@hookwright/pi/acme`]);
  expect(project.run('enable').codes).toEqual(['marketplace-clash']);
  expect(commandsOf(project.run('enable', '--force')).gemini).toEqual([
    `gemini extensions install ${SOURCE} --ref hookwright/gemini/acme`,
  ]);
  expect(project.json('.claude/settings.json').extraKnownMarketplaces.acme).toEqual({
    source: { source: 'git', url: SOURCE },
  });

  const moved = 'http://127.0.0.1/other/hooks.git';
  project
    .write(source(HOOKS, { branches: true, repository: moved }))
    .generate()
    .run('enable', '--force');
  expect(project.json('.pi/settings.json').packages).toEqual([`git:${moved}@hookwright/pi/acme`]);
});

test('--source reads what a repository has published, and says what a host cannot fetch', () => {
  const project = makeRepository({ 'app/.keep': '' });
  const fromFolders = enableFrom(pluginRepository(source()).dir, project, '-C', 'app');
  expect(pluginsOf(fromFolders)).toEqual({ ...everywhere('acme'), gemini: '', pi: '', opencode: '', qwen: '' });
  expect(commandsOf(fromFolders).pi).toEqual([
    `git clone ${SOURCE} acme-source`,
    'pi install ./acme-source/dist/pi/acme',
  ]);
  expect(parse(project.read('.codex/config.toml'))).toEqual({
    marketplaces: { acme: { source_type: 'git', source: SOURCE } },
    plugins: { 'acme@acme': { enabled: true } },
  });

  const branches = pluginRepository(workspace(['one', 'two'], { branches: true, repository: SOURCE }));
  const fromBranches = enableFrom(branches.dir, project);
  expect(pluginsOf(fromBranches)).toEqual({ ...everywhere('one,two'), gemini: '', pi: 'one', qwen: '' });
  expect(commandsOf(fromBranches).pi).toContain(`git clone --branch hookwright/pi/two ${SOURCE} two`);
  expect(Object.keys(project.json('.claude/settings.json').enabledPlugins)).toEqual([
    'acme@acme',
    'one@team',
    'two@team',
  ]);
  expect(enableFrom(project.path('absent'), project).codes).toEqual(['git-failed']);
});

test.each([
  ['{"a":[1,2]}', '{"a":[1,2], "packages": ["../dist/pi/acme"]}'],
  ['{ "packages": ["a"] }', '{ "packages": ["a", "../dist/pi/acme"] }'],
  ['{ "packages": [\n  "a" // Mine.\n] }', '{ "packages": [\n  "a", // Mine.\n  "../dist/pi/acme"\n] }'],
])('%j keeps its layout', (before, after) => {
  const project = makeProject({ ...source(HOOKS, { hosts: ['pi'] }), '.pi/settings.json': before }).generate();
  project.run('enable');
  expect(project.read('.pi/settings.json')).toBe(after);
  project.run('enable', '--off');
  expect(project.read('.pi/settings.json')).toBe(before);
});

test('TOML is edited in place where a table cannot be added below', () => {
  const text = (entries) => `plugins = { ${entries} } # Ours.\n`;
  const files = {
    ...source(HOOKS, { hosts: ['codex'] }),
    '.codex/config.toml': text('"acme@acme" = { enabled = false }'),
  };
  const project = makeProject(files).generate();
  project.run('enable');
  expect(project.read('.codex/config.toml')).toBe(text('"acme@acme" = { enabled = true }'));
});

test("a change to a TOML entry keeps the ends of the user's other lines", () => {
  const text = (isOn) =>
    `model = "a"  \n \nnotes = """\nkept \r\n"""\n\n[plugins."acme@acme"] \nenabled = ${isOn}\n\n[tui]\t\nx = 1 # Mine. \n`;
  const project = makeProject({ ...source(HOOKS, { hosts: ['codex'] }), '.codex/config.toml': text(false) }).generate();
  project.run('enable');
  expect(project.read('.codex/config.toml')).toBe(text(true));
  project.run('enable', '--off');
  expect(project.read('.codex/config.toml')).toBe(text(true).replace(/\[plugins.*\n.*\n\n/, ''));
});

test('a marketplace that is pinned to a ref stays so', () => {
  const pinned = { acme: { source: { source: 'git', url: SOURCE.replace('.git', ''), ref: 'v1' }, autoUpdate: false } };
  const project = makeProject(source(HOOKS, { branches: true, repository: SOURCE })).generate();
  project.write({ '.claude/settings.json': JSON.stringify({ extraKnownMarketplaces: pinned }) }).run('enable');
  expect(project.json('.claude/settings.json')).toMatchObject({
    extraKnownMarketplaces: pinned,
    enabledPlugins: { 'acme@acme': true },
  });
});

test('refuses what it cannot edit or commit, and then changes no file', () => {
  const project = makeProject(source()).generate();
  const refusal = (files, ...args) => {
    const before = project.write(files).snapshot();
    const { status, codes } = project.run('enable', ...args);
    expect(project.snapshot()).toEqual(before);
    for (const file of Object.keys(files)) project.remove(file);
    return `${status} ${codes}`;
  };
  expect(refusal({ '.codex/config.toml': '[plugins\n' })).toBe('2 bad-toml');
  expect(refusal({ '.codex/config.toml': '[marketplaces.acme]\nsource = "/x"\n' })).toBe('2 marketplace-clash');
  expect(refusal({ '.pi/settings.json': '{ "packages": ' })).toBe('2 bad-json');
  expect(refusal({ '.pi/settings.json': '{ "packages": "../a" }' })).toBe('2 bad-json');
  expect(refusal({ '.gemini/settings.json': '{ "hooksConfig": { "disabled": "all" } }' })).toBe('2 bad-json');
  for (const url of ['https://token@127.0.0.1/a/b.git', '../hooks', 'ext::true'])
    expect(refusal({}, '--source', url)).toBe('2 usage');
  fs.symlinkSync(makeProject().dir, project.path('.github/copilot'));
  expect(refusal({})).toBe('2 outside-project');
});

test('warns of a settings file that git ignores', () => {
  const project = makeRepository({ ...source(), '.gitignore': '.claude/\n' }).generate();
  expect(project.run('enable').diagnostics).toMatchObject([
    { code: 'ignored-settings', file: '.claude/settings.json' },
  ]);
});
