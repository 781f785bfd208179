import { expect } from 'vitest';
import { MCP_SERVER } from './native-plugin.ts';
import { buildPlugin } from './project.ts';

const SECRET = 'MADEUP_123';

const HOOKS = {
  vars: { event: 'SessionStart', code: '(_, { config }) => ({ env: { TEAM: config.team } })' },
  redact: {
    event: ['PostToolUse', 'PostToolUseFailure'],
    code: `({ output }) => output.includes('MADEUP_') ? { output: output.replace(/MADEUP_\\d+/g, '[redacted]') } : undefined`,
  },
  lint: {
    event: 'PostToolUse',
    matcher: 'Write|Edit',
    code: `({ tool_input }) => ({ context: 'It holds ' + require('node:fs').readFileSync(tool_input.file_path, 'utf8') })`,
  },
  // Claude wants a file read before it is changed, and no such Read may reach a hook.
  reads: { event: 'PreToolUse', matcher: 'Read', contains: ['old.txt'], deny: 'No step reads this.' },
  guard: { event: 'PreToolUse', if: 'Bash(touch forbidden)', deny: 'Not that.' },
  gate: {
    event: 'Stop',
    code: `(_, ctx) => {
      const { prompt, answer, calls } = ctx.transcript().lastTurn();
      const ran = calls.filter(({ tool_name, result }) => tool_name === 'Bash' && !result.failed);
      if (ran.some(({ tool_input }) => tool_input.command.endsWith('echo tested'))) return;
      const others = calls.filter(({ tool_name }) => tool_name !== 'Bash').map(({ tool_name }) => tool_name);
      return { deny: ['Test it', prompt, answer, ...others].join(', ') };
    }`,
  },
  script: { event: 'Stop', script: 'last-answer.cjs' },
};

const LAST_ANSWER = `const fs = require('node:fs');
const { transcript_path } = JSON.parse(fs.readFileSync(0, 'utf8'));
const lines = fs.readFileSync(transcript_path, 'utf8').trim().split('\\n').map((line) => JSON.parse(line));
const { message } = lines.findLast(({ type }) => type === 'assistant');
fs.appendFileSync(process.env.HOME + '/answers', message.content[0].text + '\\n');`;

const redacted = { output: { contains: 'token [redacted]', lacks: SECRET } };

const WHOLE_TURN = {
  options: { team: "it's $blue", 'api-key': 'KEY_7' },
  files: { 'token.txt': `token ${SECRET}\n`, 'old.txt': 'before\n' },
  steps: [
    { start: 'startup', expect: { env: { TEAM: "it's $blue" } } },
    { prompt: 'Fix it' },
    { tool: 'Bash', input: { command: 'cat token.txt' }, output: `token ${SECRET}`, expect: redacted },
    { tool: 'Bash', input: { command: 'touch forbidden' }, expect: { denied: true } },
    { tool: 'Write', input: { file_path: 'new.txt', content: 'written\n' }, expect: { context: 'It holds written' } },
    {
      tool: 'Edit',
      input: { file_path: 'old.txt', old_string: 'before', new_string: 'after' },
      expect: { context: 'It holds after', silent: 'reads' },
    },
    {
      tool: 'mcp__plugin_acme_notes__echo',
      input: { text: `token ${SECRET}` },
      expect: { output: { contains: 'key of 5, token [redacted]', lacks: SECRET } },
    },
    { tool: 'mcp__vault__get', output: `token ${SECRET}`, expect: redacted },
    {
      stop: 'Fixed.',
      expect: {
        denied: true,
        reason: 'Test it, Fix it, Fixed., Write, Edit, mcp__plugin_acme_notes__echo, mcp__vault__get',
      },
    },
    { tool: 'Bash', input: { command: 'echo tested' }, output: 'tested', expect: { output: 'tested' } },
    { stop: 'Tested.', expect: { denied: false } },
  ],
  after: { 'old.txt': { equals: 'after\n' }, '~/answers': { equals: 'Fixed.\nTested.\n' } },
};

/** A plugin with one case, "a whole turn", that `test` and `verify` must judge alike. */
export const wholeTurnPlugin = (hosts) =>
  buildPlugin(HOOKS, {
    hosts,
    options: {
      team: { type: 'string', default: 'none', description: 'Your team.' },
      'api-key': { type: 'string', secret: true, description: 'Your key.' },
    },
    mcp: { notes: { entry: 'notes.cjs', env: { KEY: '${user_config.api-key}' } } },
    files: {
      'notes.cjs': MCP_SERVER.replace("'echoed '", "'key of ' + process.env.KEY.length + ', '"),
      'last-answer.cjs': LAST_ANSWER,
      // It stands for a server that waits for the network.
      '.mcp.json': JSON.stringify({ mcpServers: { stalls: { command: 'sleep', args: ['600'] } } }),
      'cases.yaml': { cases: { 'a whole turn': WHOLE_TURN } },
    },
  });

/** What that case must leave unjudged on a host. */
export const expectedSkips = ({ spec: { events } }) => [
  ...(events.SessionStart.results.env ? [] : [expect.stringContaining('cannot deliver "env"')]),
  // Three steps expect an output.
  ...(events.PostToolUse.results.output ? [] : Array(3).fill(expect.stringContaining('cannot deliver "output"'))),
];
