import fc from 'fast-check';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { perHost, SHELL_HOSTS } from '../support/host-lists.ts';
import { install, installOnPi, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { runs, sampled, slowTest } from '../support/sampling.ts';
import { SHELLS, tricky } from '../support/shells.ts';

const word = fc.stringMatching(/^[a-z]{2,4}$/);
const literal = fc.tuple(tricky(), word, tricky()).map((parts) => parts.join(''));

/** The same JSON with some characters of its strings, keys too, spelled in the other ways that JSON allows. */
function respell(json, [every, offset, slashes]) {
  let count = offset;
  return json.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => {
    const spell = (char) => {
      if (every && count++ % every === 0)
        return char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
      return char === '/' && slashes ? '\\/' : JSON.stringify(char).slice(1, -1);
    };
    return `"${[...JSON.parse(quoted)].map(spell).join('')}"`;
  });
}
const spelling = fc.tuple(fc.constantFrom(0, 0, 0, 1, 7, 150), fc.nat(200), fc.boolean());

const LISTS = fc.sample(fc.array(literal, { minLength: 1, maxLength: 3 }), { seed: 4, numRuns: 6 });
const textWith = (contains) =>
  fc.array(fc.oneof(tricky(), word, fc.constantFrom(...contains)), { maxLength: 3 }).map((parts) => parts.join(''));

function filtered(contains, host) {
  const hook = { contains, code: '() => {}' };
  const hooks = {
    shell: { ...hook, event: 'PreToolUse', matcher: 'Bash' },
    prompt: { ...hook, event: 'UserPromptSubmit' },
  };
  return buildPlugin(hooks, { hosts: [host] });
}

test('pi: Node is skipped only when no hook could have run, for any literal', async () => {
  let skipped = 0;
  for (const [seed, contains] of LISTS.entries()) {
    const plugin = await installOnPi(filtered(contains, 'pi'));
    // With no dispatcher, each try to start it is a warning.
    fs.removeSync(`${plugin.root}/hookwright/start.cjs`);
    const property = fc.asyncProperty(textWith(contains), fc.boolean(), async (text, isPrompt) => {
      const { message } = await (isPrompt ? plugin.prompt(text) : plugin.call('bash', { command: text }));
      if (contains.some((each) => text.includes(each))) expect(message).toContain('missing files');
      if (!message) skipped++;
    });
    await fc.assert(property, { seed, numRuns: runs(300) });
  }
  expect(skipped).toBeGreaterThan(runs(200));
});

const otherTool = perHost('calls of an MCP tool', {
  claude: (input) => ({ tool_name: 'mcp__a__b', tool_input: input }),
  copilot: (input) => ({ toolName: 'a-b', toolArgs: input }),
  codex: (input) => ({ tool_name: 'mcp__a__b', tool_input: input }),
  gemini: (input) => ({ tool_name: 'mcp_a_b', tool_input: input }),
});

describe.each(sampled(SHELL_HOSTS, 3))('%s', (host) => {
  const installed = (hooks) => install(buildPlugin(hooks, { hosts: [host] }), host);
  // A stand-in for Node, which only says that it was started.
  const spy = () => ({ PATH: pathWith({ node: `echo '{}' >&3; printf 'start\\ndone' >&4` }) });
  const started = (answer) => answer.runs.some(({ stdout }) => stdout === '{}\n');

  test('Node is skipped only when no hook could have run, for any literal, JSON spelling and shell', () => {
    const env = spy();
    // The patterns differ between hosts only in the names of keys, so the first host gets the most tries.
    const numRuns = runs(host === SHELL_HOSTS[0] ? 80 : 25);
    let skipped = 0;
    for (const [round, contains] of LISTS.entries()) {
      const plugin = install(filtered(contains, host), host);
      const cases = fc.tuple(
        textWith(contains),
        spelling,
        fc.constantFrom(...SHELLS),
        fc.boolean(),
        fc.constantFrom('C', 'C.UTF-8'),
        fc.constantFrom(0, 0, 0, 2),
      );
      const property = fc.property(cases, ([content, how, shell, isPrompt, LC_ALL, indent]) => {
        const options = {
          env: { ...env, LC_ALL },
          shell,
          text: (value) => respell(JSON.stringify(value, null, indent), how),
        };
        const ran = started(
          isPrompt
            ? plugin.fire('prompt', { prompt: content }, options)
            : plugin.fire('bash', { command: content }, options),
        );
        if (contains.some((each) => content.includes(each))) expect(ran).toBe(true);
        if (!ran) skipped++;
      });
      fc.assert(property, { seed: round, numRuns });
    }
    expect(skipped).toBeGreaterThan(numRuns * 0.6);
  });

  test('a literal outside the input starts no Node, and another tool cannot pose as the shell', () => {
    // Cursor has a `cwd` inside the input too.
    const outside = host === 'cursor' ? 'generation' : 'cwd';
    const plugin = installed({
      // No scratch folder's random name can hold these.
      rm: { event: 'PreToolUse', matcher: 'Bash', contains: ['rm -r', outside], code: '() => {}' },
      mcp: { event: 'PreToolUse', matcher: 'mcp__.*', code: '() => {}' },
    });
    const env = spy();
    expect(started(plugin.fire('bash', { command: 'ls' }, { env }))).toBe(false);
    expect(started(plugin.fire('bash', { command: 'rm -r x' }, { env }))).toBe(true);
    const decoy = {
      tool_name: host === 'gemini' ? 'run_shell_command' : 'Bash',
      toolName: 'bash',
      tool_input: {},
      toolArgs: {},
    };
    expect(started(plugin.fire('bash', otherTool(host)(decoy), { env }))).toBe(true);
  });

  test('a payload that passes the filter reaches the hook whole', () => {
    const plugin = installed({
      echo: { event: 'PreToolUse', contains: ['push'], code: '(i) => ({ deny: i.tool_input.command })' },
    });
    const command = `git push ${fc.sample(tricky(), { seed: 5, numRuns: 200 }).join('')}.`;
    for (const shell of sampled(SHELLS)) expect(plugin.fire('bash', { command }, { shell })).toEqual({ deny: command });
    expect(plugin.fire('bash', { command }, { text: (value) => JSON.stringify(value, null, 2) })).toEqual({
      deny: command,
    });
  });

  slowTest('10 MB pass through the filter under a UTF-8 locale', () => {
    const plugin = installed({
      size: {
        event: 'PreToolUse',
        contains: ['sudo', 'push'],
        code: '(i) => ({ deny: String(i.tool_input.command.length) })',
      },
    });
    const [long, env] = ['é wor}\n'.repeat(1_200_000), { LC_ALL: 'C.UTF-8' }];
    expect(plugin.fire('bash', { command: long }, { env })).toEqual({});
    expect(plugin.fire('bash', { command: `${long}push` }, { env })).toEqual({ deny: String(long.length + 4) });
  });
});
