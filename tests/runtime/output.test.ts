import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { toolOutput } from '../../build/model/tool-output.ts';
import { SHELL_HOSTS } from '../support/host-lists.ts';
import { install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';

const installed = (host, hooks, files?) => install(buildPlugin(hooks, { hosts: [host], files }), host);
const after = (more) => ({ event: ['PostToolUse', 'PostToolUseFailure'], ...more });
const replacing = (from, to) => after({ code: `({ output }) => ({ output: output.replaceAll('${from}', '${to}') })` });

/** The fields of each host's payload for a shell call that printed this. */
const printed = (text) => ({
  claude: { tool_response: { stdout: text, stderr: '', interrupted: false } },
  copilot: {
    toolResult: { resultType: 'success', textResultForLlm: `${text}\n<shellId: 0 completed with exit code 0>` },
  },
  codex: { tool_response: text },
  qwen: { tool_response: { llmContent: text } },
  gemini: { tool_response: { llmContent: `<untrusted_context>\nOutput: ${text}\n</untrusted_context>` } },
});
/** The hosts that let a hook replace a command's output. Cursor replaces only an MCP tool's. */
const REPLACING = SHELL_HOSTS.filter((host) => {
  const { spec } = hosts[host];
  return spec.events.PostToolUse.results.output && host !== 'cursor';
});
const replies = ({ runs }) => runs.map(({ stdout }) => stdout).join('');

const SCRIPT = `const { tool_response } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const updatedToolOutput = { ...tool_response, stdout: tool_response.stdout.replace('second', 'third') };
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } }));`;

test.each(REPLACING)('%s: handlers and scripts chain in registry order, and send one replacement', (host) => {
  const hooks = {
    one: replacing('first', 'second'),
    two: { event: 'PostToolUse', script: 'two.cjs' },
    note: { event: 'PostToolUse', command: 'cat >"$HOME/seen"' },
    three: replacing('third', 'fourth'),
  };
  const plugin = installed(host, hooks, { 'two.cjs': SCRIPT });
  const reply = replies(plugin.fire('ran', printed('the first key')[host]));
  expect(reply).toContain('the fourth key');
  expect(reply).not.toMatch(/first|second|third/);
  expect(fs.readFileSync(path.join(plugin.home, 'seen'), 'utf8')).toContain('the third key');
  expect(replies(plugin.fire('ran', printed('nothing')[host]))).not.toContain('key');
});

test.each(REPLACING)('%s: text that is unchanged is not sent back', (host) => {
  expect(replies(installed(host, { one: replacing('key', 'x') }).fire('ran', printed('plain')[host]))).toBe('');
});

test.each(REPLACING)('%s: a redactor that dies withholds the output, and its error is only for the user', (host) => {
  const code = `({ output }) => { if (output.includes('abort')) process.abort(); throw new Error(output); }`;
  const plugin = installed(host, { redact: after({ code, onError: 'deny' }) });
  for (const text of ['hunter2', 'abort']) {
    const answer = plugin.fire('ran', printed(text)[host]);
    // Qwen Code shows no message after a tool.
    if (hosts[host].spec.events.PostToolUse.results.message) expect(answer.message).toContain('acme/redact failed');
    const { systemMessage, ...forModel } = JSON.parse(replies(answer).trim().split('\n').at(-1));
    expect(JSON.stringify(forModel)).toContain('output is withheld');
    expect(JSON.stringify(forModel)).not.toContain(text);
  }
});

test.each([
  ['claude', 'PostToolUseFailure'],
  ['copilot', 'postToolUseFailure.view'],
])('%s: the user is told when a failed call cannot be replaced', (host, sample) => {
  const plugin = installed(host, { redact: replacing('key', 'x') });
  expect(plugin.fire(sample, { error: 'no such key' })).toEqual({
    message: expect.stringContaining('got the original'),
  });
  expect(plugin.fire(sample, { error: 'no such file' })).toEqual({});
});

test("on Gemini, context for a failed call does not bring the original back beside a redactor's text", () => {
  const plugin = installed('gemini', { hint: after({ context: 'Try again.' }), redact: replacing('hunter2', 'x') });
  const reply = replies(plugin.fire('ran', { tool_response: { error: { message: 'bad hunter2' } } }));
  expect(JSON.parse(reply).reason).toBe('bad x\n\nTry again.');
});

test.each([
  ['Read', { type: 'text', file: { filePath: '/a', content: 'KEY', numLines: 1 } }],
  ['Bash', { stdout: 'out', stderr: 'KEY', interrupted: false }],
  ['Grep', { mode: 'content', content: 'a:KEY', filenames: [] }],
  ['Glob', { filenames: ['a', 'KEY'], truncated: false }],
  ['WebFetch', { result: 'KEY', code: 200 }],
  ['Agent', { status: 'completed', content: [{ type: 'text', text: 'KEY' }] }],
  ['mcp__db__query', [{ type: 'text', text: 'KEY' }]],
  ['TaskGet', { task: { subject: 'KEY' } }],
])("the text of Claude's %s is replaced in the tool's own shape", (tool, response) => {
  const { text, replaced } = toolOutput(tool, response);
  const changed = replaced(text.replace('KEY', 'gone'));
  expect(Object.keys(changed)).toEqual(Object.keys(response));
  expect(JSON.stringify(changed)).not.toContain('KEY');
  expect(toolOutput(tool, changed).text).toBe(text.replace('KEY', 'gone'));
});
