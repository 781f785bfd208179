import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { deliveryOf } from '../../build/adapter/support.ts';
import { hosts } from '../../build/hosts/index.ts';
import { bash, copyPlugin, describeHosts, HOST_NAMES, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

const write = (file_path) => ({ tool: 'Write', input: { file_path, content: 'text\n' } });

const HOOKS = {
  start: { event: 'SessionStart', matcher: 'startup', context: 'FIXED-START' },
  resume: { event: 'SessionStart', matcher: 'resume', context: 'FIXED-RESUME' },
  greet: { event: 'SessionStart', code: `(input) => ({ context: 'START-' + input.source })` },
  remind: { event: 'UserPromptSubmit', context: 'FIXED-PROMPT' },
  prompt: { event: 'UserPromptSubmit', code: `(input) => ({ context: 'PROMPT-' + input.prompt })` },
  shell: { event: 'PreToolUse', matcher: 'Bash', contains: ['forbidden'], code: `() => ({ deny: 'NO-COMMAND' })` },
  secret: {
    event: 'PreToolUse',
    matcher: 'Write',
    code: `(i) => i.tool_input.file_path.endsWith('secret.txt') ? { deny: 'NO-WRITE' } : undefined`,
  },
  rewrite: {
    event: 'PreToolUse',
    matcher: 'Bash',
    code: `(i) => ({ input: { command: i.tool_input.command.replace('before', 'after') } })`,
  },
  wrote: { event: 'PostToolUse', matcher: 'Write', code: `(i) => ({ context: 'WROTE ' + i.tool_input.file_path })` },
  failed: {
    event: 'PostToolUseFailure',
    matcher: 'Bash',
    code: `(i) => ({ context: 'FAILED ' + i.error.split('\\n')[0] })`,
  },
  stop: { event: 'Stop', code: `(input) => input.stop_hook_active ? undefined : { deny: 'KEEP-GOING' }` },
};

const troubled = Object.fromEntries(
  ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'].flatMap((event) => [
    [`crash-${event}`, { event, onError: 'continue', code: `() => { throw new Error('boom'); }` }],
    [
      `print-${event}`,
      {
        event,
        code: `() => { console.log('{'); require('node:child_process').execSync('echo x', { stdio: 'inherit' }); }`,
      },
    ],
  ]),
);

const steps = [
  { prompt: 'go' },
  bash('touch forbidden'),
  write('secret.txt'),
  bash('touch before'),
  write('notes.txt'),
  bash('exit 3'),
];

describeHosts(HOST_NAMES, 'a built plugin', (host) => {
  async function session(plugins, more = {}) {
    const workspace = await openHost(host);
    const copies = plugins.map(([hooks, name = 'acme']) => {
      const copy = path.join(workspace.root, name);
      fs.copySync(buildPlugin(hooks, { name, hosts: [host] }).path(`dist/${host}/${name}`), copy);
      return copy;
    });
    return { ...workspace, ...(await workspace.session({ steps, plugins: copies, ...more })) };
  }

  test('its hooks take effect, beside hooks that crash and print', async () => {
    const seen = await session([[{ ...troubled, ...HOOKS }]]);
    expect(seen).toMatchObject({ exitCode: 0, problems: [] });
    for (const text of ['FIXED-START', 'START-startup', 'FIXED-PROMPT', 'PROMPT-go'])
      expect(seen.requests[0].text).toContain(text);
    expect(seen.calls[0].result).toContain('NO-COMMAND');
    expect(seen.calls[1].result).toContain('NO-WRITE');
    // Where no rewrite is taken, the model is told what to send.
    const takesRewrite = deliveryOf(hosts[host].spec.events.PreToolUse).input === 'input';
    if (!takesRewrite) expect(seen.calls[2].result).toContain('{"command":"touch after"}');
    expect(fs.readdirSync(seen.project)).toEqual([...(takesRewrite ? ['after'] : []), 'notes.txt']);
    const last = seen.requests.at(-1);
    expect(last.text).toContain(`WROTE ${path.join(seen.project, 'notes.txt')}`);
    expect(last.text.includes('FAILED Exit code 3')).toBe('PostToolUseFailure' in hosts[host].spec.events);
    expect(last.added).toContain('KEEP-GOING');
    // A refused stop is not a prompt.
    expect(last.added).not.toMatch(/PROMPT/);
    expect(last.text).not.toContain('FIXED-RESUME');
  });

  test('none of that happens with a plugin that has no hooks', async () => {
    const seen = await session([[{}]]);
    expect(seen).toMatchObject({ exitCode: 0, problems: [] });
    expect(fs.readdirSync(seen.project)).toEqual(['before', 'forbidden', 'notes.txt', 'secret.txt']);
    expect(seen.requests.at(-1).text).not.toMatch(/FIXED-|KEEP-GOING|WROTE/);
  });

  test('prompt context from several plugins all arrives, once for each prompt', async () => {
    const plugins = [
      [{ remind: HOOKS.remind }, 'one'],
      [{ prompt: HOOKS.prompt }, 'two'],
      [{ last: { event: 'UserPromptSubmit', context: 'THIRD "text"' } }, 'three'],
    ];
    const seen = await session(plugins, { steps: [{ prompt: 'first' }, { prompt: 'second' }] });
    const [first, second] = seen.requests
      .filter(({ from }) => from === 'main')
      .map(({ added }) => added.match(/FIXED-PROMPT|PROMPT-\w+|THIRD "text"/g).sort());
    expect(first).toEqual(['FIXED-PROMPT', 'PROMPT-first', 'THIRD "text"']);
    expect(second).toEqual(['FIXED-PROMPT', 'PROMPT-second', 'THIRD "text"']);
  });
});

describeHosts(HOST_NAMES, 'a manifest', (host) => {
  test('loads with an empty matcher and a timeout of 500ms, and gives a hook of 30s the time for slow work', async () => {
    const brief = { event: 'PreToolUse', matcher: '', timeout: '500ms', contains: ['quick'] };
    const hooks = {
      script: { ...brief, command: 'true' },
      guard: { ...brief, code: `() => ({ deny: 'QUICK-GUARD' })` },
      slow: { event: 'PostToolUse', timeout: '30s', command: 'sleep 2; echo SLOW-NOTE >&2; exit 2' },
    };
    const workspace = await openHost(host);
    const plugins = [copyPlugin(workspace, buildPlugin(hooks, { hosts: [host] }), host)];
    const seen = await workspace.session({ plugins, steps: [bash('touch quick'), bash('touch other')] });
    expect(seen.problems).toEqual([]);
    expect(seen.calls[0].result).toContain('QUICK-GUARD');
    expect(fs.readdirSync(workspace.project)).toEqual(['other']);
    expect(seen.requests.at(-1).text).toContain('SLOW-NOTE');
  });
});
