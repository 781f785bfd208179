// extension-call.mjs HOST PLUGIN_ROOT COMMAND
// Loads a built extension as pi or OpenCode does, and times one shell call through it. Prints `{ ms, refusal }`.
const [host = '', root, command] = process.argv.slice(2);

/** @type {Record<string, () => Promise<() => Promise<string | undefined>>>} */
const openers = {
  async pi() {
    const handlers = new Map();
    const { default: extension } = await import(`${root}/hookwright/extension.mjs`);
    extension({ on: handlers.set.bind(handlers) });
    const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => 'session', getSessionFile() {} } };
    const event = () => ({ type: 'tool_call', toolName: 'bash', toolCallId: 'call', input: { command } });
    return async () => (await handlers.get('tool_call')(event(), ctx))?.reason;
  },

  async opencode() {
    const { default: plugin } = await import(`${root}/hookwright/extension.mjs`);
    const hooks = await plugin.server({ client: { session: { get: async () => ({}) } }, directory: process.cwd() });
    const call = { tool: 'bash', sessionID: 'session', callID: 'call' };
    return () => hooks['tool.execute.before'](call, { args: { command } }).catch(String);
  },
};

const call = await openers[host]?.();
if (!call) throw new Error(`${host} has no extension.`);
// A host stays up for a whole session, so nearly every call meets code that has already run.
await call();
const start = performance.now();
const refusal = await call();
console.log(JSON.stringify({ ms: performance.now() - start, refusal }));
