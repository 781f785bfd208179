import net from 'node:net';
import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { install, installOnPi, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';

const FS = `require('node:fs')`;
const prompt = (code, more = {}) => ({ event: 'UserPromptSubmit', code, ...more });
const slowGuard = prompt(`async () => { await new Promise((ok) => setTimeout(ok, 80)); return { deny: 'guarded' }; }`);

function installed(hooks, host = 'claude') {
  const plugin = install(buildPlugin(hooks, { hosts: [host] }), host);
  const file = path.join(plugin.cwd, 'out');
  return { ...plugin, written: () => fs.existsSync(file) && fs.readFileSync(file, 'utf8') };
}

const WORK = {
  'a callback': `${FS}.writeFile('out', 'done', () => {})`,
  'a promise that is not awaited': `${FS}.promises.writeFile('out', 'done')`,
  'a chain of promises': `(async () => { await null; await null; ${FS}.writeFile('out', 'done', () => {}); })()`,
  'a WebAssembly build': `WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(() => ${FS}.writeFileSync('out', 'done'))`,
  'a stream': `${FS}.createWriteStream('out').end('done')`,
  'a compression': `require('node:zlib').gzip(require('node:crypto').randomBytes(3e6), () => ${FS}.writeFileSync('out', 'done'))`,
  'a child': `require('node:child_process').exec('sleep 1; printf done >out')`,
  'a short timer': `setTimeout(() => ${FS}.writeFile('out', 'done', () => {}), 100)`,
  'an exit listener': `process.on('exit', () => ${FS}.appendFileSync('out', 'done'))`,
  'a beforeExit listener': `process.on('beforeExit', () => ${FS}.appendFile('out', 'done', () => {}))`,
  'an exit listener beside an interval': `setInterval(() => {}, 5000); process.on('exit', () => ${FS}.appendFileSync('out', 'done'))`,
};

test.each(sampled(Object.entries(WORK), 3))(
  'work in %s is done when the host goes on, though the next hook crashes',
  (_, work) => {
    const plugin = installed({
      work: prompt(`() => { ${work}; return { context: 'mine' }; }`),
      crash: prompt(`() => process.kill(process.pid, 'SIGKILL')`),
    });
    expect(plugin.fire('prompt')).toEqual({ context: 'mine', message: expect.stringContaining('acme/crash failed') });
    expect(plugin.written()).toBe('done');
  },
);

test.each(['a chain of promises', 'a WebAssembly build'])("a lone guard's work in %s is done", (kind) => {
  const plugin = installed({ work: { event: 'PreToolUse', code: `() => { ${WORK[kind]}; }` } });
  expect([plugin.fire('bash'), plugin.written()]).toEqual([{}, 'done']);
});

test.each([
  ['first', {}],
  ['after a script', { script: { event: 'PreToolUse', command: 'true' } }],
])('a guard that runs %s may handle a rejection late, and start work behind promises', (_, before) => {
  const late = `async () => { const failing = Promise.reject(1); await null; await failing.catch(() => {}); }`;
  const guards = [late, `() => { ${WORK['a chain of promises']}; }`].map((code) => ({ event: 'PreToolUse', code }));
  const plugin = installed({ ...before, late: guards[0], work: guards[1] }, 'copilot');
  expect([plugin.fire('bash'), plugin.written()]).toEqual([{}, 'done']);
});

test('a hook that replaces Promise costs the next one no deny', () => {
  const replaces = prompt('() => { globalThis.Promise = class extends Promise {}; }');
  expect(installed({ replaces, guard: slowGuard }).fire('prompt')).toEqual({ deny: 'guarded' });
});

test('a hook whose work ends at once may follow one whose work did not', () => {
  const plugin = installed({
    waits: prompt(`() => ${FS}.promises.access('.')`),
    brief: prompt(`() => { clearTimeout(setTimeout(() => {}, 9)); return { context: 'brief' }; }`),
  });
  expect(plugin.fire('prompt')).toEqual({ context: 'brief' });
});

// With a timeout of an hour, a launcher that waited for any of these would fail the test.
const IDLE = {
  'an interval': 'setInterval(() => {}, 20)',
  'an interval that writes': `setInterval(() => ${FS}.writeFile('beat', '', () => {}), 20)`,
  'a long timer': 'setTimeout(() => {}, 7_200_000)',
};

test.each(Object.entries(IDLE))('%s does not hold the host', (_, idle) => {
  const plugin = installed({ idle: prompt(`() => void ${idle}`, { timeout: '60m' }), guard: slowGuard });
  expect(plugin.fire('prompt')).toEqual({ deny: 'guarded' });
});

test.each([{}, { OS: 'Windows_NT' }])(
  "a socket's work finishes after the host has gone on, in the hook's own folder (%j)",
  async (env) => {
    const code = `(input) => {
      process.chdir('..');
      const server = require('node:net').createServer(() => {
        ${FS}.writeFileSync('project/out', 'done');
        process.kill(process.pid);
      });
      server.listen(input.cwd + '/socket');
    }`;
    const plugin = installed({
      wait: prompt(code, { timeout: '50s' }),
      next: prompt('() => ({ deny: process.cwd() })'),
    });
    expect(plugin.fire('prompt', {}, { env })).toEqual({ deny: plugin.cwd });
    net.connect(`${plugin.cwd}/socket`).on('error', () => {});
    await expect.poll(plugin.written, { timeout: 10_000 }).toBe('done');
  },
);

test('on pi, work is done and an interval holds nothing', async () => {
  const code = `(i) => { setInterval(() => {}, 20); ${FS}.writeFile(i.prompt, 'done', () => {}); }`;
  const plugin = await installOnPi(buildPlugin({ work: prompt(code, { timeout: '60m' }) }, { hosts: ['pi'] }));
  await plugin.prompt(`${plugin.root}/out`);
  expect(fs.readFileSync(`${plugin.root}/out`, 'utf8')).toBe('done');
});

test("work that outlasts the timeout is reported, and the hook's answer stands", () => {
  const code = `() => { require('node:child_process').exec('sleep 2'); return { allow: true }; }`;
  expect(installed({ slow: { event: 'PreToolUse', timeout: '200ms', code } }).fire('bash')).toEqual({
    allow: true,
    message: expect.stringContaining('acme/slow had answered, but its work was not done'),
  });
});

test.each([
  ['a rejection', `${FS}.promises.readFile('none')`],
  ['a tick', `process.nextTick(() => { throw new Error('soon'); })`],
  ['a tick behind a promise', `Promise.resolve().then(() => process.nextTick(() => { throw new Error('soon'); }))`],
  ['a microtask', `queueMicrotask(() => { throw new Error('soon'); })`],
  ['a timer', `setTimeout(() => { throw new Error('late'); }, 20)`],
  ['a timer that is not waited for', `setTimeout(() => { throw new Error('late'); }, 40).unref()`],
  ['a late rejection', `setTimeout(() => Promise.reject(new Error('late')), 40).unref()`],
])('%s is blamed on the hook that left it, and the next one keeps its deny', (_, stray) => {
  for (const before of [{}, { first: prompt(`() => ${FS}.promises.access('.')`) }]) {
    const plugin = installed({ ...before, sloppy: prompt(`() => void ${stray}`), guard: slowGuard });
    expect(plugin.fire('prompt')).toEqual({
      deny: 'guarded',
      message: expect.stringMatching(/^The hook acme\/sloppy failed[^\n]*$/),
    });
    expect(plugin.log()).toMatchObject([{ level: 'error', hook: 'sloppy' }]);
  }
});

test('a deny holds though the work that the hook left behind crashes', () => {
  const code = `() => { setTimeout(() => process.kill(process.pid, 'SIGKILL'), 20); return { deny: 'given' }; }`;
  expect(installed({ doomed: prompt(code) }).fire('prompt')).toEqual({
    deny: 'given',
    message: expect.stringContaining('SIGKILL'),
  });
});

test("a hook's own stray rejection does not cost it the deny that it gives later", () => {
  const plugin = installed({ both: prompt(`() => { Promise.reject('stray'); return (${slowGuard.code})(); }`) });
  expect(plugin.fire('prompt')).toEqual({ deny: 'guarded', message: expect.stringContaining('stray') });
});

test.each([
  `process.env.MINE = 'x'; delete process.env.THEIRS`,
  `process.env = { MINE: 'x' }`,
  `${FS}.writeFileSync('.env', 'MINE=x'); process.loadEnvFile()`,
  `process.env.MINE = 'x'; setInterval(() => {}, 5000)`,
])('variables stay with the hook that runs `%s`', (change) => {
  const plugin = installed(
    {
      change: { event: 'PreToolUse', code: `() => { ${change}; }` },
      handler: { event: 'PreToolUse', code: '() => ({ context: [process.env.MINE, process.env.THEIRS].join() })' },
      script: { event: 'PreToolUse', command: 'echo "$MINE,$THEIRS" >&2; exit 2' },
    },
    'copilot',
  );
  expect(plugin.fire('bash', {}, { env: { THEIRS: 'kept' } })).toEqual({ context: ',kept', deny: ',kept' });
});

test('a shared module that sets a variable as it loads does so for each hook', () => {
  const handler = (id) => `import './env.ts'; export default () => ({ context: '${id} ' + process.env.LOADED });`;
  const files = { 'env.ts': `process.env.LOADED = 'yes';`, 'a.ts': handler('a'), 'b.ts': handler('b') };
  const hooks = Object.fromEntries(['a', 'b'].map((id) => [id, { event: 'UserPromptSubmit', handler: `${id}.ts` }]));
  expect(install(buildPlugin(hooks, { files }), 'claude').fire('prompt').context).toBe('a yes\n\nb yes');
});

const SLOW_PEER = `const net = require('node:net'); const server = net.createServer((peer) => setTimeout(() => peer.write('done'), 1200).unref())`;

test.each([
  ['a timer', `setTimeout(() => ${FS}.writeFileSync('out', 'done'), 1200)`],
  [
    'an answer, but not for the connection afterwards',
    `${SLOW_PEER}.listen('peer', () => net.connect('peer').on('data', (text) => ${FS}.writeFileSync('out', text)).write('?'))`,
  ],
])('on Windows the host waits for %s', (_, work) => {
  const plugin = installed({ work: prompt(`() => { ${work}; }`, { timeout: '10m' }) });
  const asWindows = path.join(plugin.home, 'windows.cjs');
  fs.writeFileSync(asWindows, `Object.defineProperty(process, 'platform', { value: 'win32' });`);
  const PATH = `${pathWith({ node: `exec '${process.execPath}' --require '${asWindows}' "$@"` })}:${process.env.PATH}`;
  expect(plugin.fire('prompt', {}, { env: { PATH } })).toEqual({});
  expect(plugin.written()).toBe('done');
});
