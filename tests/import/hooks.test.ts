import { expect, test } from 'vitest';
import { BOTH, install } from '../support/installed.ts';
import { adoptPlugin, DENY, groups, ROOT } from './support.ts';

const only = ({ registry }) => Object.values(registry.hooks)[0];

test.each([
  `${ROOT}/hooks/guard.sh a`,
  `"$CLAUDE_PLUGIN_ROOT"/hooks/guard.sh a`,
  `sh "${ROOT}/hooks/guard.sh" 'a'`,
  'bash "${CLAUDE_PLUGIN_ROOT:-.}/hooks/guard.sh" a',
  '"${PLUGIN_ROOT:-${CLAUDE_PLUGIN_ROOT}}/hooks/guard.sh" a',
  '${PLUGIN_ROOT}/hooks/guard.sh a',
  `'${ROOT}/hooks/guard.sh' a`,
  './hooks/guard.sh a',
  { command: 'sh', args: [`${ROOT}/hooks/guard.sh`, 'a'] },
])('%j becomes a script that runs from any path, with no exec bit', (handler) => {
  const imported = adoptPlugin({ PreToolUse: groups(handler) }, { 'hooks/guard.sh': DENY });
  expect(imported.registry.hooks.guard).toMatchObject({ script: 'hooks/guard.sh', args: ['a'], timeout: '10m' });
  expect(install(imported.project, 'copilot').fire('bash').deny).toBe('refused a');
  const [run] = install(imported.project, 'claude').fire('bash', {}, { exits: [2] }).runs;
  expect(run.stderr).toBe('refused a\n');
});

test('a literal echo becomes context, and any other stays a command', () => {
  const json = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'after' } });
  const { registry, project } = adoptPlugin({
    SessionStart: groups(`echo 'it''s "fixed"'`, 'echo "in $PWD"'),
    PostToolUse: groups(`echo '${json}'`, 'echo never seen'),
  });
  expect(Object.values(registry.hooks).map(({ context, command }) => context ?? { command })).toEqual([
    'its "fixed"',
    { command: 'echo "in $PWD"' },
    'after',
    { command: 'echo never seen' },
  ]);
  const copilot = install(project, 'copilot');
  expect(copilot.fire('start').context).toBe(`its "fixed"\n\nin ${copilot.cwd}`);
  expect(copilot.fire('ran')).toEqual({ context: 'after' });
});

test('a chain stays a command, with its root quoted', () => {
  const imported = adoptPlugin({ PreToolUse: groups(`false || sh ${ROOT}/g.sh 'x y'`) }, { 'g.sh': DENY });
  expect(only(imported).command).toBe(`false || sh "${ROOT}"/g.sh 'x y'`);
  expect(install(imported.project, 'copilot').fire('bash').deny).toBe('refused x y');
});

test('a line that works only where sh is bash gets bash', () => {
  const imported = adoptPlugin({ PreToolUse: groups(`[[ x =~ (x|y) ]] && sh "${ROOT}/g.sh" 'x y'`) }, { 'g.sh': DENY });
  expect(imported.codes).toEqual([]);
  expect(install(imported.project, 'copilot').fire('bash').deny).toBe('refused x y');
  const [run] = install(imported.project, 'claude').fire('bash', {}, { exits: [2] }).runs;
  expect(run.stderr).toBe('refused x y\n');
});

test('ids tell hooks apart by what differs', () => {
  const run = `sh "${ROOT}/run.sh"`;
  const { registry } = adoptPlugin(
    {
      SessionStart: groups(`${run} load-notes`, `sh "${ROOT}/check.sh"`),
      PreToolUse: groups({ command: `sh "${ROOT}/check.sh"`, if: 'Bash(git push:*)' }, `sh "${ROOT}/check.sh"`),
      PostToolUse: groups('npx prettier --write .', 'jq . >> log', 'jq -c . >> log'),
    },
    { 'run.sh': DENY, 'check.sh': DENY },
  );
  expect(Object.keys(registry.hooks)).toEqual([
    'load-notes',
    'check-session-start',
    'check-git-push',
    'check-pre-tool-use',
    'post-tool-use-prettier',
    'post-tool-use-jq',
    'post-tool-use-jq-2',
  ]);
});

