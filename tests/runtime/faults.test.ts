import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { BOTH, install, installOnPi, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { sampled, slowTest } from '../support/sampling.ts';
import { isRunning, pwsh, SHELLS } from '../support/shells.ts';

const guard = {
  event: 'PreToolUse',
  code: `async () => { await new Promise((ok) => setTimeout(ok, 5)); return { deny: 'guarded' }; }`,
};
const FIFO = `const fifo = 'fifo' + process.pid; require('node:child_process').execSync('mkfifo ' + fifo)`;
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
  'blocks on a child behind import()': `async () => void (await import('node:child_process')).execSync('sleep 45')`,
  'reads a FIFO': `() => { ${FIFO}; require('node:fs').readFileSync(fifo); }`,
  'awaits a FIFO': `async () => { ${FIFO}; await require('node:fs').promises.readFile(fifo); }`,
  crashes: `() => process.kill(process.pid, 'SIGSEGV')`,
  'ends the process': '() => process.reallyExit(0)',
  'returns an input that is not JSON': '() => ({ input: { size: 1n } })',
  'reads stdin as a script would': `() => JSON.parse(require('node:fs').readFileSync(0, 'utf8'))`,
  'returns text': `() => 'deny'`,
  'returns an unknown key': `() => ({ block: 'x' })`,
  'returns a wrong type': '() => ({ deny: true })',
};

test.each(sampled(Object.entries(FAULTS), 4))(
  'a hook that %s follows onError, and the next guard still runs',
  (_, code) => {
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
  },
);

