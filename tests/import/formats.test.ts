import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { makeProject } from '../support/project.ts';
import { adopt, adoptInPlace, claudePlugin, DENY, groups, page, ROOT, withJson } from './support.ts';

const adoptFiles = (files, part = '.') => adopt(makeProject(withJson(files)).path(part));
const hooksOf = ({ registry }) => Object.values(registry.hooks);

const COPILOT_GUARD = `const { toolName, toolArgs } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const { command } = typeof toolArgs === 'string' ? JSON.parse(toolArgs) : toolArgs;
console.log(JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: [toolName, command, process.env.MODE].join() }));`;
const copilotHooks = (fields) => ({
  version: 1,
  hooks: { preToolUse: [{ type: 'command', matcher: 'bash|edit', env: { MODE: 'strict' }, ...fields }] },
});

test.each([
  [
    'a plugin',
    'hooks.json',
    { bash: 'node guard.js' },
    '.',
    { 'plugin.json': { name: 'acme', version: '1.0.0' }, 'guard.js': COPILOT_GUARD },
  ],
  [
    'a project',
    'acme/.github/hooks/hooks.json',
    { bash: 'node .github/hooks/guard.js' },
    'acme',
    { 'acme/.github/hooks/guard.js': COPILOT_GUARD },
  ],
  [
    'a folder for projects to copy',
    'acme/hooks.json',
    { bash: 'node .github/hooks/acme/guard.js', cwd: '.' },
    'acme',
    { 'acme/guard.js': COPILOT_GUARD },
  ],
])("Copilot's guard in %s guards on Claude too", (_, file, fields, part, files) => {
  const imported = adoptFiles({ ...files, [file]: copilotHooks(fields) }, part);
  expect(hooksOf(imported)).toMatchObject([
    {
      event: 'PreToolUse',
      matcher: 'Bash|Edit',
      script: expect.stringMatching(/guard.js$/),
      dialect: 'copilot',
      timeout: '30s',
    },
  ]);
  expect(install(imported.project, 'claude').fire('bash', { command: 'ls' }).deny).toBe('bash,ls,strict');
});

test("a Copilot plugin's hook keeps the plugin's folder where it needs it, and bash", () => {
  const entries = [{ bash: 'sh say.sh' }, { bash: '[[ -f word.txt ]] && echo found' }];
  const imported = adoptFiles({
    'plugin.json': { name: 'acme', version: '1.0.0' },
    'hooks.json': { version: 1, hooks: { SessionStart: entries } },
    'say.sh': 'cat word.txt',
    'word.txt': 'quack',
  });
  expect(install(imported.project, 'copilot').fire('start').context).toBe('quack\n\nfound');
});

test('a PowerShell twin of a script is found from the root too', () => {
  const entry = { bash: '.github/hooks/a.sh', powershell: '.github/hooks/a.ps1 -X' };
  const files = { 'hooks/hooks.json': { hooks: { agentStop: [entry] } }, 'hooks/a.sh': '', 'hooks/a.ps1': '' };
  const inFolder = Object.fromEntries(Object.entries(files).map(([file, value]) => [`.github/${file}`, value]));
  expect(hooksOf(adoptFiles(inFolder, '.github'))[0].command).toEqual({
    posix: `sh "${ROOT}"/hooks/a.sh`,
    windows: '& "${env:CLAUDE_PLUGIN_ROOT}/hooks/a.ps1" -X',
  });
});