test('Claude gets back its own fields and timeouts, and other hosts skip what needs them', () => {
  const prompt = { type: 'prompt', prompt: 'Is it done?', timeout: 20 };
  const own = { command: 'touch x', if: 'Bash(rm *)', async: true, statusMessage: 'Looking' };
  const { project, registry, codes } = adoptPlugin({
    Stop: groups(prompt),
    PreToolUse: groups({ ...own, matcher: 'Bash' }),
    UserPromptSubmit: groups({ command: 'touch y', async: false }),
  });
  expect(codes).toEqual([]);
  expect(project.json('dist/claude/acme/hooks/hooks.json').hooks).toEqual({
    Stop: groups(prompt),
    PreToolUse: groups({ ...own, matcher: 'Bash', timeout: 600 }),
    UserPromptSubmit: groups({ command: 'touch y', timeout: 30, statusMessage: expect.stringMatching(/^acme: /) }),
  });
  expect(Object.keys(project.json('dist/copilot/acme/hooks/hooks.json').hooks)).toEqual([
    'preToolUse',
    'userPromptSubmitted',
  ]);
  expect(registry.hooks['pre-tool-use-touch']).toMatchObject({ if: 'Bash(rm *)', background: true });
});

test("Claude's `if` becomes ours where it means the same, and a dead one is reported", () => {
  const refuse = (rule, matcher?) => ({ command: `echo '${rule}' >&2; exit 2`, if: rule, matcher });
  const { project, registry, codes } = adoptPlugin({
    PreToolUse: groups(
      refuse('Bash(git push:*)', 'Bash'),
      refuse('Edit(*.ts)', 'Edit|Write'),
      refuse('Agent(model:opus)'),
      refuse('Bash(git status*)|Bash(git log*)'),
    ),
  });
  expect(codes).toEqual(['dead-rule', 'dead-rule']);
  expect(Object.values(registry.hooks).map((hook) => [hook.matcher, hook.if, Boolean(hook.skip)])).toEqual([
    ['Bash', 'Bash(git push:*)', false],
    ['Edit', 'Edit(*.ts)', false],
    [undefined, undefined, true],
  ]);
  const onClaude = project.json('dist/claude/acme/hooks/hooks.json').hooks.PreToolUse.map(({ hooks }) => hooks[0].if);
  expect(onClaude).toEqual(['Bash(git push:*)', 'Edit(*.ts)', 'Agent(model:opus)']);
  const denials = ['git push', 'git log'].map((command) => install(project, 'copilot').fire('bash', { command }).deny);
  expect(denials).toEqual(['Bash(git push:*)', undefined]);
});

test('`onFailure: block` becomes `onError: deny`', () => {
  const { project } = adoptPlugin({ PreToolUse: groups({ command: 'exit 1', onFailure: 'block' }) });
  for (const host of BOTH) expect(install(project, host).fire('bash').deny).toContain('exited with 1');
});

test('a timeout in the wrong unit is reported where it stands, and keeps its meaning', () => {
  const imported = adoptPlugin({ Stop: groups({ command: 'true', timeout: 5000 }) });
  expect(only(imported).timeout).toBe('5000s');
  expect(imported.diagnostics).toMatchObject([
    { code: 'bad-timeout', line: 9, file: expect.stringMatching(/hooks.json$/) },
  ]);
});

