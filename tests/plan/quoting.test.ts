import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { psQuote, shQuote } from '../../build/util/quote.ts';
import { BOTH, install, pathWith } from '../support/installed.ts';
import { makeProject, pluginFiles } from '../support/project.ts';
import { sampled, slowTest } from '../support/sampling.ts';
import { pwsh, SHELLS, tricky } from '../support/shells.ts';

const texts = fc.sample(tricky(), { seed: 2, numRuns: 300 });

test.each(SHELLS)('%s reads a quoted word as exactly its text', (...shell) => {
  const output = execFileSync(shell[0], [...shell.slice(1), `printf '%s\\0' ${texts.map(shQuote).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(output.split('\0').slice(0, -1)).toEqual(texts);
});

test.skipIf(!pwsh)('PowerShell reads a quoted string as exactly its text', () => {
  const script = `ConvertTo-Json -EscapeHandling EscapeNonAscii @(${texts.map(psQuote).join(',')})`;
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  expect(JSON.parse(execFileSync(pwsh, ['-NoProfile', '-EncodedCommand', encoded], { encoding: 'utf8' }))).toEqual(
    texts,
  );
});

test.each(sampled(BOTH))('%s: ids, paths, arguments and context reach their hook as text, and none is run', (host) => {
  const id = fc.stringMatching(/^[a-z][\w.-]{0,8}$/);
  const name = tricky().map((text) => `s${text.replace(/[\p{Cc}\\/]/gu, '')}.sh`);
  const samples = fc.sample(fc.record({ id, name, args: fc.array(tricky(), { maxLength: 3 }), context: tricky() }), {
    seed: 3,
    numRuns: 25,
  });
  const hooks = {};
  const files = {};
  const expected = [];
  for (const [index, { id, name, args, context }] of samples.entries()) {
    const script = `${index}/${name}`;
    files[script] = `printf '<%s>' "\${0##*/}" "$@"`;
    hooks[`${id}-${index}`] = { event: 'SessionStart', script, args, interpreter: 'sh' };
    hooks[`${id}-c${index}`] = { event: 'SessionStart', context: `<${context}>` };
    expected.push([name, ...args].map((word) => `<${word}>`).join(''), `<${context}>`);
  }
  const plugin = install(makeProject(pluginFiles(hooks, { files })).generate(), host);
  const { entries, value } = plugin.payload('start');
  const said = entries.map(({ posix }) => {
    const { stdout } = spawnSync(plugin.shell[0], [...plugin.shell.slice(1), posix], {
      env: plugin.variables,
      cwd: plugin.cwd,
      input: JSON.stringify(value),
      encoding: 'utf8',
    });
    const answer = stdout.startsWith('{') && JSON.parse(stdout);
    return answer ? (answer.hookSpecificOutput ?? answer).additionalContext : stdout;
  });
  for (const text of expected) expect(said.join()).toContain(text);
  expect(makeProject({}, plugin.cwd).list()).toEqual([]);
});

slowTest.skipIf(!pwsh).each(BOTH)('%s: every kind of command runs in PowerShell', (host) => {
  const hooks = {
    start: { event: 'SessionStart', matcher: 'startup', context: `it's “fixed” $x é` },
    guard: {
      event: 'PreToolUse',
      code: `(i) => { require('node:child_process').execSync('echo noise', { stdio: 'inherit' }); return { deny: i.tool_input.command }; }`,
    },
    script: { event: 'PostToolUse', script: 'a.js' },
  };
  const files = {
    'a.js': `console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'script' } }));`,
  };
  const plugin = install(makeProject(pluginFiles(hooks, { files })).generate(), host);
  // Some installs start pwsh through a shell script that needs dirname.
  const noNode = { pwsh, env: { PATH: pathWith({ dirname: 'command -p dirname "$@"' }) } };
  expect(plugin.fire('start', {}, noNode)).toEqual({ context: hooks.start.context });
  expect(plugin.fire('bash', { command: 'é 😀 "$x"' }, { pwsh })).toEqual({ deny: 'é 😀 "$x"' });
  expect(plugin.fire('ran', {}, { pwsh })).toEqual({ context: 'script' });
  expect(plugin.fire('bash', {}, noNode)).toEqual({ message: expect.stringContaining('Node.js was not found') });
  makeProject({}, plugin.root).remove('.');
  const gone = plugin.fire('bash', {}, { pwsh });
  expect([gone.deny, gone.message ?? gone.runs[0].stderr]).toEqual([
    undefined,
    expect.stringMatching(/missing files|run\.ps1/),
  ]);
});
