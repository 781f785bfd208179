import { expect, test } from 'vitest';
import { HOST_NAMES } from '../../build/hosts/index.ts';
import { install, pathWith } from '../support/installed.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const project = (hooks, registry?) => makeProject(pluginFiles(hooks, registry));
function audit(hooks, registry?) {
  const [{ hooks: rows, components }] = project(hooks, registry).run('audit').plugins;
  return Object.fromEntries([...rows, ...components].map((row) => [row.id ?? row.name, { ...row, ...row.hosts }]));
}
const saying = (level, text) => ({ level, reasons: expect.arrayContaining([expect.stringContaining(text)]) });

test('a hook that lint finds a fault in is native nowhere, unlike one that only shares its runner', () => {
  const files = {
    'run.sh': 'for known in "blind.sh" "fine.sh"; do :; done; bash "$(dirname "$0")/$1"',
    'blind.sh': 'prettier --write "$CLAUDE_FILE_PATHS"',
    'fine.sh': 'true',
  };
  const through = (script) => ({ event: 'Stop', script: 'run.sh', args: [script] });
  const rows = audit({ blind: through('blind.sh'), fine: through('fine.sh') }, { files });
  for (const host of ['claude', 'copilot']) {
    expect(rows.blind[host]).toMatchObject(saying('degraded', 'src-hooks/blind.sh:1 (no-such-input)'));
    expect(rows.fine[host].level).toBe('native');
  }
});

test('each hook gets a level and a reason on each host', () => {
  const rows = audit({
    plain: { event: 'PreToolUse', matcher: 'Write', command: 'true' },
    compact: { event: 'SessionStart', matcher: 'compact', command: 'true' },
    setup: { event: 'Setup', command: 'true' },
    off: { event: 'Stop', command: 'true', skip: { copilot: 'Not wanted.' } },
    filtered: { event: 'PostToolUse', command: 'true', native: { claude: { if: 'Bash(git *)' } } },
  });
  expect(Object.values(rows).map(({ claude }) => claude.level)).toEqual(Array(5).fill('native'));
  expect(rows.plain.copilot).toMatchObject({ level: 'native', reasons: [] });
  expect(rows.compact.copilot).toMatchObject(saying('emulated', 'compaction'));
  expect(rows.setup.copilot).toMatchObject(saying('unsupported', 'no Setup event'));
  expect(rows.off.copilot).toMatchObject(saying('skipped', 'Not wanted.'));
  expect(rows.filtered.copilot).toMatchObject(saying('degraded', 'native.claude: if'));
  expect(Object.keys(rows).filter((id) => rows[id].everyToolCall)).toEqual(['filtered']);
});

test('what a script relies on is found in the files that it reaches, but not in comments', () => {
  const files = {
    'stop.py': 'import reader',
    'reader.py': 'open(data["transcript_path"])',
    'env.sh': 'echo A=1 >>"$CLAUDE_ENV_FILE"',
    'once.sh': '# transcript_path\njq .tool_use_id',
  };
  const rows = audit(
    {
      stop: { event: 'Stop', script: 'stop.py' },
      env: { event: 'SessionStart', script: 'env.sh' },
      once: { event: 'PostToolUse', script: 'once.sh' },
    },
    { files },
  );
  expect(rows.stop.copilot).toMatchObject(saying('emulated', 'reader.py uses transcript_path'));
  expect(rows.env.copilot).toMatchObject(saying('emulated', 'CLAUDE_ENV_FILE'));
  expect(rows.once.copilot.reasons).toEqual([expect.stringContaining('tool_use_id')]);
  expect(rows.stop.claude.level).toBe('native');
});

test('a dropped result key is listed, and degrades only a hook that returns it', () => {
  const rows = audit({
    halts: { event: 'PostToolUse', code: `() => ({ halt: 'enough' })` },
    quiet: { event: 'PostToolUse', code: '() => {}' },
  });
  expect(rows.halts.copilot).toMatchObject(saying('degraded', '`halt`: dropped'));
  expect(rows.quiet.copilot).toMatchObject({ level: 'native', results: { halt: { level: 'unsupported' } } });
});

