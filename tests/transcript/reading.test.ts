import nodeFs from 'node:fs';
import fs from 'fs-extra';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callHook } from '../../build/index.ts';
import { hostsWhere } from '../support/host-lists.ts';
import { outline, readerOf, sampleLines } from './support.ts';

/** Only a host that can be run has a sample. */
const SAMPLED = hostsWhere(({ unverified }) => !unverified);
const MCP_AND_AGENT = ['mcp__plugin_acme_my-db__echo hi', 'Agent Look around'];
const FIRST_TURN = [
  'prompt First',
  'Bash echo hello',
  'Bash echo oops; exit 3 (failed)',
  'Bash echo forbidden (failed)',
  'Write /project/app.js',
  'Edit /project/app.js',
  ...MCP_AND_AGENT,
  'answer Done.',
  'Bash echo tests',
  'answer Tests pass.',
];
const LATER_TURNS = ['prompt Second', 'answer Two.', 'prompt Third', 'answer Three.', 'prompt Fourth', 'answer Four.'];

/** pi's sample has no subagent and no server. */
const firstTurnOn = (host) =>
  FIRST_TURN.filter((line) => host !== 'pi' || !MCP_AND_AGENT.includes(line))
    // Droid starts no subagent without its daemon.
    .map((line) => (host === 'droid' && line.startsWith('Agent') ? `${line} (failed)` : line));
const shared = (entries) => outline(entries).filter((line) => !line.startsWith('wait_agent'));
const linesBefore = (host, text) => {
  const lines = sampleLines(host);
  return lines
    .slice(
      0,
      lines.findIndex((line) => line.includes(text)),
    )
    .join('');
};

test.each(SAMPLED)("%s's session reads as every other host's", (host) => {
  const entries = [...readerOf(host, sampleLines(host).join('')).open()];
  expect(shared(entries)).toEqual([...firstTurnOn(host), ...LATER_TURNS]);
  expect(entries[1]).toMatchObject({ shell: 'posix', result: { output: expect.stringContaining('hello') } });
  expect(entries[3].result.output).toContain('Not that');
  expect(entries[4].tool_input.content).toBe('let a = 1;\n');
  expect(entries[5].tool_input).toMatchObject({ old_string: 'let a = 1;', new_string: 'let a = 2;' });
  expect(entries.filter(({ timestamp }) => !Date.parse(timestamp))).toEqual([]);
});

test.each(SAMPLED)('on %s a refused stop does not begin a turn', (host) => {
  const transcript = readerOf(host, linesBefore(host, '"Second"')).open();
  const turn = transcript.lastTurn();
  expect([turn.prompt, turn.answer, transcript.lastAnswer()]).toEqual(['First', 'Tests pass.', 'Tests pass.']);
  expect(shared(turn.entries)).toEqual(firstTurnOn(host));
  expect(turn.calls).toEqual(turn.entries.filter(({ type }) => type === 'tool'));
});

test.each(SAMPLED)('on %s a half-written line is passed over, and a turn has no answer from the one before', (host) => {
  const half = sampleLines(host)
    .find((line) => line.includes('"Four."'))
    .slice(0, -10);
  const transcript = readerOf(host, linesBefore(host, '"Four."') + half).open();
  expect(transcript.lastTurn()).toMatchObject({ prompt: 'Fourth', answer: undefined, calls: [] });
  expect(transcript.lastAnswer()).toBeUndefined();
});

test.each(SAMPLED)("%s's reader takes a missing file, and lines of any other shape, for no entries", (host) => {
  expect(readerOf(host).open().lastTurn()).toEqual({ calls: [], entries: [] });
  const hollow = sampleLines(host).map((line) => JSON.stringify({ type: JSON.parse(line).type }));
  expect([...readerOf(host, ['null', '[1]', '', 'text', ...hollow].join('\r\n')).open()]).toEqual([]);
});

test("the calls of a script in Codex's code mode are seen, and the script is not", () => {
  const transcript = readerOf('codex', sampleLines('codex-code-mode').join('')).open();
  expect(outline(transcript)).toEqual([
    'prompt go',
    'Bash echo hello',
    'Edit /project/app.js',
    'answer The edit is done.',
  ]);
});

test("a command is Claude's prompt, and a task's notification is not", () => {
  const user = (content) => ({ type: 'user', message: { role: 'user', content } });
  const lines = [
    user(
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>a b</command-args>',
    ),
    user('<task-notification>\n<status>completed</status>\n</task-notification>'),
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'And this.' } },
    user([{ type: 'text', text: '[Request interrupted by user]' }]),
  ];
  const transcript = readerOf('claude', lines.map((line) => JSON.stringify(line)).join('\n')).open();
  expect(outline(transcript)).toEqual(['prompt /review a b', 'prompt And this.']);
});

test('the last turn is read from the end, whatever the length of its lines and of the file', () => {
  const long = 'é😀'.repeat(200_000);
  const session = sampleLines('pi').join('');
  const reader = readerOf('pi', session.repeat(500) + session.replace('"Four."', `"${long}"`));
  const reads = vi.spyOn(nodeFs, 'readSync');
  onTestFinished(() => reads.mockRestore());
  expect(reader.open().lastTurn()).toMatchObject({ prompt: 'Fourth', answer: long });
  const bytesRead = reads.mock.results.reduce((sum, { value }) => sum + value, 0);
  expect(bytesRead).toBeGreaterThan(Buffer.byteLength(long));
  expect(bytesRead).toBeLessThan(fs.statSync(reader.file).size / 4);
});

const loggedAt = (host, text) =>
  Date.parse(JSON.parse(sampleLines(host).find((line) => line.includes(text))).timestamp);

test.each([
  ['copilot', 'is behind', linesBefore('copilot', '"Four."'), { timestamp: loggedAt('copilot', '"Four."') }],
  ['copilot', 'is still empty at a stop', '', { timestamp: loggedAt('copilot', '"Four."'), stopReason: 'end_turn' }],
  [
    'qwen',
    'lacks the answer',
    linesBefore('qwen', '"Four."'),
    { hook_event_name: 'Stop', last_assistant_message: 'Four.' },
  ],
])('on %s, the reader waits for a log that %s, and no longer', (host, _, early, payload) => {
  const reader = readerOf(host, early, payload);
  const wait = vi.spyOn(Atomics, 'wait').mockImplementation(() => {
    fs.writeFileSync(reader.file, sampleLines(host).join(''));
    return 'timed-out';
  });
  expect(reader.open().lastAnswer()).toBe('Four.');
  expect(wait).toHaveBeenCalledOnce();
});

test('callHook gives a handler the transcript of its options', async () => {
  const transcript = [
    { type: 'prompt', text: 'Old' },
    { type: 'prompt', text: 'Fix it' },
    { type: 'tool', tool_name: 'Bash', tool_input: { command: 'npm test' }, result: { output: '', failed: true } },
  ];
  const gate = (_input, ctx) => ({ deny: outline(ctx.transcript().lastTurn().entries).join(', ') });
  expect(await callHook('Stop', gate, {}, { transcript })).toEqual({ deny: 'prompt Fix it, Bash npm test (failed)' });
});
