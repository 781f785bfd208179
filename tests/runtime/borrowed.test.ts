import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { handlersOf } from '../../build/adapter/harness/replay/commands.ts';
import claudeCall from '../../build/hosts/claude/payloads/PreToolUse.json';
import copilotCall from '../../build/hosts/copilot/payloads/preToolUse.bash.json';
import cursorCall from '../../build/hosts/cursor/payloads/preToolUse.json';
import { buildPlugin, scratch } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';
import { pwsh } from '../support/shells.ts';

const logs = `() => void require('node:fs').appendFileSync(process.env.HOME + '/fired', 'handler\\n')`;
const HOOKS = {
  handler: { event: 'PreToolUse', matcher: 'Bash', scope: 'both', code: logs },
  line: { event: 'PostToolUse', command: 'echo line >>"$HOME/fired"' },
};
const vsCodeCall = { timestamp: 'now', hook_event_name: 'PreToolUse', session_id: 's', tool_name: 'run_in_terminal' };
const NOT_IN_CURSOR = 'This copy of the acme plugin is built for Claude Code, so its hooks do not run in Cursor.';

const SHELLS = { sh: ['/bin/sh', '-c'], ...(pwsh && { pwsh: [pwsh, '-NoProfile', '-Command'] }) };

describe.each(sampled(Object.keys(SHELLS)))('in %s', (shell) => {
  /** A machine on which the entries of a hooks file are run with another host's variables and payload. */
  function machineWith(project) {
    const home = scratch();
    const run = (file, event, payload, env) => {
      const [program, ...args] = SHELLS[shell];
      const [handler] = handlersOf(project.json(file).hooks).filter((each) => each.event === event);
      const line = handler.command ?? (shell === 'sh' ? handler.bash : handler.powershell);
      const root = project.path(path.join(file, '../..'));
      const { status, stdout, stderr } = spawnSync(program, [...args, line], {
        cwd: project.dir,
        env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, CLAUDE_PLUGIN_ROOT: root, PLUGIN_ROOT: root, ...env },
        input: JSON.stringify({ ...payload, cwd: project.dir }),
        encoding: 'utf8',
      });
      return { status, said: (stdout + stderr).trim() };
    };
    const fired = () => (fs.existsSync(`${home}/fired`) ? fs.readFileSync(`${home}/fired`, 'utf8') : '');
    return { home, run, fired };
  }
  const PLUGIN = 'dist/claude/acme/hooks/hooks.json';
  const SETTINGS = '.claude/settings.json';
  const CURSOR = { CURSOR_VERSION: '1.5.3' };
  const SILENT = { status: 0, said: '' };

  test("Claude's plugin in Cursor tells the user once a session, and nothing beside Cursor's own build", () => {
    const project = buildPlugin(HOOKS, { hosts: ['claude', 'cursor'] });
    const { home, run, fired } = machineWith(project);
    const inSession = (session_id, event = 'PreToolUse') => run(PLUGIN, event, { ...cursorCall, session_id }, CURSOR);
    expect(JSON.parse(inSession('one').said)).toEqual({
      additional_context: `Tell the user this, once: ${NOT_IN_CURSOR} Install its build for Cursor.`,
    });
    expect(inSession('one', 'PostToolUse')).toEqual(SILENT);
    expect(inSession('two', 'PostToolUse').said).toContain(NOT_IN_CURSOR);

    fs.copySync(project.path('dist/cursor/acme'), path.join(home, '.cursor/plugins/cache/team/17/abc'));
    expect(inSession('three')).toEqual(SILENT);
    expect(run(SETTINGS, 'PreToolUse', cursorCall, { ...CURSOR, CLAUDE_PROJECT_DIR: project.dir })).toEqual(SILENT);
    expect(fired()).toBe('');
  });

  test("a Claude session that has inherited Cursor's variable runs its hooks", () => {
    const { run, fired } = machineWith(buildPlugin(HOOKS, { hosts: ['claude'] }));
    expect(run(PLUGIN, 'PreToolUse', claudeCall, CURSOR)).toEqual(SILENT);
    expect(fired()).toBe('handler\n');
  });

  test('a required hook denies only where the user can get it to run', () => {
    const hooks = { guard: { event: 'PreToolUse', matcher: 'Bash', deny: 'No.', required: true } };
    const inCursor = (hosts) =>
      machineWith(buildPlugin(hooks, { hosts })).run(PLUGIN, 'PreToolUse', cursorCall, CURSOR);
    expect(inCursor(['claude', 'cursor'])).toEqual({
      status: 2,
      said: `${NOT_IN_CURSOR} Install its build for Cursor.`,
    });
    expect(inCursor(['claude'])).toEqual({ status: 0, said: expect.stringContaining('Its author can add cursor') });
  });

  test("Copilot's cloud agent runs a project's hook once, with no variable for the folder", () => {
    const project = buildPlugin(HOOKS, { hosts: ['claude', 'copilot'] });
    const { run, fired } = machineWith(project);
    const env = { COPILOT_AGENT_PROMPT: 'Fix it.' };
    expect(run('.github/hooks/hookwright.json', 'preToolUse', copilotCall, env)).toEqual(SILENT);
    const again = { ...claudeCall, session_id: 'another' };
    expect(run(SETTINGS, 'PreToolUse', again, { ...env, CLAUDE_PROJECT_DIR: project.dir })).toEqual(SILENT);
    expect(fired()).toBe('handler\n');
  });

  test("VS Code's Local harness is told once, and Copilot runs hooks when VS Code has started it", () => {
    const { run, fired } = machineWith(buildPlugin(HOOKS, { hosts: ['copilot'] }));
    const file = 'dist/copilot/acme/hooks/hooks.json';
    const env = { VSCODE_CWD: '/' };
    expect(JSON.parse(run(file, 'preToolUse', vsCodeCall, env).said).systemMessage).toMatch(/do not run in the Local/);
    expect(run('.github/hooks/hookwright.json', 'preToolUse', vsCodeCall, env)).toEqual(SILENT);
    expect(fired()).toBe('');
    run(file, 'preToolUse', copilotCall, { ...env, COPILOT_CLI: '1' });
    expect(fired()).toBe('handler\n');
  });
});
