import fs from 'node:fs';
import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';
import { adopt, adoptPlugin, claudePlugin, DENY, executable, groups, ROOT } from './support.ts';

const under = (dir, files) => Object.fromEntries(Object.entries(files).map(([file, text]) => [`${dir}/${file}`, text]));
const listing = (plugins) => JSON.stringify({ name: 'shop', owner: { name: 'Acme' }, plugins });

const REPOSITORY = claudePlugin(
  { PreToolUse: groups(`node "${ROOT}/dist/guard.js"`) },
  {
    '.gitignore': 'dist/\n.env\n',
    '.env': 'TOKEN=1',
    '.claude-plugin/marketplace.json': listing([{ name: 'acme', source: './' }]),
    'dist/guard.js': `console.error(require('../tests/words.json').no, '.env'); process.exit(2);`,
    'tests/words.json': '{ "no": "refused" }',
    'tests/unused.sh': '',
    'commands/test/all.md': 'Run the tests.',
  },
);

test.each([
  ['in place', true],
  ['from another folder', false],
])('a repository with its own dist/ is imported %s, and works from a fresh clone', (_, inPlace) => {
  const source = makeProject(REPOSITORY);
  const target = inPlace ? source : makeProject({ '.gitignore': 'dist/\n' });
  for (const each of new Set([source, target])) each.git('init', '-q');
  source.git('add', '-A');
  source.git('add', '-f', 'dist');
  const before = source.snapshot();

  const { project, codes } = adopt(source.dir, target);
  expect(source.snapshot()).toMatchObject(before);
  expect(codes).toEqual(['not-imported']);
  expect(project.list('dist-plugins/claude/acme').filter((file) => !file.startsWith('hookwright/'))).toEqual([
    '.claude-plugin/plugin.json',
    'commands/test/all.md',
    'dist/guard.js',
    'hooks/hooks.json',
    'tests/words.json',
  ]);

  project.git('add', '-A');
  project.git('commit', '-qm', 'Import');
  const clone = makeProject();
  clone.git('clone', '-q', project.dir, '.');
  expect(clone.run('check').status).toBe(0);
  const built = { path: (file) => clone.path(file.replace('dist', 'dist-plugins')) };
  expect(install(built, 'copilot').fire('bash').deny).toBe('refused .env');
});

test('a marketplace becomes a workspace', () => {
  const source = makeProject({
    '.claude-plugin/marketplace.json': listing([
      { name: 'acme', source: './plugins/one' },
      { name: 'claude-two', source: './plugins/two', version: '2', strict: false, hooks: { Stop: groups('exit 2') } },
      { name: 'far', source: { source: 'github', repo: 'a/b' } },
    ]),
    ...under('plugins/one', claudePlugin({ PreToolUse: groups(`${ROOT}/g.sh`) }, { 'g.sh': DENY })),
    'plugins/two/README.md': 'Two',
  });
  for (const target of [makeProject(), source]) {
    const { project, registry, codes } = adopt(source.dir, target);
    expect(registry).toMatchObject({ name: 'shop', plugins: ['acme', 'claude-two'] });
    expect(codes.sort()).toEqual(['not-imported', 'renamed', 'reserved-name']);
    expect(install(project, 'copilot').fire('bash').deny).toBe('refused');
    expect(install(project, 'copilot', 'claude-two').fire('stop').deny).toBeDefined();
  }
});

test('settings bring their scripts, and nothing else of their folder', () => {
  const hooks = {
    PreToolUse: groups('$CLAUDE_PROJECT_DIR/.claude/hooks/g.sh'),
    Stop: groups(
      'sh "$CLAUDE_PROJECT_DIR"/.claude/tools/stop.sh x || exit 2',
      'cat "$CLAUDE_PROJECT_DIR/.claude/notes.txt"',
    ),
  };
  const source = makeProject(
    under('acme/.claude', {
      'settings.json': JSON.stringify({ env: { KEY: 'private' }, hooks }),
      'hooks/g.sh': `${DENY}cat "$HOME/history.jsonl"`,
      'tools/stop.sh': DENY,
      'tools/private.txt': '',
      'notes.txt': '',
      'history.jsonl': '',
      'projects/a/log.jsonl': '',
      'agents/helper.md': '---\nname: helper\ndescription: Helps\n---\n',
    }),
  );
  for (const target of [makeProject(), source]) {
    const { project, codes } = adopt(source.path('acme/.claude/settings.json'), target);
    expect(codes).toEqual(['still-wired']);
    source.write({ 'acme/.claude/.later.json': '', 'acme/.claude/hooks-old/later.txt': '' });
    const shipped = project
      .generate()
      .list('dist/copilot/acme')
      .filter((file) => !/^(hookwright|plugin.json|hooks.hooks.json)/.test(file));
    expect(shipped).toEqual(['agents/helper.md', 'hooks/g.sh', 'tools/stop.sh']);
    expect(project.has('dist/copilot/acme/settings.json')).toBe(false);
    const copilot = install(project, 'copilot');
    expect(copilot.fire('bash').deny).toBe('refused');
    expect(copilot.fire('stop').deny).toContain('refused x');
  }
});

