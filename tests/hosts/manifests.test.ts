import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { bash, copyPlugin, describeHosts, HOST_NAMES, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

describeHosts(HOST_NAMES, 'a manifest', (host) => {
  async function session(hooks) {
    const workspace = await openHost(host);
    const plugins = [copyPlugin(workspace, buildPlugin(hooks, { hosts: [host] }), host)];
    const seen = await workspace.session({ plugins, steps: [bash('touch ran')] });
    return { ...seen, files: fs.readdirSync(workspace.project) };
  }

  test('with an empty matcher and a timeout of 500ms loads with no warning', async () => {
    const hook = { event: 'PreToolUse', matcher: '', timeout: '500ms' };
    const seen = await session({
      script: { ...hook, command: 'true' },
      guard: { ...hook, code: `() => ({ deny: 'GUARDED' })` },
    });
    expect(seen).toMatchObject({ problems: [], files: [], calls: [{ result: expect.stringContaining('GUARDED') }] });
  });

  test('gives a hook of 30s the time for slow work', async () => {
    const seen = await session({
      slow: { event: 'PreToolUse', timeout: '30s', command: 'sleep 2; echo GUARDED >&2; exit 2' },
    });
    expect(seen).toMatchObject({ files: [], calls: [{ result: expect.stringContaining('GUARDED') }] });
  });
});
