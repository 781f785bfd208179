// The manifests' own lines, in each shell that a host may hand them to on Windows.
import { expect, test } from 'vitest';
import { pluginFiles } from '../support/project.ts';
import { describeWindows } from './support/machine.ts';
import { BASH, NODE, PWSH, pathWith } from './support/wine.ts';

const guard = (scope) => ({
  event: 'PreToolUse',
  scope,
  matcher: 'Bash',
  contains: 'push',
  code: `({ shell, tool_input }) => ({ deny: [shell, tool_input.command.length, tool_input.command.at(-1)].join() })`,
});
const inPwsh = (line) => [[PWSH, '-NoProfile', '-Command', line], {}];
const inCmd = (line) => [['cmd.exe', '/d', '/s', '/c', `"${line}"`], { verbatim: true }];

describeWindows('under Wine', (addUser) => {
  // Neither host can start a session under Wine.
  test.for([
    ['codex', 'cmd.exe', inCmd],
    ['codex', 'pwsh', inPwsh],
    ['copilot', 'pwsh', inPwsh],
  ])("%s's lines run a plugin's and a project's guard in %s", async ([host, _, inShell]) => {
    const user = addUser(pluginFiles({ shipped: guard('plugin'), own: guard('project') }, { hosts: [host] }));
    const project = user.project.generate();
    const [root, cwd, args] = [
      project.path(`dist/${host}/acme`),
      user.toWindows(project.dir),
      { command: 'git push é' },
    ];
    const { manifests, lineIn, env, payload } = {
      codex: {
        manifests: ['dist/codex/acme/hooks/hooks.json', '.codex/hooks.json'],
        lineIn: ({ hooks }) => hooks.PreToolUse[0].hooks[0].commandWindows,
        env: { PLUGIN_ROOT: root },
        payload: { session_id: 's', cwd, tool_name: 'Bash', tool_input: args },
      },
      copilot: {
        manifests: ['dist/copilot/acme/hooks/hooks.json', '.github/hooks/hookwright.json'],
        lineIn: ({ hooks }) => hooks.preToolUse[0].powershell,
        env: { PLUGIN_ROOT: root, COPILOT_PLUGIN_ROOT: root, COPILOT_PROJECT_DIR: project.dir },
        payload: { sessionId: 's', cwd, toolName: 'powershell', toolArgs: args },
      },
    }[host];
    const fire = (manifest, more = {}) => {
      const [command, options] = inShell(lineIn(project.json(manifest)));
      return user.run(command, { ...options, env: { ...env, ...more }, input: JSON.stringify(payload) });
    };

    const [shipped, own] = manifests;
    expect((await fire(shipped)).stdout).toContain('[acme/shipped] powershell,10,\\u00e9');
    expect((await fire(own)).stdout).toContain('[acme/own] powershell,10,\\u00e9');
    const noNode = await fire(shipped, { PATH: pathWith(PWSH) });
    expect(noNode.exitCode).toBe(0);
    expect(noNode.stdout + noNode.stderr).toContain('Node.js was not found');
  });

  // MSYS cannot fork under Wine. The backticks in Claude's line take a fork, so the test runs Codex's line for sh.
  test('the POSIX launcher works in an MSYS bash that has no utilities', async () => {
    const context = 'Règles 日本. '.repeat(300).trim();
    const hooks = {
      rules: { event: 'SessionStart', matcher: 'startup', context },
      shipped: guard('plugin'),
      secrets: { event: 'UserPromptSubmit', required: true, code: '() => {}' },
    };
    const user = addUser(pluginFiles(hooks, { hosts: ['codex'] }));
    const project = user.project.generate();
    const fire = async (event, fields, PATH = pathWith(NODE)) => {
      const { command } = project.json('dist/codex/acme/hooks/hooks.json').hooks[event][0].hooks[0];
      const input = `${JSON.stringify({ session_id: 's', hook_event_name: event, ...fields })}\n`;
      const env = { PATH, PLUGIN_ROOT: project.path('dist/codex/acme') };
      const { exitCode, stdout } = await user.run([BASH, '-c', command], { env, input });
      expect(exitCode).toBe(0);
      return stdout;
    };
    const call = (command) => ({ tool_name: 'Bash', tool_input: { command } });

    expect(JSON.parse(await fire('SessionStart', { source: 'startup' })).hookSpecificOutput.additionalContext).toBe(
      context,
    );
    expect(await fire('PreToolUse', call('git push é'))).toContain('powershell,10,\\u00e9');
    expect(await fire('PreToolUse', call(`${'é'.repeat(5000)} push $x \\é`))).toContain('powershell,5011,\\u00e9');

    const withoutNode = pathWith();
    expect(await fire('PreToolUse', call('é'.repeat(5000)), withoutNode)).toBe('');
    expect(await fire('PreToolUse', call('git push'), withoutNode)).toContain('"systemMessage":"Node.js was not found');
    expect(await fire('UserPromptSubmit', { prompt: 'go' }, withoutNode)).toContain('"decision":"block"');
  });
});
