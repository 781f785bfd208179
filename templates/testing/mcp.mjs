// Stands in for an MCP server under `hookwright verify`. It has the tools named as arguments, and they do nothing.
import { createInterface } from 'node:readline';

const inputSchema = { type: 'object', properties: {}, additionalProperties: true };
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'stand-in', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: process.argv.slice(2).map((name) => ({ name, description: name, inputSchema })) }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'done' }] }),
  ping: () => ({}),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = results[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
