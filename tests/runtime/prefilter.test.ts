import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BOTH, install, pathWith } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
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

describe.each(BOTH)('%s', (host) => {
  // A stand-in for Node, which only says that it was started.
  const spy = () => ({ PATH: pathWith({ node: `echo '{}' >&3` }) });
  const started = (answer) => answer.runs.some(({ stdout }) => stdout === '{}\n');

  test('Node is skipped only when no hook could have run, for any literal, JSON spelling and shell', () => {
    const env = spy();
    let skipped = 0;
    for (const [round, contains] of fc
      .sample(fc.array(literal, { minLength: 1, maxLength: 3 }), { seed: 4, numRuns: 8 })
      .entries()) {
      const hook = { contains, code: '() => {}' };
      const plugin = install(
        buildPlugin({
          shell: { ...hook, event: 'PreToolUse', matcher: 'Bash' },
          prompt: { ...hook, event: 'UserPromptSubmit' },
        }),
        host,
      );
      const text = fc
        .array(fc.oneof(tricky(), word, fc.constantFrom(...contains)), { maxLength: 3 })
        .map((parts) => parts.join(''));
      const cases = fc.tuple(
        text,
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
      fc.assert(property, { seed: round, numRuns: 80 });
    }
    expect(skipped).toBeGreaterThan(50);
  });

  test('a literal outside the input starts no Node, and another tool cannot pose as the shell', () => {
    const plugin = install(
      buildPlugin({
        rm: { event: 'PreToolUse', matcher: 'Bash', contains: ['rm', 'cwd'], code: '() => {}' },
        mcp: { event: 'PreToolUse', matcher: 'mcp__.*', code: '() => {}' },
      }),
      host,
    );
    const env = spy();
    expect(started(plugin.fire('bash', { command: 'ls' }, { env }))).toBe(false);
    expect(started(plugin.fire('bash', { command: 'rm x' }, { env }))).toBe(true);
    const decoy = { tool_name: 'Bash', toolName: 'bash', tool_input: {}, toolArgs: {} };
    const call =
      host === 'claude' ? { tool_name: 'mcp__a__b', tool_input: decoy } : { toolName: 'a-b', toolArgs: decoy };
    expect(started(plugin.fire('bash', call, { env }))).toBe(true);
  });

  test('a payload that passes the filter reaches the hook whole', () => {
    const plugin = install(
      buildPlugin({
        echo: { event: 'PreToolUse', contains: ['push'], code: '(i) => ({ deny: i.tool_input.command })' },
      }),
      host,
    );
    const command = `git push ${fc.sample(tricky(), { seed: 5, numRuns: 200 }).join('')}.`;
    for (const shell of SHELLS) expect(plugin.fire('bash', { command }, { shell })).toEqual({ deny: command });
    expect(plugin.fire('bash', { command }, { text: (value) => JSON.stringify(value, null, 2) })).toEqual({
      deny: command,
    });
  });
});
