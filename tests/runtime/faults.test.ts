import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { BOTH, install, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { SHELLS } from '../support/shells.ts';

const guard = {
  event: 'PreToolUse',
  code: `async () => { await new Promise((ok) => setTimeout(ok, 5)); return { deny: 'guarded' }; }`,
};
const FAULTS = {
  throws: `() => { throw new Error('boom'); }`,
  rejects: `async () => { throw null; }`,
  'fails to load': `(() => { throw new Error('at import'); })()`,
  'is no function': '42',
  exits: '() => { try { process.exit(0); } catch {} }',
  'leaves a rejection': `() => { Promise.reject(new Error('stray')); }`,
  'throws from a timer': `() => new Promise(() => setTimeout(() => { throw new Error('late'); }))`,
  hangs: '() => new Promise(() => {})',
  spins: '() => { for (;;); }',
  'spins after an await': 'async () => { await null; for (;;); }',
  'spins on microtasks': 'async () => { for (;;) await null; }',
  'spins in a tick': '() => process.nextTick(() => { for (;;); })',
  'spins after I/O': `async () => { await require('node:fs').promises.stat('.'); for (;;); }`,
  'spins in a timer': '() => new Promise(() => setTimeout(() => { for (;;); }, 5))',
  'blocks on a child': `() => void require('node:child_process').execSync('sleep 45; :')`,
  'blocks on a child after I/O, and hides it': `async () => {
    await require('node:fs').promises.stat('.');
    require('child_process').spawnSync('sleep', ['45'], { timeout: 50_000 });
  }`,
  'reads stdin as a script would': `() => JSON.parse(require('node:fs').readFileSync(0, 'utf8'))`,
  'returns text': `() => 'deny'`,
  'returns an unknown key': `() => ({ block: 'x' })`,
  'returns a wrong type': '() => ({ deny: true })',
};

test.each(Object.entries(FAULTS))('a hook that %s follows onError, and the next guard still runs', (_, code) => {
  const bad = { event: 'PreToolUse', code, timeout: '300ms' };
  const plugin = install(
    buildPlugin({
      open: { ...bad, matcher: 'Bash', onError: 'continue' },
      closed: { ...bad, matcher: 'Write' },
      guard,
    }),
    'claude',
  );
  expect(plugin.fire('bash')).toEqual({ deny: 'guarded', message: expect.stringContaining('acme/open failed') });
  expect(plugin.fire('write').deny).toContain('HOOKWRIGHT_DISABLE=acme/closed');
  expect(plugin.log().map(({ level, hook }) => `${level} ${hook}`)).toEqual(['error open', 'error closed']);
});

describe.each(BOTH)('%s', (host) => {
  const installed = (hooks) => install(buildPlugin(hooks), host);

  test.each([{}, { OS: 'Windows_NT' }])('nothing that a hook or its child prints spoils a deny (%j)', (env) => {
    const code = `() => {
      console.log('{"permissionDecision":"allow"}'); console.error('noise');
      require('node:fs').writeSync(1, 'no newline');
      require('node:child_process').execSync('echo child', { stdio: 'inherit' });
      process.on('exit', () => { process.exitCode = 1; console.log('bye'); });
      setInterval(() => {}, 1000);
    }`;
    const answer = installed({ noisy: { event: 'PreToolUse', code }, guard }).fire('bash', {}, { env });
    expect(answer).toEqual({ deny: 'guarded' });
    expect(answer.runs[0].stderr).toBe('');
  });

  test.each([
    ['the whole plugin', '.'],
    ['the launcher', 'hookwright/run.sh'],
    ['the dispatcher', 'hookwright/dispatch.cjs'],
    ['the handlers', 'hookwright/handlers'],
  ])('without %s it warns and does not deny', (_, file) => {
    const plugin = installed({ guard });
    expect(plugin.fire('bash').deny).toBe('guarded');
    fs.removeSync(path.join(plugin.root, file));
    expect(plugin.fire('bash')).toEqual({ message: expect.stringMatching(/acme.*[Rr]einstall/) });
  });

  test.each(['run.sh', 'dispatch.cjs', 'handlers/PreToolUse.cjs'])('a damaged %s does not deny', (file) => {
    const plugin = installed({ guard });
    fs.writeFileSync(path.join(plugin.root, 'hookwright', file), 'if (( "');
    expect(plugin.fire('bash').deny).toBeUndefined();
  });

  test('with no Node, a guard warns once and fixed context still arrives', () => {
    const text = `It's "fixed": $HOME \`x\` %s \\n é\n😀`;
    const plugin = installed({
      guard,
      start: { event: 'SessionStart', matcher: 'startup', context: text },
      never: { event: 'SessionStart', matcher: 'resume', context: 'resumed' },
      prompt: { event: 'UserPromptSubmit', context: text },
      after: { event: 'PostToolUse', matcher: 'Bash', context: text },
    });
    const options = { env: { PATH: pathWith() } };
    expect(plugin.fire('bash', {}, options)).toEqual({ message: expect.stringContaining('Node.js was not found') });
    for (const sample of ['start', 'prompt', 'ran'])
      expect(plugin.fire(sample, {}, options)).toEqual({ context: text });
  });

  test('a 10 MB payload arrives whole; past a limit, or unreadable, a guard follows onError', () => {
    const plugin = installed({
      size: { event: 'PreToolUse', matcher: 'Bash', code: '(i) => ({ context: String(i.tool_input.command.length) })' },
    });
    expect(plugin.fire('bash', { command: 'é}'.repeat(3_500_000) })).toEqual({ context: '7000000' });
    expect(plugin.fire('bash', { command: 'x'.repeat(65 << 20) }).deny).toContain('limit of 64 MB');
    expect(
      plugin.fire('bash', {}, { text: () => `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}` }).deny,
    ).toContain('levels deep');
    expect(plugin.fire('bash', {}, { text: () => '{"cut' }).deny).toContain('not a JSON object');
  });

  test.each([{}, { contains: ['é'] }, { contains: ['touch'] }])(
    'answers a slow stream that is never closed (%j)',
    async (more) => {
      const plugin = installed({
        echo: { event: 'PreToolUse', code: '(i) => ({ deny: i.tool_input.command })', ...more },
      });
      const { value, entries } = plugin.payload('bash', { command: 'touch é}' });
      const child = spawn(plugin.shell[0], [...plugin.shell.slice(1), entries[0].posix], { env: plugin.variables });
      const bytes = Buffer.from(`${JSON.stringify(value)}\n`);
      const cut = bytes.indexOf('é') + 1;
      child.stdin.write(bytes.subarray(0, cut));
      setTimeout(() => child.stdin.write(bytes.subarray(cut)), 200);
      const [stdout] = await Promise.all([text(child.stdout), once(child, 'exit')]);
      child.stdin.destroy();
      expect(stdout).toContain('touch \\u00e9}');
    },
  );

  test('the log is private and capped, holds no tool content, and nothing is written under the plugin', () => {
    const plugin = installed({
      leak: { event: 'PreToolUse', code: '(input) => { JSON.parse(input.tool_input.command); }' },
      chatty: { event: 'Stop', code: `(_, ctx) => { for (let n = 0; n < 400; n++) ctx.log('x'.repeat(3000)); }` },
    });
    const before = fs.readdirSync(plugin.root, { recursive: true });
    plugin.fire('bash', { command: 'secret-token-1234567890' });
    expect(plugin.log()).toMatchObject([
      { level: 'error', hook: 'leak', text: expect.not.stringMatching(/secret|1234/) },
    ]);
    plugin.fire('stop');
    const sizes = fs.readdirSync(plugin.data).map((file) => fs.statSync(path.join(plugin.data, file)).size);
    expect(sizes.reduce((a, b) => a + b)).toBeLessThan(600_000);
    expect(fs.statSync(plugin.data).mode & 0o077).toBe(0);
    expect(fs.readdirSync(plugin.root, { recursive: true })).toEqual(before);
  });
});

test.each(SHELLS)(
  '%s: a dispatcher that has answered ends without a word, and one that is killed is reported',
  (...shell) => {
    const code = `(input) => input.tool_input.command === 'die' ? process.kill(process.pid, 'SIGKILL') : undefined`;
    const plugin = install(buildPlugin({ guard: { event: 'PreToolUse', code } }), 'claude');
    expect(plugin.fire('bash', {}, { shell }).runs).toMatchObject([{ stdout: '', stderr: '' }]);
    expect(plugin.fire('bash', { command: 'die' }, { shell })).toEqual({
      message: expect.stringContaining('could not run'),
    });
  },
);
