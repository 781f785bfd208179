import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { readPage } from '../../build/adapter/front-matter.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

/** The order of the levels that these tests spell out. */
const HOSTS = ['claude', 'copilot', 'codex', 'gemini', 'pi'];

const page = (fields, body = 'Do it.') => `---\ndescription: Does it.\n${fields}\n---\n${body}\n`;
const saying = (level, text) => ({ level, reasons: expect.arrayContaining([expect.stringContaining(text)]) });

/** Builds a plugin for every host, and gives its audit's cells by name and host, and readers of its output. */
function build(registry) {
  const project = makeProject(pluginFiles({}, { hosts: HOSTS, ...registry })).generate();
  const rows = Object.fromEntries(project.run('audit').plugins[0].components.map(({ name, hosts }) => [name, hosts]));
  const read = (host, file) => project.read(`dist/${host}/acme/${file}`);
  return {
    project,
    rows,
    read,
    levels: (name) => HOSTS.map((host) => rows[name][host].level).join(' '),
    json: (host, file) => JSON.parse(read(host, file)),
    page: (host, file) => readPage(read(host, file)),
    list: (host, folder) => project.list(`dist/${host}/acme/${folder}`),
  };
}
const CLAUDE_MANIFEST = '.claude-plugin/plugin.json';

test("each of Claude's other folders and fields has a row, and so has an unknown field", () => {
  const { levels, rows, read } = build({
    manifest: {
      claude: { dependencies: ['base'], displayName: 'Acme', novelty: 1, experimental: { themes: 'looks' } },
    },
    files: {
      'bin/acme-tool': '#!/bin/sh\n',
      'skills/use/SKILL.md': page('', 'Run `acme-tool --all`.'),
      'skills/prose/SKILL.md': page('', 'Say what acme-tool is.'),
      'output-styles/terse.md': page(''),
      'monitors/monitors.json': '[]',
      'looks/dark.json': '{}',
      'policies/deny.toml': '',
      '.lsp.json': JSON.stringify({ go: { command: 'gopls', extensionToLanguage: { '.go': 'go' } } }),
    },
  });
  for (const name of ['output styles', 'monitors', 'themes', 'dependencies'])
    expect(levels(name)).toBe('native unsupported unsupported unsupported unsupported');
  expect(levels('LSP servers')).toBe('native emulated unsupported unsupported unsupported');
  expect(levels('bin/')).toBe('native degraded degraded degraded degraded');
  expect(levels('policies/')).toBe('skipped skipped skipped degraded skipped');
  expect(levels('manifest field novelty')).not.toContain('native');
  expect(rows).not.toHaveProperty('manifest field displayName');
  expect(read('codex', 'skills/use/SKILL.md')).toContain('Not on PATH: `acme-tool`');
  expect(levels('prose')).toBe('native native native native native');
});

test('a front-matter key is kept, converted or named', () => {
  const plain = page('name: plain\nmodel: inherit\nuser-invocable: true\nlicense: MIT');
  const {
    rows,
    levels,
    read,
    page: built,
    list,
  } = build({
    files: {
      'skills/plain/SKILL.md': plain,
      'skills/forked/SKILL.md': page('context: fork\ntier: 2\nwhen_to_use: On request.'),
      'skills/ship/SKILL.md': page('disable-model-invocation: true'),
      'skills/read/SKILL.md': page('disable-model-invocation: true'),
      'start.sh': 'cat skills/read/SKILL.md',
      'skills/deploy/SKILL.md': page('disable-model-invocation: true'),
      'skills/deploy/agents/openai.yaml': 'interface: { display_name: Deploy }',
      'skills/wordy/SKILL.md': `---\ndescription: ${'😀'.repeat(1025)}\n---\n`,
      'skills/again/SKILL.md': `\uFEFF${page('name: wordy').replaceAll('\n', '\r\n')}`,
    },
  });
  expect(levels('plain')).toBe('native native native native native');
  for (const host of HOSTS) expect(read(host, 'skills/plain/SKILL.md')).toBe(plain);
  expect(rows.forked.pi).toMatchObject(saying('degraded', '`context` is not heeded'));
  expect(rows.forked.pi).toMatchObject(saying('degraded', '`tier` is not a key'));
  expect(rows.forked.claude.notes).toEqual([expect.stringContaining('`tier`')]);
  expect(built('pi', 'skills/forked/SKILL.md').fields.description).toBe('Does it. - On request.');

  expect(levels('ship')).toBe('native native native emulated native');
  expect(list('gemini', 'commands')).toEqual(['ship.toml']);
  expect(list('gemini', 'skills')).not.toContain('ship/SKILL.md');
  expect(rows.deploy.gemini).toMatchObject(saying('degraded', 'the model can start it'));
  expect(read('codex', 'skills/deploy/agents/openai.yaml')).toMatch(/Deploy[\s\S]*allow_implicit_invocation: false/);

  expect(built('copilot', 'skills/wordy/SKILL.md').fields.description).toBe(`${'😀'.repeat(1023)}…`);
  expect(rows.wordy.copilot).toMatchObject(saying('degraded', '1024'));
  const names = ['again', 'wordy'].map((name) => built('copilot', `skills/${name}/SKILL.md`).fields.name);
  expect(new Set(names).size).toBe(2);
  expect(built('codex', 'skills/again/SKILL.md').fields.description).toBe('Does it.');
});

