// Stands in for an MCP server under `hookwright verify`. Its argument is a JSON file of the case's calls to it. Its
// tools do nothing, and answer each call as its step says.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { isDeepStrictEqual } from 'node:util';

const calls = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const names = [...new Set(calls.map(({ tool }) => tool))];
const inputSchema = { type: 'object', properties: {}, additionalProperties: true };
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'stand-in', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: names.map((name) => ({ name, description: name, inputSchema })) }),
  'tools/call'({ name, arguments: given = {} }) {
    // A refused call never arrives, so a step is known by its input, unless a hook has rewritten that.
    const waiting = calls.filter(({ tool, answered }) => tool === name && !answered);
    const call = waiting.find(({ input }) => isDeepStrictEqual(input, given)) ?? waiting[0] ?? {};
    call.answered = true;
    return { content: [{ type: 'text', text: call.output ?? 'done' }], isError: call.fails };
  },
  ping: () => ({}),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = results[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
