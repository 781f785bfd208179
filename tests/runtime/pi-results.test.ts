import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { outputOf, withOutput } from '../../build/hosts/pi/tool-output.ts';
import { installOnPi } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';

const text = (value) => ({ type: 'text', text: value });
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
const fromScript = (toolName, structuredContent) => ({
  toolName,
  parentToolCallId: 'script',
  content: [text('short')],
  structuredContent,
});
const redacted = (result) => withOutput(result, outputOf(result).text.replaceAll('SECRET', 'X'));

test.each([
  ['read', { ...image, note: 'SECRET.png' }, { ...image, note: 'X.png' }],
  ['powershell', { output: 'SECRET', exit_code: 2 }, { output: 'X', exit_code: 2 }],
  ['read_mcp_resource', { contents: [{ text: 'SECRET' }] }, { contents: [{ text: 'X' }] }],
  [
    'mcp__db__get',
    { content: [text('a'), { type: 'resource', resource: { text: 'SECRET' } }, image], isError: true },
    { content: [text('a\nX'), image], isError: true },
  ],
])('a script that calls %s on pi gets the new output in the old shape', (tool, given, expected) => {
  expect(redacted(fromScript(tool, given)).structuredContent).toEqual(expected);
});

test.each([
  ['mcp__db__get', { content: [text('withheld')] }],
  ['other', undefined],
])('an output that is no longer JSON leaves nothing of what %s returned', (tool, expected) => {
  const result = fromScript(tool, { content: [text('SECRET')], structuredContent: { key: 'SECRET' } });
  expect(withOutput(result, 'withheld')).toEqual({ content: [text('withheld')], structuredContent: expected });
});

test("a script's failed command has Claude's error, although pi's text for it has no exit code", () => {
  const raw = { cwd: '/p', toolName: 'bash', input: { command: 'x' }, content: [text('out\n')], exitCode: 3 };
  const [{ parts }] = hosts.pi.protocol.decode('tool_result_error', raw, {});
  expect(parts[0].input).toMatchObject({ error: 'Exit code 3\nout', output: 'out\n' });
});

test("each of a plugin's entries on pi gets the output that the one before it left", async () => {
  const adding = (word) => ({ event: 'PostToolUse', code: `(i) => ({ output: i.output + ' ${word}' })` });
  // A hook with fields for the host has an entry of its own.
  const hooks = { first: adding('one'), second: { ...adding('two'), native: { pi: { own: true } } } };
  const plugin = await installOnPi(buildPlugin(hooks, { hosts: ['pi'] }));
  expect(await plugin.result('bash', { command: 'x' }, 'out')).toBe('out one two');
});