test('what never ran is reported and stays off', () => {
  const refuse = (matcher, n) => ({ matcher, command: `echo ${n} >&2; exit 2` });
  const { project, codes } = adoptPlugin({
    PreToolUse: groups(refuse('bash', 1), refuse('Bash(git *)', 2), refuse('Write|read', 3), refuse('(', 4)),
    preToolUse: groups(refuse('Bash', 5)),
    Stop: groups(refuse('ignored', 6)),
  });
  expect(codes.sort()).toEqual(['dead-hook', ...Array(5).fill('dead-matcher')]);
  const copilot = install(project, 'copilot');
  expect([copilot.fire('bash'), copilot.fire('read'), copilot.fire('write')]).toEqual([{}, {}, { deny: '3' }]);
  expect(copilot.fire('stop').deny).toContain('6');
  expect(project.read('src-hooks/registry.yaml')).toMatch(/# Off, as it never ran\..*Write Bash/);
});

test('a handler that two groups repeat still runs once', () => {
  const imported = adoptPlugin({
    PostToolUse: groups({ matcher: 'Edit', command: 'true' }, { matcher: 'Edit|Write', command: 'true' }),
  });
  expect(Object.values(imported.registry.hooks)).toMatchObject([{ matcher: 'Edit|Write' }]);
});

test('hooks are found inline, at a named path and in the usual file, each once', () => {
  const { registry, project } = adoptPlugin(
    { Stop: groups('one') },
    { 'conf/more.json': `\ufeff// notes\r\n${JSON.stringify({ hooks: { Stop: groups('two') } })}` },
    { hooks: ['./hooks/hooks.json', './conf/more.json', { Stop: groups('three') }] },
  );
  expect(Object.values(registry.hooks).map(({ command }) => command)).toEqual(['one', 'two', 'three']);
  expect(project.has('dist/claude/acme/conf/more.json')).toBe(false);
});

test('text that looks like YAML, or holds line breaks, stays text', () => {
  const command = 'cat <<EOF\n- a: b # c\n\u2028x\r\nEOF';
  const { registry } = adoptPlugin({
    Stop: groups({ command, statusMessage: 'yes' }),
    'No\rEvent\nx: y': groups(command),
  });
  expect(Object.values(registry.hooks)).toEqual([{ event: 'Stop', command, statusMessage: 'yes', timeout: '10m' }]);
});

test('a hook of a mistyped type is reported, and left off', () => {
  const { registry, diagnostics } = adoptPlugin({ Stop: groups('true', { type: 'Command', command: 'false' }) });
  expect(diagnostics).toMatchObject([{ code: 'dead-hook', fix: 'Did you mean command?' }]);
  expect(Object.values(registry.hooks)).toMatchObject([{ command: 'true' }]);
});

test('an event that is written twice is reported', () => {
  const [first, last] = ['false', 'true'].map((line) => `"Stop": ${JSON.stringify(groups(line))}`);
  const { registry, codes } = adoptPlugin(undefined, { 'hooks/hooks.json': `{ "hooks": { ${first}, ${last} } }` });
  expect([codes, Object.values(registry.hooks)]).toMatchObject([['not-imported'], [{ command: 'true' }]]);
});

test('`userConfig` becomes options, which reach a script on another host', () => {
  const userConfig = {
    word: { type: 'string', title: 'Word', description: 'What to say', default: 'quack' },
    token: { type: 'string', title: 'Token', description: 'A secret', sensitive: true },
    home: { type: 'directory', title: 'Home', description: 'A folder' },
    tags: { type: 'string', title: 'Tags', description: 'Several', multiple: true },
  };
  const hook = { command: 'sh', args: [`${ROOT}/g.sh`, '${user_config.word}'] };
  const { project, registry } = adoptPlugin({ PreToolUse: groups(hook) }, { 'g.sh': DENY }, { userConfig });
  expect(Object.values(registry.options).map(({ type }) => type)).toEqual(['string', 'string', 'string', 'list']);
  expect(project.json('dist/claude/acme/.claude-plugin/plugin.json').userConfig).toEqual(userConfig);
  expect(install(project, 'copilot').fire('bash').deny).toBe('refused quack');
});

test('only a Stop script that counts its own rounds may refuse more than the usual stops', () => {
  const files = { 'loop.sh': '[ "$N" -ge "$MAX_ITERATIONS" ] || exit 2', 'once.sh': 'exit 2' };
  const { registry } = adoptPlugin({ Stop: groups(`sh "${ROOT}/loop.sh"`, `sh "${ROOT}/once.sh"`) }, files);
  expect([registry.hooks.loop.maxStops, registry.hooks.once.maxStops]).toEqual([1000, undefined]);
});

test('the summary says which hosts a hook is left off', () => {
  const { plugins } = adoptPlugin({ Stop: groups({ command: 'true', asyncRewake: true }) });
  expect(plugins[0].hooks[0].repairs).toEqual([expect.stringMatching(/^not on copilot: .*wake/)]);
});

test('a WorktreeCreate hook draws a warning, as it takes the place of git', () => {
  const { diagnostics } = adoptPlugin({ WorktreeCreate: groups('cat >/dev/null') });
  expect(diagnostics[0].message).toMatch(/prints its path/);
});
