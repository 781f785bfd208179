import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { START_ENTRY } from '../../build/adapter/borrowing.ts';
import { bash, copyPlugin, describeHosts, loggedLines, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

describeHosts(['copilot'], "Claude's build", (host) => {
  test('still refuses a call, and the user is told once that it is the wrong build', async () => {
    const project = buildPlugin(
      { no: { event: 'PreToolUse', if: 'Bash(touch *)', deny: 'No.' } },
      { hosts: ['claude'] },
    );
    const workspace = await openHost(host);
    const plugins = [copyPlugin(workspace, project, 'claude')];
    const { notices } = await workspace.session({ plugins, steps: [bash('touch one'), bash('touch two')] });
    expect(['one', 'two'].filter((file) => fs.existsSync(path.join(workspace.project, file)))).toEqual([]);
    expect(notices).toEqual([expect.stringContaining('is built for Claude Code, so only some of its hooks work')]);
  });
});

describeHosts(['claude', 'gemini'], 'the entry for Droid and Qwen Code', (host) => {
  test('does not fire at a start, and causes no warning', async () => {
    const hooks = { rules: { event: 'SessionStart', matcher: 'startup', context: 'RULES' } };
    const workspace = await openHost(host);
    const plugin = copyPlugin(workspace, buildPlugin(hooks, { hosts: [host] }), host);
    const file = path.join(plugin, 'hooks/hooks.json');
    const manifest = fs.readJsonSync(file);
    const groups = manifest.hooks.SessionStart;
    expect(groups.map(({ matcher }) => matcher)).toEqual(['startup', START_ENTRY.matcher]);
    // The entry itself would say nothing on this host, so each group gets a handler that tells.
    for (const { matcher, hooks } of groups)
      hooks.push({ type: 'command', command: `echo ${matcher} >>"$HOME/fired"` });
    fs.writeJsonSync(file, manifest);

    const seen = await workspace.session({ plugins: [plugin], steps: [] });
    expect(loggedLines(workspace.home, 'fired')).toEqual(['startup']);
    expect(seen).toMatchObject({ exitCode: 0, problems: [], notices: [] });
    expect(seen.stderr).not.toMatch(/hook|matcher/i);
  });
});