test('a Gemini extension keeps its name, hooks, context, servers and own fields', () => {
  const { registry, project, codes } = adoptFiles({
    'gemini-extension.json': {
      name: 'acme',
      version: '2.3.0',
      excludeTools: ['web_fetch'],
      mcpServers: {
        db: { command: 'node', args: ['${extensionPath}${/}db.js'] },
        web: { httpUrl: 'https://example.test' },
      },
    },
    'GEMINI.md': 'Say quack.',
    'db.js': '',
    'again.sh': `echo '{"decision":"deny","reason":"again"}'`,
    'hooks/hooks.json': {
      hooks: {
        AfterAgent: groups({ name: 'One More', command: 'sh ${extensionPath}/again.sh', timeout: 5000 }),
        BeforeTool: groups({ matcher: 'shell|write_file|mcp_db_drop_table|delete', command: 'true' }),
        SessionEnd: groups({ matcher: 'exit', command: 'true', timeout: 500 }),
        BeforeModel: groups('true'),
      },
    },
  });
  expect(codes).toEqual(['dead-hook']);
  expect(registry).toMatchObject({ version: '2.3.0', hosts: ['claude', 'copilot', 'gemini'] });
  expect(registry.hooks['one-more']).toEqual({
    event: 'Stop',
    script: 'again.sh',
    interpreter: 'sh',
    dialect: 'gemini',
    timeout: '5s',
  });
  const [, , tools, end] = Object.values(registry.hooks);
  const names = ['Bash', 'Write', 'mcp__plugin_acme_db__drop_table', 'mcp__db__delete_row', 'Read', 'mcp__db__query'];
  expect(names.filter((name) => new RegExp(tools.matcher).test(name))).toEqual(names.slice(0, 4));
  expect(end.matcher).toBe('other');
  expect(project.json('dist/claude/acme/.claude-plugin/plugin.json').mcpServers).toEqual({
    db: { command: 'node', args: [`${ROOT}/db.js`] },
    web: { type: 'http', url: 'https://example.test' },
  });
  expect(project.json('dist/gemini/acme/gemini-extension.json')).toMatchObject({
    contextFileName: 'GEMINI.md',
    excludeTools: ['web_fetch'],
  });
  const copilot = install(project, 'copilot');
  expect([copilot.fire('start').context, copilot.fire('stop').deny]).toEqual([
    'Say quack.',
    expect.stringContaining('again'),
  ]);
});

test("a Codex project's hooks are found from the plugin", () => {
  const command = 'sh "$(git rev-parse --show-toplevel)/.codex/hooks/g.sh"';
  const imported = adoptFiles(
    {
      'acme/.codex/hooks.json': { hooks: { PreToolUse: groups({ matcher: 'apply_patch', command }) } },
      'acme/.codex/hooks/g.sh': DENY,
    },
    'acme/.codex',
  );
  expect(hooksOf(imported)).toEqual([
    { event: 'PreToolUse', matcher: 'Write|Edit', script: 'hooks/g.sh', interpreter: 'sh', timeout: '10m' },
  ]);
  expect(install(imported.project, 'copilot').fire('write').deny).toBe('refused');
});

test("other hosts' manifests keep their fields and their own hooks, and twins become one hook", () => {
  const run = (root, script, ...args) => [`sh "${root}/${script}"`, ...args].join(' ');
  const own = {
    SessionStart: groups(run(ROOT, 'a.sh')),
    PreToolUse: groups(run(ROOT, 'g.sh', 'claude')),
    Stop: groups('echo main'),
  };
  const codexRoot = '${PLUGIN_ROOT}';
  const { registry, project } = adoptInPlace({
    ...claudePlugin(own, {
      'a.sh': '',
      'g.sh': DENY,
      'logo.svg': '',
      'RULES.md': 'Quack.',
      'GEMINI.md': 'For contributors.',
    }),
    'gemini-extension.json': { name: 'acme', version: '1.0.0', contextFileName: 'RULES.md' },
    '.codex-plugin/plugin.json': {
      name: 'acme',
      skills: './skills/',
      hooks: './hooks/codex.json',
      interface: { logo: './logo.svg' },
    },
    'hooks/codex.json': {
      hooks: {
        SessionStart: groups(`${run(codexRoot, 'a.sh')} || true`),
        PreToolUse: groups(run(codexRoot, 'g.sh', 'codex')),
        Stop: groups('echo own'),
      },
    },
  });
  expect(registry.manifest).toEqual({
    codex: { interface: { logo: './logo.svg' } },
    gemini: { contextFileName: 'RULES.md' },
  });
  expect(
    Object.values(registry.hooks).map(({ script, command, args, skip = {} }) => [
      script ?? command,
      args,
      Object.keys(skip),
    ]),
  ).toEqual([
    ['a.sh', undefined, []],
    ['g.sh', { all: ['claude'], codex: ['codex'] }, []],
    ['echo main', undefined, ['codex']],
    ['echo own', undefined, ['claude', 'copilot', 'gemini']],
  ]);
  expect(
    ['codex/acme/logo.svg', 'gemini/acme/RULES.md', 'gemini/acme/GEMINI.md'].map((file) => project.has(`dist/${file}`)),
  ).toEqual([true, true, false]);
});