test("an agent's tools and model are the host's own, or it becomes a skill", () => {
  const {
    rows,
    page: built,
    list,
  } = build({
    files: {
      'agents/clerk.md': page(
        'model: haiku\ntools: Read, LSP, mcp__plugin_acme_db__query, mcp__github',
        'Use ${name}.',
      ),
      'agents/reader.md': page('disallowedTools: [Write, Edit, mcp__plugin_acme_db__drop]'),
      'skills/clerk/SKILL.md': page(''),
      '.mcp.json': '{ "db": { "command": "db" } }',
    },
  });
  expect(built('copilot', 'agents/clerk.md').fields).toEqual({
    name: 'clerk',
    description: 'Does it.',
    tools: ['view', 'LSP', 'db/query', 'github/*'],
  });
  expect(built('gemini', 'agents/clerk.md')).toMatchObject({
    fields: { tools: ['read_file', 'mcp_db_query', 'mcp_github_*'] },
    body: 'Use ${ name }.\n',
  });
  for (const host of ['copilot', 'gemini']) {
    const { tools } = built(host, 'agents/reader.md').fields;
    expect(tools.join(' ')).toMatch(/view|read_file/);
    expect(tools.join(' ')).not.toMatch(/create|edit|patch|write_file|replace|db|mcp/);
  }
  expect(list('pi', 'skills')).toEqual(['clerk-agent/SKILL.md', 'clerk/SKILL.md', 'reader/SKILL.md']);
  expect(list('pi', 'agents')).toEqual(['clerk.md', 'reader.md']);
  expect(rows.clerk.copilot).toMatchObject(saying('degraded', '`model`'));
  expect(rows.clerk.gemini).toMatchObject(saying('degraded', 'does not get LSP'));
  expect(rows.reader.codex).toMatchObject(saying('degraded', 'those tools stay available'));
});

test('a TOML twin is for Gemini alone, and a command that is only TOML is written for the others', () => {
  const twin = 'prompt = "By hand"\n';
  const { rows, levels, read, list, json } = build({
    manifest: { claude: { commands: ['./commands/greet.md'] } },
    files: {
      'commands/greet.md': page(''),
      'commands/greet.toml': twin,
      'commands/git/wave.toml': 'description = "Waves."\nprompt = "Wave at {{args}}"\n',
      'commands/diff.toml': 'prompt = "!{git diff {{args}}}"\n',
      'commands/broken.toml': 'prompt = ',
    },
  });
  expect(read('gemini', 'commands/greet.toml')).toBe(twin);
  expect(rows.greet.gemini.notes).toEqual([expect.stringContaining('kept by hand')]);
  expect(list('claude', 'commands')).toEqual(['git-wave.md', 'greet.md']);
  expect(read('claude', 'commands/git-wave.md')).toContain('Wave at $ARGUMENTS');
  expect(json('claude', CLAUDE_MANIFEST).commands).toContain('./commands/git-wave.md');
  expect(levels('diff')).toBe('unsupported unsupported unsupported native unsupported');
  expect(levels('broken')).toBe('unsupported unsupported unsupported unsupported unsupported');
});

test("commands that Claude's manifest maps by name reach the other hosts", () => {
  const text = 'Say """ and \\ and \u007f to $ARGUMENTS';
  const commands = { hi: { content: text, description: 'Greets.' }, bye: { source: './texts/b.md' } };
  const { read, list } = build({ manifest: { claude: { commands } }, files: { 'texts/b.md': 'Bye.' } });
  expect(parseToml(read('gemini', 'commands/hi.toml'))).toEqual({
    description: 'Greets.',
    prompt: text.replace('$ARGUMENTS', '{{args}}'),
  });
  expect(list('pi', 'commands')).toEqual(['bye.md', 'hi.md']);
});

test('a manifest that its host would refuse is repaired', () => {
  const project = makeProject(
    pluginFiles(
      {},
      {
        name: 'Acme_1.x',
        hosts: ['claude', 'gemini'],
        manifest: { claude: { agents: './team/', skills: 'more', userConfig: { key: { type: 'string' } } } },
        files: { 'team/a.md': page(''), 'team/deep/b.md': page(''), 'more/s/SKILL.md': page('') },
      },
    ),
  ).generate();
  expect(project.json(`dist/claude/Acme_1.x/${CLAUDE_MANIFEST}`)).toMatchObject({
    agents: ['./team/a.md', './team/deep/b.md'],
    skills: './more',
    userConfig: { key: { type: 'string', title: 'key', description: 'key' } },
  });
  expect(project.json('dist/gemini/Acme_1.x/gemini-extension.json').name).toBe('Acme-1-x');
});

