import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { bash, copyPlugin, describeHosts, openHost } from '../support/hosts.ts';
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
