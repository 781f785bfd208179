import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { adoptInPlace, claudePlugin, groups, page, ROOT } from './support.ts';

const shipped = (project, dir) =>
  project.list(dir).filter((file) => !/^(hookwright|\.claude-plugin)\/|hooks\.json$/.test(file));
const marketplace = (...plugins) => ({
  '.claude-plugin/marketplace.json': { name: 'shop', owner: { name: 'Acme' }, plugins },
});
const skill = (name, body?) => ({ [`skills/${name}/SKILL.md`]: page(`name: ${name}\ndescription: Does it`, body) });

test('a repository ships what its hooks, pages and servers use, and the rest is listed', () => {
  const used = {
    '.mcp.json': { mcpServers: { db: { command: 'node', args: [`${ROOT}/server/db.js`] } } },
    LICENSE: '',
    'build/lib.js': '',
    'commands/build.md': `Run ${ROOT}/tools/make.sh, then copy ~/.claude/plugins/acme/starters/a.txt.`,
    'prompts/a.txt': '',
    'rules/all.json': '',
    'server/db.js': '',
    'src/hooks/load-me.js': "require('../../rules/all.json');",
    'src/hooks/start.js': `require('../../build/lib.js'); load('load-me'); exists('.gitignore', 'site');
      const base = path.join(__dirname, '..', '..');
      read(path.join(base, 'prompts', name));`,
    'src/unnamed.txt': '',
    'starters/a.txt': '',
    'tools/make.sh': '',
  };
  const { project, registry, plugins } = adoptInPlace({
    ...claudePlugin({ SessionStart: groups(`node "${ROOT}/src/hooks/start.js"`) }, used),
    '.gitignore': 'build/\n',
    'GEMINI.md': 'For contributors.',
    'build/lib.js.map': '',
    'build/lib.test.js': '',
    'site/index.html': '',
    'starters/b.txt': '',
  });
  expect(shipped(project, 'dist/claude/acme')).toEqual(Object.keys(used));
  expect(plugins[0].leftOut).toEqual(expect.arrayContaining(['site', 'starters/b.txt']));
  expect(registry.include).toBeUndefined();
  expect(project.run('check', '--strict').status).toBe(0);
});

test('a file that only the build names is not left to .gitignore', () => {
  const { project } = adoptInPlace({
    '.codex-plugin/plugin.json': { name: 'acme', version: '1.0.0' },
    'commands/build.md': 'Build.',
    '.gitignore': 'build/\n',
  });
  expect(project.has('dist/codex/acme/skills/build/SKILL.md')).toBe(true);
  expect(project.run('check').status).toBe(0);
});

test('a plugin keeps its name and its marketplace, and takes its version from package.json', () => {
  const { project, codes } = adoptInPlace({
    ...marketplace({ name: 'claude-notes', source: './' }),
    ...claudePlugin(
      { Stop: groups('true') },
      { 'package.json': { version: '3.2.1' } },
      { name: 'claude-notes', version: undefined },
    ),
  });
  expect(codes).toEqual(['no-version', 'reserved-name']);
  project.run('generate', '--force');
  expect(project.json('.claude-plugin/marketplace.json')).toMatchObject({
    name: 'shop',
    plugins: [{ name: 'claude-notes', version: '3.2.1', source: './dist/claude/claude-notes' }],
  });
});

test('plugins that share a root each get their own skills, and a manifest in place of their entry', () => {
  const entry = (name) => ({ name, source: './', version: '1.0.0', strict: false, skills: [`./skills/${name}`] });
  const { project } = adoptInPlace({ ...marketplace(entry('one'), entry('two')), ...skill('one'), ...skill('two') });
  expect(shipped(project, 'dist/claude/one')).toEqual(['skills/one/SKILL.md']);
  expect(shipped(project, 'dist/claude/two')).toEqual(['skills/two/SKILL.md']);
  project.run('generate', '--force');
  expect(project.json('.claude-plugin/marketplace.json').plugins[0]).toEqual({
    name: 'one',
    version: '1.0.0',
    source: './dist/claude/one',
  });
});

test("an entry that names the repository's own URL is imported, and a stray root manifest is not", () => {
  const manifest = { name: 'acme', version: '1.0.0' };
  const { registry, project, diagnostics } = adoptInPlace({
    ...marketplace({ name: 'acme', source: { source: 'git-subdir', url: 'me/acme', path: 'plugin' } }),
    '.claude-plugin/plugin.json': manifest,
    'plugin/.claude-plugin/plugin.json': manifest,
    'plugin/commands/go.md': 'Go.',
  });
  expect(registry.plugins).toEqual(['acme']);
  expect(parse(project.read('src-hooks/acme/registry.yaml')).root).toBe('../../plugin');
  expect(diagnostics).toMatchObject([{ code: 'not-imported', file: '.claude-plugin/plugin.json' }]);
});

test('an empty plugin of a marketplace is reported', () => {
  const entry = (name) => ({ name, source: `./${name}`, version: '1.0.0' });
  const files = { ...marketplace(entry('full'), entry('empty')), 'full/commands/go.md': 'Go.', 'empty/README.md': '' };
  expect(adoptInPlace(files).codes).toEqual(['nothing-to-import']);
});

test('a marketplace that git would ignore is reported', () => {
  const { diagnostics } = adoptInPlace({ ...claudePlugin({ Stop: groups('true') }), '.gitignore': '.github/\n' });
  expect(diagnostics).toMatchObject([{ code: 'not-shipped', file: '.github/plugin/marketplace.json' }]);
});
