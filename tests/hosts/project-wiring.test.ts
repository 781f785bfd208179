import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { bash, copyPlugin, describeHosts, HOST_NAMES, loggedLines, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

const logs = (id) =>
  `(input, ctx) => void require('node:fs').appendFileSync(process.env.HOME + '/fired', '${id} ' + ctx.host + '\\n')`;
const HOOKS = {
  rules: { event: 'SessionStart', scope: 'project', context: 'PROJECT-RULES' },
  own: { event: 'PreToolUse', matcher: 'Bash', scope: 'project', code: logs('own') },
  shared: { event: 'PreToolUse', matcher: 'Bash', scope: 'both', code: logs('shared') },
  shipped: { event: 'PreToolUse', matcher: 'Bash', code: logs('shipped') },
  again: { event: 'SessionStart', matcher: 'compact', scope: 'both', context: 'BOTH-AGAIN' },
};

describeHosts(HOST_NAMES, 'project wiring', (host) => {
  /** The repository is built in one place, and used as a clone with a space, a quote and `$` in its path. */
  async function inClone({ installed = false, ...session }) {
    const project = buildPlugin(HOOKS, { hosts: HOST_NAMES });
    const workspace = await openHost(host);
    fs.copySync(project.dir, workspace.project);
    await workspace.exec(['git', 'init', '-q']);
    const plugins = installed ? [copyPlugin(workspace, project, host)] : [];
    const seen = await workspace.session({ steps: [bash('true')], plugins, trustProject: true, ...session });
    expect(seen.problems).toEqual([]);
    return { ...seen, fired: loggedLines(workspace.home, 'fired').sort() };
  }

  test("runs from any clone, and only this host's wiring does", async () => {
    const seen = await inClone({});
    expect(seen.fired).toEqual([`own ${host}`, `shared ${host}`]);
    expect(seen.requests[0].text.match(/PROJECT-RULES/g)).toHaveLength(1);
  });

  test('a hook of both scopes fires once beside the installed plugin', async () => {
    const steps = [{ prompt: 'First' }, bash('seq 400'), { prompt: 'Second' }, { compact: true }, { prompt: 'Third' }];
    const seen = await inClone({ installed: true, steps });
    expect(seen.fired).toEqual([`own ${host}`, `shared ${host}`, `shipped ${host}`]);
    expect(seen.requests.at(-1).text.match(/BOTH-AGAIN/g)).toHaveLength(1);
  });

  // The others read a project's settings only in the folder where they start.
  if (['codex', 'copilot'].includes(host))
    test('runs from a folder below the root', async () => {
      expect((await inClone({ cwd: path.join('src-hooks', 'hooks') })).fired).toEqual([
        `own ${host}`,
        `shared ${host}`,
      ]);
    });

  if (host === 'copilot')
    test("Copilot reads Claude's settings, and our entry there stands down", async () => {
      const project = buildPlugin(HOOKS, { hosts: ['claude'] });
      const settings = project.json('.claude/settings.json');
      settings.hooks.PreToolUse.push({ hooks: [{ type: 'command', command: 'echo theirs >>"$HOME/fired"' }] });
      const workspace = await openHost(host);
      fs.copySync(project.write({ '.claude/settings.json': JSON.stringify(settings) }).dir, workspace.project);
      const seen = await workspace.session({ steps: [bash('touch made')], trustProject: true });
      expect(loggedLines(workspace.home, 'fired')).toEqual(['theirs']);
      expect(fs.existsSync(path.join(workspace.project, 'made'))).toBe(true);
      expect(seen.requests[0].text).not.toContain('PROJECT-RULES');
    });
});
