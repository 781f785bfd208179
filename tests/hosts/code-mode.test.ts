import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { bash, describeHosts, openHost } from '../support/hosts.ts';
import { writeProbe } from '../support/native-plugin.ts';

describeHosts(['codex'], 'the default model', (host) => {
  test('makes every kind of call from a script', async () => {
    const workspace = await openHost(host);
    const { calls, requests, problems } = await workspace.session({
      defaultModel: true,
      plugins: [writeProbe(host, workspace.root, { mcp: true })],
      steps: [
        bash('echo "out-$((6 * 7))"'),
        bash('touch forbidden'),
        { mcp: { plugin: 'probe', server: 'demo', tool: 'echo' }, input: { text: 'this' } },
        { tool: 'Write', input: { file_path: 'a.txt', content: 'first\n' } },
        { tool: 'Edit', input: { file_path: 'a.txt', old_string: 'first', new_string: '`${second}`' } },
        { tool: 'Agent', input: { prompt: 'SUB-TASK' }, steps: [bash('touch inner'), { say: 'SUB-ANSWER' }] },
        bash('cat a.txt'),
      ],
    });
    expect(problems).toEqual([]);
    expect(calls.slice(0, 3)).toMatchObject([
      { name: 'exec', result: 'out-42\n' },
      { name: 'exec', result: 'Command blocked by PreToolUse hook: DENY-REASON' },
      { name: 'exec', result: 'echoed this' },
    ]);
    expect(calls.at(-1)).toMatchObject({ from: 'main', result: '`${second}`\n' });
    expect(requests.at(-1).text).toContain('SUB-ANSWER');
    expect(fs.readdirSync(workspace.project)).toEqual(['a.txt', 'inner']);
  });
});
