// The launcher keeps no timer for an entry that has no handler.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { SHELLS } from '../support/shells.ts';

const guard = (hook) => ({ event: 'PreToolUse', onError: 'deny', ...hook });
const onCopilot = (hooks, files?) => install(buildPlugin(hooks, { hosts: ['copilot'], files }), 'copilot');
const shells = SHELLS.map((shell) => [shell.join(' '), shell]);

test.each(shells)("%s: a dispatcher that is killed under a script is that script's error", (_, shell) => {
  const plugin = onCopilot({ killer: guard({ command: 'kill -KILL $PPID' }) });
  expect(plugin.fire('bash', {}, { shell }).deny).toMatch(/acme\/killer failed.*SIGKILL/);
});

test.each(shells)('%s: a script is ended at its timeout', (_, shell) => {
  const plugin = onCopilot({ slow: guard({ command: 'sleep 45', timeout: '200ms' }) });
  expect(plugin.fire('bash', {}, { shell }).deny).toMatch(/acme\/slow.*200 ?ms/);
});

test('one handler among scripts brings the timer back', () => {
  const code = `() => void require('node:child_process').execSync('sleep 45; :')`;
  const plugin = onCopilot({ first: guard({ command: 'true' }), stuck: guard({ code, timeout: '200ms' }) });
  expect(plugin.fire('bash').deny).toMatch(/acme\/stuck.*200 ?ms/);
});

test('an answer that comes in pieces may be cut inside a character', () => {
  const plugin = onCopilot({
    split: guard({ command: `printf 'caf\\303' >&2; sleep 0.1; printf '\\251' >&2; exit 2` }),
  });
  expect(plugin.fire('bash')).toEqual({ deny: 'café' });
});

test('under a linked folder, a Node script still finds that it is the main module', () => {
  const text = `import { pathToFileURL } from 'node:url';
    if (import.meta.url === pathToFileURL(process.argv[1]).href) { console.error('main'); process.exit(2); }`;
  const plugin = onCopilot({ main: guard({ script: 'main.mjs' }) }, { 'main.mjs': text });
  const PLUGIN_ROOT = `${plugin.home}/link`;
  fs.symlinkSync(plugin.root, PLUGIN_ROOT);
  expect(plugin.fire('bash', {}, { env: { PLUGIN_ROOT } })).toEqual({ deny: 'main' });
});
