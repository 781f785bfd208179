import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { SHELL_HOSTS } from '../support/host-lists.ts';
import { bash, copyPlugin, describeHosts, loggedLines, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

const HOOKS = {
  ...Object.fromEntries(
    ['startup', 'resume', 'compact'].map((source) => [
      source,
      { event: 'SessionStart', matcher: source, context: `ON-${source}` },
    ]),
  ),
  remind: { event: 'UserPromptSubmit', context: 'ON-prompt' },
  edited: { event: 'PostToolUse', matcher: 'Write|Edit', context: 'ON-write' },
  word: { event: 'UserPromptSubmit', contains: ['password'], code: `() => ({ context: 'CAREFUL' })` },
  push: { event: 'PreToolUse', matcher: 'Bash', contains: ['push'], code: `() => ({ deny: 'NO-PUSH' })` },
};

describeHosts(SHELL_HOSTS, 'fixed context and a `contains` miss', (host) => {
  test('start no Node through compactions and a resume, and a hit starts one', async () => {
    const workspace = await openHost(host, { path: ['bin'] });
    const counter = `#!/bin/sh\necho "$2" >>"$HOME/starts"\nexec '${process.execPath}' "$@"\n`;
    fs.outputFileSync(path.join(workspace.root, 'bin/node'), counter, { mode: 0o755 });
    const steps = [
      { prompt: 'First' },
      bash('seq 400'),
      { tool: 'Write', input: { file_path: 'a.txt', content: 'text\n' } },
      { prompt: 'Second' },
      { compact: true },
      { prompt: 'Third' },
      bash('seq 400'),
      { say: 'Full.', tokens: 990_000 },
      { prompt: 'Fourth' },
      bash('sleep 1'),
      { prompt: 'Fifth' },
      { prompt: 'Sixth' },
      { resume: true },
      { prompt: 'Seventh' },
      bash('echo push'),
    ];
    const plugins = [copyPlugin(workspace, buildPlugin(HOOKS, { hosts: [host] }), host)];
    const { requests, calls } = await workspace.session({ steps, plugins });
    const after = (step) => requests.find((each) => each.after === step && each.from === 'main');
    expect(
      after(0)
        .text.match(/\bON-\w+/g)
        .sort(),
    ).toEqual(['ON-prompt', 'ON-startup']);
    expect(after(2).added).toContain('ON-write');
    expect(after(3).text).not.toContain('ON-compact');
    for (const step of [5, 10]) expect(after(step).text).toContain('ON-compact');
    expect(after(11).added).not.toContain('ON-compact');
    expect(after(13).text).toContain('ON-resume');
    expect(calls.at(-1).result).toContain('NO-PUSH');
    // A host that can warn of a broken install on only one event has an entry there, whose whole job is to try Node.
    const starts = loggedLines(workspace.home, 'starts').filter(
      (key) => key !== `${hosts[host].spec.warnsOnlyOn}-check`,
    );
    expect(starts).toEqual([expect.stringMatching(/^(preToolUse|BeforeTool)$/i)]);
  });
});
