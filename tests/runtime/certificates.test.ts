import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { install, installOnPi } from '../support/installed.ts';
import { buildPlugin, scratch } from '../support/project.ts';
import { program, pwsh } from '../support/shells.ts';

const pre = (code, more = {}) => ({ event: 'PreToolUse', code, ...more });
const openssl = program('openssl');

/** An HTTPS server on loopback, in a process of its own, whose certificate only NODE_EXTRA_CA_CERTS can vouch for. */
async function serve() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(scratch(), name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext';
  spawnSync(openssl, [...request.split(' '), 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert]);
  const code = `const [key, cert] = process.argv.slice(1).map((file) => fs.readFileSync(file));
    https.createServer({ key, cert }, (_, response) => response.setHeader('connection', 'close').end('trusted'))
      .listen(0, '127.0.0.1', function () { console.log(String(this.address().port)); });`;
  const server = spawn(process.execPath, ['-e', code, key, cert]);
  onTestFinished(() => void server.kill());
  const [port] = await once(server.stdout, 'data');
  return { NODE_EXTRA_CA_CERTS: cert, URL: `https://127.0.0.1:${Number(port)}` };
}

const viaFetch = (name) => `async () => ({ deny: await (await ${name}(process.env.URL)).text() })`;
const viaModule = (load) =>
  `async () => { const https = ${load}; return new Promise((resolve, reject) => https.get(process.env.URL,
    (response) => response.on('data', (text) => resolve({ deny: String(text) }))).on('error', reject)); }`;
const WAYS = {
  fetch: viaFetch('fetch'),
  'an alias of fetch': viaFetch('[fetch][0]'),
  'a computed global': viaFetch(`globalThis[['fe', 'tch'].join('')]`),
  https: viaModule(`require('node:https')`),
  'a computed import': viaModule(`await import(['node', 'https'].join(':'))`),
  'a child process': `() => ({ deny: require('node:child_process').execFileSync(process.execPath,
    ['-e', ['fe', 'tch(process.env.URL).then((r) => r.text()).then(console.log)'].join('')], { encoding: 'utf8' }).trim() })`,
};

test.runIf(openssl).each(Object.keys(WAYS))("a request by %s trusts the user's certificates", async (way) => {
  const env = await serve();
  const { fire } = install(buildPlugin({ ask: pre(WAYS[way]) }, { hosts: ['claude'] }), 'claude');
  expect(fire('bash', {}, { env })).toEqual({ deny: 'trusted' });
  expect(fire('bash', {}, { env: { URL: env.URL } }).deny).toContain('acme/ask failed');
});

/** Says whether Node was started with the variable, and what the handler sees of it. */
const REPORT = `({ tool_input }) => {
  const atStart = ('\\0' + require('node:fs').readFileSync('/proc/self/environ', 'utf8')).includes('\\0NODE_EXTRA_CA_CERTS=');
  if (!/git (pull|fetch)/.test(tool_input.command) && tool_input.command !== 'git fetch --global')
    return { deny: atStart + ' ' + process.env.NODE_EXTRA_CA_CERTS };
}`;

test.runIf(process.platform === 'linux')('Node loads no certificates for a handler that uses no network', async () => {
  const env = { NODE_EXTRA_CA_CERTS: '/dev/null' };
  const elsewhere = { event: 'Stop', code: viaFetch('fetch') };
  const project = buildPlugin({ report: pre(REPORT), elsewhere }, { hosts: ['claude', 'pi'] });
  const { fire } = install(project, 'claude');
  expect(fire('bash', {}, { env }).deny).toBe('false /dev/null');
  if (pwsh) expect(fire('bash', {}, { env, pwsh }).deny).toBe('false /dev/null');
  const onPi = await installOnPi(project);
  vi.stubEnv('NODE_EXTRA_CA_CERTS', '/dev/null');
  expect((await onPi.call('bash', { command: 'ls' })).deny).toBe('false /dev/null');

  const beside = install(buildPlugin({ report: pre(REPORT), ask: pre(viaFetch('fetch')) }), 'claude');
  expect(beside.fire('bash', {}, { env }).deny).toBe('true /dev/null');
});