describe.each(sampled(BOTH))('%s', (host) => {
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

  slowTest('a 10 MB payload arrives whole; past a limit, or unreadable, a guard follows onError', () => {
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

const dying = () => ({
  count: {
    event: 'PreToolUse',
    code: `(_, ctx) => ({ context: 'run ' + ctx.state.update(_.tool_input.command, (n = 0) => n + 1) })`,
  },
  bad: { event: 'PreToolUse', contains: ['SIG'], code: `(call) => process.kill(process.pid, call.tool_input.command)` },
  stuck: { event: 'PreToolUse', contains: ['spin'], timeout: '300ms', code: '() => { for (;;); }' },
});

test.each([...SHELLS, ...(pwsh ? [[pwsh]] : [])])(
  '%s: a guard that dies or sticks denies with the cause, and the hook before it runs once',
  (...shell) => {
    const plugin = install(buildPlugin(dying()), 'claude');
    const fire = (command) => plugin.fire('bash', { command }, shell[0] === pwsh ? { pwsh } : { shell });
    expect(fire('ls').runs).toMatchObject([{ stdout: expect.stringContaining('run 1'), stderr: '' }]);
    expect(fire('SIGSEGV')).toEqual({ context: 'run 1', deny: expect.stringMatching(/acme\/bad failed.*SIGSEGV/) });
    expect(fire('spin')).toEqual({ context: 'run 1', deny: expect.stringContaining('timed out after 300 ms') });
    expect(plugin.log().map(({ hook, text }) => `${hook}: ${text}`)).toEqual([
      expect.stringMatching(/^bad: Node.js crashed/),
      'stuck: timed out after 300 ms',
    ]);
  },
);

test.each(SHELLS)('%s: a time limit that is cancelled as it is set ends nothing else', async (shell, ...args) => {
  const plugin = install(buildPlugin({ guard: { ...guard, timeout: '10m' } }), 'claude');
  // The pause stands for a busy machine, where the answer comes before the timer's sleep has started.
  const launcher = path.join(plugin.root, 'hookwright/run.sh');
  const usual = fs.readFileSync(launcher, 'utf8');
  const delayed = usual.replace(/PATH=\S+ sleep/, 'sleep 0.5; $&');
  expect(delayed).not.toBe(usual);
  fs.writeFileSync(launcher, delayed);

  // A host, in a process group of its own.
  const { value, entries } = plugin.payload('bash');
  const line = ['-c', '"$@"; echo the host lives', 'host', shell, ...args, entries[0].posix];
  const host = spawn('/bin/sh', line, { env: plugin.variables, detached: true });
  host.stdin.end(JSON.stringify(value));
  expect(await text(host.stdout)).toMatch(/"deny".*\nthe host lives\n$/);
});

// zsh hangs for good, in a few calls of ten thousand, when the trap that ends a sleep runs just as its `wait` begins.
test.each(SHELLS)('%s: only a shell that has no other timer waits for a sleep', (...shell) => {
  const plugin = install(buildPlugin(dying()), 'claude');
  const launcher = path.join(plugin.root, 'hookwright/run.sh');
  fs.writeFileSync(launcher, fs.readFileSync(launcher, 'utf8').replace(/PATH=\S+ sleep/, ': >"$HOME/slept"; $&'));

  expect(plugin.fire('bash', { command: 'spin' }, { shell }).deny).toContain('timed out');
  expect(fs.existsSync(path.join(plugin.home, 'slept'))).toBe(/dash|busybox/.test(shell[0]));
});

test('on pi too, a guard that dies or sticks denies', async () => {
  const plugin = await installOnPi(buildPlugin(dying(), { hosts: ['pi'] }));
  expect((await plugin.call('bash', { command: 'ls' })).deny).toBeUndefined();
  expect((await plugin.call('bash', { command: 'SIGKILL' })).deny).toMatch(/acme\/bad failed.*SIGKILL/);
  expect((await plugin.call('bash', { command: 'spin' })).deny).toContain('timed out');
});

const inContainer = ['unshare', '--user', '--map-root-user', '--pid', '--fork', '--mount-proc'];
const hasContainers = spawnSync(inContainer[0], [...inContainer.slice(1), 'true']).status === 0;
if (!hasContainers) process.stderr.write('\nSKIPPING the test of orphans: `unshare` cannot make a namespace here.\n');

test.runIf(hasContainers && process.env.CI)(
  'under a first process that collects no orphans, they do not pile up',
  () => {
    const plugin = install(buildPlugin({ guard }), 'claude');
    const { value, entries } = plugin.payload('bash');
    // Node collects only the children that it started itself.
    const first = `const [line, input] = process.argv.slice(1);
    const orphans = () => require('fs').readFileSync('/proc/1/task/1/children', 'utf8').split(' ').length;
    const calls = (count) => { while (count--) require('child_process').execSync(line, { input }); return orphans(); };
    require('child_process').execSync('for n in $(seq 140); do sleep 0.1 & done');
    console.log(JSON.stringify([orphans(), calls(15), calls(10)]));`;
    const args = [...inContainer.slice(1), process.execPath, '-e', first, entries[0].posix, JSON.stringify(value)];
    const [before, some, more] = JSON.parse(spawnSync(inContainer[0], args, { env: plugin.variables }).stdout);
    expect(some).toBeGreaterThan(before);
    expect(more).toBe(some);
  },
);

test('a guard that runs out of memory says so', () => {
  const code = '() => { for (const all = []; ; ) all.push({ more: [] }); }';
  const plugin = install(buildPlugin({ hungry: { event: 'PreToolUse', code } }), 'claude');
  const { deny } = plugin.fire('bash', {}, { env: { NODE_OPTIONS: '--max-old-space-size=32' } });
  expect([deny, plugin.log()[0].text]).toEqual(Array(2).fill(expect.stringContaining('out of memory')));
});

test("a stuck hook's child is ended, and an earlier hook's is not", async () => {
  const start = (name) =>
    `require('node:child_process').NAME('echo $$ >${name}; exec sleep 40', { shell: true, stdio: 'ignore' })`;
  const plugin = install(
    buildPlugin({
      early: { event: 'PreToolUse', code: `() => void ${start('early').replace('NAME', 'spawn')}.unref()` },
      stuck: {
        event: 'PreToolUse',
        timeout: '300ms',
        code: `() => void ${start('stuck').replace('NAME', 'spawnSync')}`,
      },
    }),
    'claude',
  );
  expect(plugin.fire('bash').deny).toContain('timed out');
  const [early, stuck] = ['early', 'stuck'].map((name) => fs.readFileSync(path.join(plugin.cwd, name), 'utf8').trim());
  await expect.poll(() => isRunning(stuck)).toBe(false);
  expect(isRunning(early)).toBe(true);
  process.kill(Number(early));
});

test("a dispatcher that fails each time follows each hook's onError, and keeps a deny that was given", () => {
  const plugin = install(
    buildPlugin({
      closed: { event: 'PreToolUse', code: '() => {}' },
      open: { event: 'UserPromptSubmit', code: `(i) => ({ deny: i.prompt === 'bad' && 'no' })` },
    }),
    'claude',
  );
  const file = path.join(plugin.root, 'hookwright/dispatch.cjs');
  const planted = fs.readFileSync(file, 'utf8').replace(/function mergeReply\(.*/, `$& throw new Error('planted');`);
  fs.writeFileSync(file, planted);
  expect(plugin.fire('bash').deny).toMatch(/acme\/closed failed: .*dispatcher failed: planted/);
  expect(plugin.fire('prompt')).toEqual({ message: expect.stringContaining('planted') });
  expect(plugin.fire('prompt', { prompt: 'bad' })).toEqual({ deny: 'no' });
  expect(plugin.log()[0]).toMatchObject({ level: 'error', hook: 'closed', text: expect.stringContaining('planted') });
});

test('a hook that breaks a global which the dispatcher needs costs no deny', () => {
  const vandal = { event: 'UserPromptSubmit', code: '() => { globalThis.Set = undefined; }' };
  const plugin = install(buildPlugin({ vandal, guard: { ...guard, event: 'UserPromptSubmit' } }), 'claude');
  expect(plugin.fire('prompt').deny).toBe('guarded');
});

test.each([
  ['JSON', 'JSON.stringify(i.prompt)'],
  ['util.inspect', `require('node:util').inspect(i.prompt)`],
  ['a URL', `encodeURIComponent(i.prompt).replace(/%C3.*/, '')`],
  ['ASCII JSON', `JSON.stringify(i.prompt).replace('é', '\\\\u00e9')`],
])('the log blanks words that %s quotes', (_, quoted) => {
  const code = `(i) => { throw new Error('cannot handle ' + ${quoted}); }`;
  const plugin = install(buildPlugin({ leak: { event: 'UserPromptSubmit', code } }), 'claude');
  plugin.fire('prompt', { prompt: 'key:\nSECRET1\tSECRET2\x1bSECRET3 C:\\nSECRET4 éSECRET5' });
  expect(plugin.log()[0].text).toMatch(/^cannot handle (?!.*SECRET)/);
});