test.each([
  [{}, false],
  [{ contains: 'go' }, true],
])('it says whether fixed context needs Node (%j)', (more, needsNode) => {
  const hooks = { it: { event: 'UserPromptSubmit', context: 'text', ...more } };
  expect(audit(hooks).it.claude.notes.some((note) => note.includes('needs Node'))).toBe(needsNode);
  const answer = install(project(hooks).generate(), 'claude').fire(
    'prompt',
    { prompt: 'go' },
    { env: { PATH: pathWith() } },
  );
  expect(answer.context).toBe(needsNode ? undefined : 'text');
});

test('a script wired directly is said to miss the rewrites of another, until that one joins the chain', () => {
  const rewrite = { event: 'PreToolUse', command: 'cat' };
  const guard = (more) =>
    audit({ rewrite: { ...rewrite, ...more }, guard: { event: 'PreToolUse', command: 'true' } }).guard;
  expect(guard({})).toMatchObject({
    claude: { notes: [expect.stringContaining('onError: deny')] },
    copilot: { notes: [expect.stringContaining('--acp')] },
  });
  expect(guard({ onError: 'deny' }).claude.notes).toEqual([]);
});

test('components are listed for every host', () => {
  const files = {
    'skills/plain/SKILL.md': '---\ndescription: Plain\n---\n',
    'commands/run.md': 'Run ${CLAUDE_PLUGIN_ROOT}/x.sh',
    'agents/only.md': '',
    '.mcp.json': '{ "db": { "command": "db" } }',
  };
  const rows = audit({}, { files, hosts: HOST_NAMES, exclude: { copilot: ['agents'] } });
  expect(Object.keys(rows.plain.hosts)).toEqual(HOST_NAMES);
  expect(['plain', 'run', 'only', 'db'].map((name) => rows[name].copilot.level)).toEqual([
    'native',
    'degraded',
    'skipped',
    'native',
  ]);
});

test('the table and the Markdown keep hostile text as text, and nothing is written', () => {
  const hooks = {
    it: { event: 'PreToolUse', matcher: 'Write|Edit', command: 'true', skip: { copilot: '<b>\u001b[2J\nno' } },
  };
  const source = project(hooks);
  const before = source.snapshot();
  expect(source.cli('audit').stdout).toMatch(
    /it +PreToolUse \(Write\|Edit\) +command +degraded +skipped[\s\S]*<b>\\x1b\[2J no/,
  );
  const markdown = source.cli('audit', '--markdown', '--host', 'copilot').stdout;
  expect(markdown).toContain('| it | PreToolUse (Write\\|Edit) | command | skipped |');
  expect(markdown).toContain('\\<b>');
  expect(source.run('audit', '--host', 'copilto')).toMatchObject({ status: 2, codes: ['usage'] });
  expect(source.snapshot()).toEqual(before);
});

test('a bundle that a hook runs or imports is judged by the names of the protocol in it', () => {
  const bundle = `const { transcript_path } = input, word = "ask";\n${'void 0;\n'.repeat(140_000)}`;
  const files = {
    'big.cjs': bundle,
    'run.cjs': 'require(process.argv[2]);',
    'wrap.cjs': "require('./big.cjs');",
    'other.cjs': "console.log('big.cjs');",
  };
  const rows = audit(
    {
      direct: { event: 'PreToolUse', matcher: 'Bash', script: 'big.cjs' },
      handed: { event: 'Stop', command: 'node "$CLAUDE_PLUGIN_ROOT/run.cjs" "$CLAUDE_PLUGIN_ROOT/big.cjs"' },
      imported: { event: 'Stop', script: 'wrap.cjs' },
      mentioned: { event: 'Stop', script: 'other.cjs' },
    },
    { files, hosts: ['codex'] },
  );
  for (const id of ['direct', 'handed', 'imported'])
    expect(rows[id].codex.reasons, id).toContainEqual(expect.stringContaining('big.cjs uses transcript_path'));
  expect(rows.direct.codex.reasons).not.toContainEqual(expect.stringContaining('`ask`'));
  expect(rows.mentioned.codex.level).toBe('native');
});

test("Claude's `shell: bash` is no loss on another host, which runs the line in the same shell", () => {
  const withShell = (shell) => ({ event: 'UserPromptSubmit', command: 'date', native: { claude: { shell } } });
  const rows = audit({ bash: withShell('bash'), powershell: withShell('powershell') }, { hosts: ['claude', 'codex'] });
  expect(rows.bash.codex.level).toBe('native');
  expect(rows.powershell.codex).toMatchObject(saying('degraded', 'native.claude: shell'));
});