test.each([
  [{ manifest: { claude: { skills: '../shared' } } }, 'bad-manifest', '"skills"'],
  [{ manifest: { claude: { mcpServers: { db: { args: [] } } } } }, 'bad-manifest', '"mcpServers"'],
  [{ manifest: { claude: { userConfig: { key: { secret: true } } } } }, 'bad-manifest', '"userConfig.key"'],
  [{ homepage: 'acme.example' }, 'bad-manifest', '"homepage"'],
  [{ manifest: { claude: { agents: ['./gone.md'] } } }, 'manifest-path', 'gone.md'],
])('what cannot be repaired is named, with its line (%j)', (registry, code, text) => {
  expect(makeProject(pluginFiles({}, registry)).run('generate').diagnostics).toEqual([
    expect.objectContaining({ code, message: expect.stringContaining(text), line: expect.any(Number) }),
  ]);
});

test("options become each host's own settings, and no secret's default ships", () => {
  const headers = { Authorization: 'Bearer ${user_config.token}' };
  const { project, rows, levels, json, read } = build({
    options: {
      'line-length': { type: 'number', default: 80, description: 'The limit.' },
      tags: { type: 'list' },
      tier: { type: 'string', default: 'gold', locked: true },
      token: { type: 'string', secret: true },
    },
    manifest: { claude: { userConfig: { token: { title: 'Token', default: 'S3CRET' } } } },
    files: {
      'skills/style/SKILL.md': page('', '${user_config.line-length} ${user_config.tier} ${user_config.typo}'),
      '.mcp.json': JSON.stringify({ api: { type: 'http', url: 'https://${user_config.tier}.example', headers } }),
    },
  });
  expect(json('claude', CLAUDE_MANIFEST).userConfig).toEqual({
    line_length: { type: 'number', title: 'line-length', description: 'The limit.', default: 80 },
    tags: { type: 'string', multiple: true, title: 'tags', description: 'tags' },
    token: { type: 'string', title: 'Token', description: 'token', sensitive: true },
  });
  expect(json('gemini', 'gemini-extension.json').settings).toMatchObject([
    { name: 'line-length', description: 'The limit. (default: 80)', envVar: 'CLAUDE_PLUGIN_OPTION_LINE_LENGTH' },
    { name: 'tags' },
    { name: 'token', sensitive: true },
  ]);
  expect(Object.values(project.snapshot('dist')).join()).not.toContain('S3CRET');
  expect(levels('token')).toBe('native emulated emulated native emulated');

  expect(read('claude', 'skills/style/SKILL.md')).toContain('${user_config.line_length} gold');
  expect(read('pi', 'skills/style/SKILL.md')).toContain('80 gold');
  expect(rows.style.pi).toMatchObject(saying('degraded', 'the default of option `line-length`'));
  expect(rows.style.claude).toMatchObject(saying('degraded', '`${user_config.typo}` names no option'));
  expect(json('codex', '.mcp.json').mcpServers.api).toMatchObject({
    url: 'https://gold.example',
    bearer_token_env_var: 'CLAUDE_PLUGIN_OPTION_TOKEN',
  });
  expect(rows.api.codex).toMatchObject(saying('degraded', 'only from the variable CLAUDE_PLUGIN_OPTION_TOKEN'));
});

test("a server's lost settings and a clash of its name are reported", () => {
  const servers = {
    db: { command: 'db' },
    feed: { type: 'sse', url: 'https://feed.example', headersHelper: 'sign' },
    cache: { command: 'cache', args: ['${CLAUDE_PLUGIN_DATA}'] },
  };
  const project = makeProject({
    'src-hooks/registry.yaml': { name: 'all', version: '1.0.0', hosts: HOSTS, plugins: ['a', 'b'] },
    'src-hooks/a/registry.yaml': { name: 'a' },
    'src-hooks/a/.mcp.json': JSON.stringify(servers),
    'src-hooks/b/registry.yaml': { name: 'b' },
    'src-hooks/b/.mcp.json': JSON.stringify({ db: servers.db }),
  });
  const [db, feed, cache] = project.run('audit').plugins[0].components.map(({ hosts }) => hosts);
  expect(db).toMatchObject({ claude: { level: 'native' }, copilot: saying('degraded', 'b has a server of this name') });
  expect(feed).toMatchObject({ codex: saying('unsupported', '`sse`'), gemini: saying('degraded', 'headersHelper') });
  expect(cache).toMatchObject({ gemini: saying('degraded', 'CLAUDE_PLUGIN_DATA'), pi: { level: 'native' } });
});