test('a copy in another folder gives its fields and logo, and a hook whose script only it has is reported', () => {
  const { registry, project, codes } = adoptInPlace({
    ...claudePlugin({ Stop: groups('true') }),
    'for/codex/.codex-plugin/plugin.json': { name: 'acme', interface: { logo: './art/logo.svg' } },
    'for/codex/art/logo.svg': '<svg/>',
    'for/codex/hooks/hooks.json': { hooks: { SessionStart: groups('sh "${PLUGIN_ROOT}/own.sh"') } },
    'for/codex/own.sh': '',
  });
  expect(codes).toEqual(['hand-kept-copy', 'not-imported']);
  expect(Object.keys(registry.hooks)).toHaveLength(1);
  expect(project.read('dist/codex/acme/art/logo.svg')).toBe('<svg/>');
});

test("hooks in settings beside a plugin stay the repository's own", () => {
  const { registry, codes, project } = adoptInPlace(
    {
      '.claude/.claude-plugin/plugin.json': { name: 'acme', version: '1.0.0' },
      '.claude/settings.json': {
        hooks: { SessionStart: groups('cd "$CLAUDE_PROJECT_DIR" && sh .claude/hooks/hi.sh') },
      },
      '.claude/hooks/hi.sh': 'echo hello',
    },
    '.claude',
  );
  expect(codes).toEqual(['still-wired']);
  expect(registry.hooks.hi).toMatchObject({
    scope: 'project',
    command: `cd "$CLAUDE_PROJECT_DIR" && sh "${ROOT}"/hooks/hi.sh`,
  });
  expect(project.json('dist/claude/acme/hooks/hooks.json').hooks).toEqual({});
});

test("the repository's own hooks stay off a host whose settings git ignores, so that check passes", () => {
  const { registry, codes, project } = adoptInPlace(
    {
      '.gitignore': '.github/hooks/\n.claude/settings.json\n',
      '.claude/.claude-plugin/plugin.json': { name: 'acme', version: '1.0.0' },
      '.claude/hooks/hooks.json': { hooks: { Stop: groups('true') } },
      '.claude/settings.json': { hooks: { SessionStart: groups('date') } },
    },
    '.claude',
  );
  expect(hooksOf({ registry }).map(({ event, skip }) => [event, skip])).toEqual([
    ['Stop', undefined],
    ['SessionStart', { copilot: expect.stringContaining('Git ignores .github/hooks/hookwright.json') }],
  ]);
  expect(codes).toEqual(['still-wired']);
  expect(project.run('check').status).toBe(0);
});

