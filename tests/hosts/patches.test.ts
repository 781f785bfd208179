import path from 'node:path';
import fg from 'fast-glob';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { copyPlugin, describeHosts, hostsThatCanPlay, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

const OLD = 'one\n*** Add File: quoted\n';
const EDIT = ['*** Update File: old', '@@', '-one', '+two'];
/** What stands between the first and the last line. Hosts read several of these differently, or refuse them. */
const BODIES = [
  ['*** Add File: a', '+x\r*** Add File: after-cr\r+y'],
  ['*** Add File: b\x85', '+x'],
  ['*** Add File: c\ufeff', '+x'],
  ['*** Add File:  d ', '+x'],
  ['*** Add File: e', '+x', '  *** Add File: indented', '+x'],
  ['*** Add File: f', '+x', '\x85*** Add File: after-nel', '+x'],
  ['*** Add File: g', '+x', '\ufeff*** Add File: after-bom', '+x'],
  ['*** Environment ID: local', '*** Add File: h', '+x'],
  ['*** Add File: i', '+x', '*** End Patch'],
  [...EDIT, ' *** Add File: quoted'],
];

describeHosts(hostsThatCanPlay({ steps: [{ patch: '' }] }), 'odd patches', (host) => {
  async function apply(hooks) {
    const workspace = await openHost(host);
    const { project, home } = workspace;
    fs.writeFileSync(path.join(project, 'old'), OLD);
    const steps = BODIES.map((body) => ({ patch: ['*** Begin Patch', ...body, '*** End Patch', ''].join('\n') }));
    await workspace.session({ steps, plugins: [copyPlugin(workspace, buildPlugin(hooks, { hosts: [host] }), host)] });
    const files = fg.sync('**', { cwd: project }).sort();
    const seen = loggedLines(home, 'fired').map((line) => path.relative(project, JSON.parse(line)));
    return { files, seen, edited: fs.readFileSync(path.join(project, 'old'), 'utf8') !== OLD };
  }

  test('a guard refuses none that the host applies, and is shown each file that is written', async () => {
    const code = `(i) => void ${logLine('JSON.stringify(i.tool_input.file_path)')}`;
    const [guarded, control] = await Promise.all([apply({ log: { event: 'PreToolUse', code } }), apply({})]);
    // Droid refuses four of them.
    expect(control.files.length).toBeGreaterThan(host === 'droid' ? 6 : 8);
    expect(guarded).toEqual({ files: control.files, seen: expect.arrayContaining(control.files), edited: true });
  });
});