test("a settings hook that runs one of the project's own scripts is reported", () => {
  const hooks = { Stop: groups('sh "$CLAUDE_PROJECT_DIR/scripts/check.sh"') };
  const source = makeProject({
    'acme/.claude/settings.json': JSON.stringify({ hooks }),
    'acme/scripts/check.sh': DENY,
  });
  expect(adopt(source.path('acme')).codes.sort()).toEqual(['not-imported', 'still-wired']);
});

test('a script still finds its version, and runs a sibling by its exec bit', () => {
  const files = {
    'start.sh': '#!/bin/sh\n"$(dirname "$0")/version"',
    version: '#!/bin/sh\ngrep -o "1[.0]*" "$(dirname "$0")/.claude-plugin/plugin.json"',
  };
  const source = executable(makeProject(claudePlugin({ SessionStart: groups(`${ROOT}/start.sh`) }, files)), 'version');
  const { project } = adopt(source.dir);
  const copilot = install(project, 'copilot');
  fs.chmodSync(`${copilot.root}/version`, fs.statSync(project.path('dist/copilot/acme/version')).mode);
  expect(copilot.fire('start').context).toBe('1.0.0');
});

test('a file that would be taken for the registry or a manifest, and a link out, do not stop the build', () => {
  const source = makeProject(
    claudePlugin({ Stop: groups('true') }, { 'registry.yaml': 'theirs: 1', 'hooks.json': '{}' }),
  );
  fs.symlinkSync('..', source.path('up'));
  const { project, codes } = adopt(source.dir);
  expect(codes).toEqual(['not-imported']);
  expect(project.read('dist/claude/acme/registry.yaml')).toBe('theirs: 1');
});

test('the manifest keeps what the registry has no key for', () => {
  const manifest = { author: { name: 'Acme', twitter: 'acme' }, displayName: 'Acme' };
  const { project } = adoptPlugin({ Stop: groups('true') }, {}, manifest);
  expect(project.json('dist/claude/acme/.claude-plugin/plugin.json')).toEqual({
    name: 'acme',
    version: '1.0.0',
    ...manifest,
  });
});

test.each([
  ['broken JSON', { 'hooks/hooks.json': '{\n"hooks": {,' }, 'bad-json', /hooks\.json:2:/],
  ['an empty file', { 'hooks/hooks.json': '' }, 'bad-json', /hooks\.json: .*empty/],
  ['UTF-16', { 'hooks/hooks.json': Buffer.from('\ufeff{}', 'utf16le') }, 'not-utf8', /hooks\.json/],
  ['deep nesting', { 'hooks/hooks.json': '['.repeat(1e5) }, 'bad-json', /hooks\.json: .*nested/],
  ['a handler with no group', claudePlugin({ Stop: [{ command: 'x' }] }), 'bad-value', /hooks\.Stop\.0\.hooks must be/],
  ['a missing hooks file', claudePlugin({}, {}, { hooks: './gone.json' }), 'missing-file', /plugin\.json:1:.*gone/],
  ['a hooks file outside', claudePlugin({}, {}, { hooks: '..' }), 'outside-plugin', /plugin\.json/],
  ['no plugin', { 'README.md': '' }, 'nothing-to-import', /no Claude Code plugin/],
  ['a plugin with nothing in it', claudePlugin({}, { 'README.md': '' }), 'nothing-to-import', /nothing here/],
  ['only hooks that never ran', claudePlugin({ stop: groups('true') }), 'nothing-to-import', /no event "stop"/],
  [
    'a manifest that Claude refuses',
    claudePlugin({}, {}, { lspServers: 1 }),
    'bad-manifest',
    /plugin\.json: .*\n.*in the original/,
  ],
  ['a result that cannot build', claudePlugin({}, { 'a.md': '', 'A.md': '' }), 'case-clash', /differ only by case/],
])('%s is an error, and leaves nothing behind', (_, files, code, message) => {
  const project = makeProject();
  const { status, stderr } = project.cli('import', makeProject(files).dir);
  expect(status).toBe(2);
  expect(stderr).toContain(`error ${code}`);
  expect(stderr).toMatch(message);
  expect(fs.readdirSync(project.dir)).toEqual([]);
});

test.each(['src-hooks/registry.yaml', 'src-hooks/g.sh'])('it does not overwrite %s', (file) => {
  const project = makeProject({ [file]: 'mine' });
  expect(project.run('import', makeProject(claudePlugin({}, { 'g.sh': DENY })).dir).codes).toEqual(['exists']);
  expect(project.snapshot()).toEqual({ [file]: '0 mine' });
});

test('a marketplace that has to be renamed says so', () => {
  const listing = { name: 'Our Tools', plugins: [{ name: 'one', source: './one' }] };
  const from = makeProject({ '.claude-plugin/marketplace.json': JSON.stringify(listing), 'one/commands/go.md': 'Go.' });
  expect(adopt(from.dir)).toMatchObject({ codes: ['renamed', 'no-version'], registry: { name: 'our-tools' } });
});