test("a skill's hook is offered as a comment, which works once it is switched on", () => {
  const head =
    'name: plan\ndescription: Plans\nhooks:\n  SessionStart:\n    - hooks: [{ type: command, command: echo remember }]';
  const { project, diagnostics } = adoptFiles(claudePlugin(undefined, { 'skills/plan/SKILL.md': page(head) }));
  expect(diagnostics).toMatchObject([{ code: 'not-imported', file: expect.stringMatching(/SKILL.md$/) }]);
  const lifted = project
    .read('src-hooks/registry.yaml')
    .replace(/.*# Off.*\n/, '')
    .replaceAll('# ', '');
  project.write({ 'src-hooks/registry.yaml': lifted });
  expect(install(project.generate(), 'copilot').fire('start').context).toBe('remember');
});

test('each file of hooks that is not read is named', () => {
  const others = ['.claude/settings.json', '.cursor/hooks.json', 'hooks/hooks-cursor.json'];
  const { diagnostics } = adoptInPlace({
    ...claudePlugin({ Stop: groups('true') }),
    ...Object.fromEntries(others.map((file) => [file, { hooks: { Stop: groups('false') } }])),
    '.codex/config.toml': '[[hooks.Stop]]',
    'package.json': { pi: { extensions: ['./own.ts'] } },
  });
  expect(diagnostics.map(({ file }) => file)).toEqual([...others, '.codex/config.toml', 'package.json'].sort());
});

test("faults in other hosts' files are warnings, as the main plugin loads without them", () => {
  const { diagnostics, registry } = adoptInPlace({
    ...claudePlugin({ Stop: groups('true') }),
    'gemini-extension.json': '{,',
    '.codex-plugin/plugin.json': { name: 'acme', hooks: './gone.json' },
    'plugin.json': { name: 'acme', hooks: { Stop: 'true' } },
  });
  expect(diagnostics.map(({ code }) => code)).toEqual(['missing-file', 'bad-json', 'bad-value']);
  expect(Object.keys(registry.hooks)).toHaveLength(1);
});

test("a mistyped type in another host's file is reported, and left off", () => {
  const entries = [{ bash: 'true' }, { type: 'Command', bash: 'false' }];
  const imported = adoptFiles({ 'acme/hooks.json': { hooks: { agentStop: entries } } }, 'acme');
  expect([imported.codes, hooksOf(imported)]).toMatchObject([['dead-hook'], [{ command: 'true' }]]);
});

test("Gemini's AfterTool hook still sees a call that failed", () => {
  const imported = adoptFiles({ 'acme/.gemini/settings.json': { hooks: { AfterTool: groups('true') } } }, 'acme');
  expect(hooksOf(imported)[0].event).toEqual(['PostToolUse', 'PostToolUseFailure']);
});

test("Copilot's postToolUse hook may name that event in its answer to a command that failed", () => {
  const answer = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'seen' } });
  const hooks = { postToolUse: [{ bash: `cat >/dev/null; echo '${answer}'` }] };
  const { project } = adoptFiles({ 'acme/hooks.json': { hooks } }, 'acme');
  const step = { tool: 'Bash', input: { command: 'false' }, fails: true, expect: { context: 'seen' } };
  const result = project
    .write({ 'src-hooks/cases.yaml': { cases: { fails: { steps: [step] } } } })
    .run('test', 'fails');
  expect(result.cases.map(({ status }) => status)).toEqual(['passed', 'passed']);
});

test('a twin that guards more tools than the main hook stays, so that none is lost', () => {
  const guard = (root, matcher) => ({ PreToolUse: groups({ matcher, command: `sh "${root}/g.sh"` }) });
  const { project } = adoptInPlace({
    ...claudePlugin(guard(ROOT, 'Bash'), { 'g.sh': DENY }),
    'plugin.json': { name: 'acme', hooks: guard('${PLUGIN_ROOT}', 'bash|create') },
  });
  const copilot = install(project, 'copilot');
  expect([copilot.fire('bash').deny, copilot.fire('write').deny]).toEqual(['refused', 'refused']);
});

test("a Copilot plugin's servers start from the plugin's root on every host", () => {
  const mcpServers = {
    db: { type: 'local', command: 'node', args: ['./db.js'], tools: ['*'] },
    web: { url: 'https://example.test' },
  };
  const { project } = adoptFiles({
    'plugin.json': { name: 'acme', version: '1.0.0' },
    '.mcp.json': { mcpServers },
    'db.js': '',
  });
  expect(project.json('dist/claude/acme/.claude-plugin/plugin.json').mcpServers).toEqual({
    db: { command: 'node', args: [`${ROOT}/db.js`] },
    web: { type: 'http', url: 'https://example.test' },
  });
});

test("an agent with another host's tool names is reported, and keeps them there", () => {
  const { diagnostics, project } = adoptInPlace({
    'plugin.json': { name: 'acme', version: '1.0.0', agents: 'agents/' },
    'agents/clerk.agent.md': page('name: clerk\ndescription: Looks\ntools: [view, bash]'),
  });
  expect(diagnostics).toMatchObject([{ code: 'not-imported', file: 'agents/clerk.agent.md' }]);
  expect(project.read('dist/copilot/acme/agents/clerk.agent.md')).toMatch(/view.*bash/s);
});
