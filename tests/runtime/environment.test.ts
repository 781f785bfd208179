import path from 'node:path';
import fs from 'fs-extra';
import { expect, test, vi } from 'vitest';
import { SHELL_HOSTS } from '../support/host-lists.ts';
import { BOTH, install, installOnPi, pathWith } from '../support/installed.ts';
import { buildPlugin, scratch } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';
import { program, pwsh } from '../support/shells.ts';

const zsh = program('zsh');
const echoes = (name) => ({
  guard: {
    event: 'PreToolUse',
    contains: ['danger'],
    code: `() => ({ deny: 'saw ' + require('node:child_process').execSync('printf %s "$${name}"') })`,
  },
  rules: { event: 'UserPromptSubmit', context: 'rules' },
});
const DANGER = { command: 'danger' };

test.each(sampled(SHELL_HOSTS, 3))("%s: the user's shell options turn nothing off", (host) => {
  const plugin = install(buildPlugin(echoes('MINE'), { hosts: [host] }), host);
  const startup = path.join(plugin.home, '.zshenv');
  fs.writeFileSync(startup, `set -euaC -o pipefail\nIFS=$'\\n\\t'\n[ -z "\${BASH_VERSION-}" ] || trap 'exit 1' ERR\n`);
  const bash = ['/bin/bash', '-c'];
  for (const [shell, env] of [
    [bash, { BASH_ENV: startup }],
    [['/bin/sh', '-c'], { BASH_VERSION: '5.2', ZSH_VERSION: '5.9' }],
    [bash, { SHELLOPTS: 'errexit:nounset:noglob:allexport:noclobber:pipefail:monitor' }],
    ...(zsh && host === 'codex' ? [[[zsh, '-c'], {}]] : []),
  ]) {
    const options = { shell, env: { ...env, MINE: 'mine' } };
    expect(plugin.fire('bash', DANGER, options)).toEqual({ deny: 'saw mine' });
    // Droid also shows what the system's own startup files have to say about these options.
    expect(plugin.fire('prompt', {}, options)).toMatchObject({ context: 'rules' });
  }
});

const badFile = path.join(import.meta.dirname, 'environment.test.ts');

test.each([
  ['NODE_OPTIONS', '--require ./missing.js'],
  ['NODE_OPTIONS', '--inspect-brk=127.0.0.1:0'],
  ['NODE_OPTIONS', '--use-no-such-thing'],
  ['NODE_OPTIONS', '--max-old-space-size=1'],
  ['NODE_CHANNEL_FD', '3'],
  ['OPENSSL_CONF', badFile],
])('%s=%s does not keep a guard from running, and its children get it', (name, value) => {
  const plugin = install(buildPlugin(echoes(name)), 'claude');
  const env = { [name]: value };
  expect(plugin.fire('bash', DANGER, { env })).toEqual({ deny: `saw ${value}` });
  if (pwsh && value.includes('require')) expect(plugin.fire('bash', DANGER, { env, pwsh }).deny).toBe(`saw ${value}`);
});

test('on pi, NODE_OPTIONS does not keep a guard from running', async () => {
  const plugin = await installOnPi(buildPlugin(echoes('NODE_OPTIONS'), { hosts: ['pi'] }));
  vi.stubEnv('NODE_OPTIONS', '--require ./missing.js');
  expect((await plugin.call('bash', { ...DANGER })).deny).toBe('saw --require ./missing.js');
});

test.each([{}, { OS: 'Windows_NT' }])("Node's options for the network still apply (%j)", (more) => {
  const guard = { event: 'PreToolUse', code: `() => ({ deny: String(require('node:http').maxHeaderSize) })` };
  const env = { ...more, NODE_OPTIONS: '--require ./missing.js --max-http-header-size=12345' };
  expect(install(buildPlugin({ guard }), 'claude').fire('bash', {}, { env })).toEqual({ deny: '12345' });
});

test.each([{}, { OS: 'Windows_NT' }])('a guard runs when the working folder is gone (%j)', (env) => {
  const hooks = {
    script: { event: 'PreToolUse', onError: 'deny', command: 'true' },
    guard: { event: 'PreToolUse', code: '(_, ctx) => ({ deny: ctx.projectDir })' },
  };
  const plugin = install(buildPlugin(hooks, { hosts: ['codex'] }), 'codex');
  const cwd = path.join(scratch(), 'gone');
  const shell = ['/bin/sh', '-c', 'mkdir "$0" && cd "$0" && rmdir "$0" && exec /bin/bash -c "$1"', cwd];
  expect(plugin.fire('bash', { cwd }, { shell, env })).toEqual({ deny: cwd });
});

const node18 = program('node18');

test.skipIf(!node18).each(sampled(BOTH))('%s: the runtime works on Node 18', (host) => {
  const open = { event: 'PreToolUse', timeout: '300ms', onError: 'continue' };
  const hooks = {
    spin: { ...open, code: 'async () => { await null; for (;;); }' },
    late: { ...open, code: '() => new Promise(() => setTimeout(() => { for (;;); }))' },
    script: { event: 'PreToolUse', onError: 'deny', script: 'quiet.js' },
    guard: { event: 'PreToolUse', code: `(_, ctx) => ({ deny: ctx.state.update('version', () => process.version) })` },
  };
  const PATH = pathWith();
  fs.symlinkSync(node18, path.join(PATH, 'node'));
  const plugin = install(buildPlugin(hooks, { files: { 'quiet.js': '' } }), host);
  expect(plugin.fire('bash', {}, { env: { PATH } })).toEqual({
    deny: expect.stringMatching(/^v18\./),
    message: expect.stringMatching(/spin failed: timed out.*late failed: timed out/s),
  });
});
