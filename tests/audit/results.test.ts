import { expect, test } from 'vitest';
import { makeProject, pluginFiles } from '../support/project.ts';

/** The order of the levels that these tests spell out. */
const HOSTS = ['claude', 'copilot', 'codex', 'gemini', 'pi'];

/** Each hook's cells by host. A hook on several events gives those of the last. */
function audit(hooks, files = {}) {
  const { plugins } = makeProject(pluginFiles(hooks, { hosts: HOSTS, files })).run('audit');
  return Object.fromEntries(plugins[0].hooks.map(({ id, hosts }) => [id, hosts]));
}
const saying = (level, text) => ({ level, reasons: expect.arrayContaining([expect.stringContaining(text)]) });

test('a hook is judged by the script that it hands to a runner, and by what the runner imports', () => {
  const root = '"${CLAUDE_PLUGIN_ROOT}';
  const rows = audit(
    {
      inline: { event: 'Stop', command: 'node -e "require(process.argv[1])" hooks/stats.js' },
      path: { event: 'SessionStart', script: 'hooks/run.js', args: ['${CLAUDE_PLUGIN_ROOT}/hooks/hello.js'] },
      name: { event: 'SessionStart', script: 'hooks/run.js', args: ['stats'] },
      line: { event: 'SessionStart', command: `node ${root}/hooks/run.js" ${root}/hooks/hello.js"` },
      imported: { event: 'SessionStart', script: 'hooks/eager.js', args: ['hooks/hello.js'] },
      both: { event: 'SessionStart', command: `node ${root}/hooks/run.js" && node ${root}/hooks/hello.js"` },
    },
    {
      'hooks/run.js': `const slow = ['stats.js'];\nrequire(process.argv[2]);`,
      'hooks/eager.js': `require('./stats.js');\nrequire(process.argv[2]);`,
      'hooks/stats.js': 'process.env.CLAUDE_CODE_SESSION_ID;',
      'hooks/hello.js': `console.log('hello');`,
    },
  );
  const blamed = Object.keys(rows).filter((id) => rows[id].codex.reasons.join().includes('hooks/stats.js reads'));
  expect(blamed).toEqual(['inline', 'name', 'imported', 'both']);
  expect(rows.path.codex.level).toBe('native');
});

test('a redactor is told which output passes it', () => {
  const code = `({ output }) => ({ output: output.replace('a', 'b') })`;
  const { it } = audit({ it: { event: 'PostToolUse', matcher: 'Bash', code } });
  expect(it.claude).toMatchObject(saying('degraded', 'a call that failed'));
  expect(it.codex).toMatchObject(saying('degraded', 'still running'));
  expect(it.pi).toMatchObject({
    ...saying('degraded', 'stays on disk'),
    notes: [expect.stringContaining('add PostToolUseFailure')],
  });
  const failures = audit({ it: { event: ['PostToolUse', 'PostToolUseFailure'], code } }).it;
  expect(failures.claude).toMatchObject(saying('degraded', '`output`: dropped'));
  expect(failures.pi.notes.join()).not.toContain('add PostToolUseFailure');
});

test('what a script does by a route of ours is no longer a gap', () => {
  const rows = audit({
    env: { event: 'SessionStart', matcher: 'startup', command: 'echo A=1 >>"$CLAUDE_ENV_FILE"' },
    bare: { event: 'PostToolUse', matcher: 'Write', command: 'true', native: { claude: { async: true } } },
    advised: {
      event: 'PostToolUse',
      matcher: 'Write',
      command: 'true',
      background: true,
      native: { claude: { async: true } },
    },
    rule: { event: 'PostToolUse', command: 'true', if: 'Bash(git *)', native: { claude: { if: 'Bash(git *)' } } },
  });
  expect(HOSTS.map((host) => rows.env[host].level).join(' ')).toBe('native emulated degraded degraded native');
  expect(rows.env.codex).toMatchObject(saying('degraded', 'CLAUDE_ENV_FILE'));
  expect(rows.bare.pi).toMatchObject(saying('degraded', 'add `background: true`'));
  expect([rows.advised.pi.level, rows.rule.pi.level]).toEqual(['native', 'native']);
});

test('a stop loop is told its limit, and a guard in another dialect that it sees nothing', () => {
  const rows = audit(
    {
      loop: { event: 'Stop', command: 'exit 2' },
      long: { event: 'Stop', command: 'exit 2 # long', maxStops: 50 },
      once: { event: 'Stop', command: 'jq -e .stop_hook_active || exit 2' },
      dead: { event: 'PreToolUse', matcher: 'Write', script: 'guard.js' },
      alive: { event: 'PreToolUse', matcher: 'Write', script: 'guard.js', dialect: 'copilot' },
    },
    { 'guard.js': 'if (input.toolName) process.exit(2);' },
  );
  expect(rows.loop.gemini.notes).toEqual([expect.stringContaining('8 stops in a row')]);
  expect(rows.long).toMatchObject({ claude: saying('degraded', 'after 8 refused stops'), gemini: { level: 'native' } });
  expect(rows.once.gemini.notes).toEqual([]);
  expect(rows.dead.copilot).toMatchObject(saying('degraded', 'give it a `dialect`'));
  expect(rows.alive).toMatchObject({ copilot: { level: 'native' }, pi: saying('emulated', 'translated') });
});

test('a difference that concerns one tool is said only of the hooks that match it', () => {
  const after = (matcher) => ({ event: 'PostToolUse', matcher, code: '() => {}' });
  const rows = audit({ shell: after('Bash|Read'), files: after('Write|Edit') });
  expect(rows.shell.codex).toMatchObject(saying('degraded', 'a shell command that failed'));
  expect(rows.files.codex.reasons.join()).not.toContain('a shell command that failed');
});
