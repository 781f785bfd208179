// Stands in for pi under `hookwright test`. It loads the extensions named as arguments. Each line of stdin is a list
// of events to hand them, and is answered with a line that says what pi would have done.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const ownVariables = { ...process.env };
const problems = [];
let handlers;
let servers;
let request;
let event;
let did;

const api = {
  on: (type, handler) => handlers.push({ type, handler }),
  sendMessage: (message) => did.model.push(message.content),
  registerMcpServer(name, { type = 'stdio', url, command, args = [], cwd, env = {} }) {
    if (!['stdio', 'http', 'streamable-http'].includes(type)) throw new Error(`pi has no ${type} transport`);
    const variables = Object.entries(env).map(([key, value]) => [key, resolveValue(value)]);
    servers[name] = url ? { url } : { argv: [command, ...args], cwd, env: Object.fromEntries(variables) };
  },
  getMcpServers: () => Object.keys(servers).map((name) => ({ name })),
  getAllTools: () => [{ name: event.toolName, namespace: request.mcpTool && { aliases: [request.mcpTool.server] } }],
};

const ctx = {
  hasUI: true,
  cwd: process.cwd(),
  isIdle: () => true,
  abort() {
    did.halted = true;
  },
  ui: {
    notify: (text) => did.user.push(text),
    async confirm(title) {
      did.user.push(title);
      did.asked = true;
      return false;
    },
  },
  sessionManager: {
    getSessionId: () => request.session.id,
    getSessionFile: () => request.session.file,
    getBranch() {
      const messages = event.context?.contextMessages ?? (request.session.resumed ? [{ role: 'user' }] : []);
      return messages.map((message) =>
        message.role === 'custom' ? { ...message, type: 'custom_message' } : { type: 'message', message },
      );
    },
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  request = JSON.parse(line);
  did = { model: [], user: [], returned: [] };
  const types = request.events.map(({ type }) => type);
  if (!handlers || types.includes('session_start')) await load();
  for (const each of request.events) if (!did.refused) await emit(each);
  if (types.includes('session_start') || types.includes('session_compact')) did.env = await shellVariables();
  console.log(JSON.stringify({ did, servers, problems: problems.splice(0) }));
}
process.exit();

/** pi starts its extensions anew for each session. */
async function load() {
  handlers = [];
  servers = {};
  for (const file of process.argv.slice(2)) {
    try {
      await (await import(pathToFileURL(file))).default(api);
    } catch (cause) {
      problems.push(`it would not start, as an extension failed to load: ${cause.message}`);
    }
  }
}

async function emit(next) {
  event = next;
  const before = JSON.stringify(event.input);
  for (const { type, handler } of handlers) {
    if (type !== event.type || did.refused) continue;
    try {
      take((await handler(event, ctx)) ?? {});
    } catch (cause) {
      // Only a tool call fails closed.
      if (type === 'tool_call') take({ block: true, reason: cause.message });
      else problems.push(`an extension failed on ${type}: ${cause.message}`);
    }
  }
  if (event.type === 'tool_call' && JSON.stringify(event.input) !== before) did.input = event.input;
  if (event.type === 'agent_before_settle') {
    did.model.push(...event.entries.map(({ content }) => content));
    if (event.continue && event.outcome === 'completed') did.wokenBy = event.entries.at(-1);
  }
}

function take(result) {
  if (Object.keys(result).length) did.returned.push(result);
  if (event.type === 'input') did.refused = result.action === 'handled';
  if (event.type === 'session_before_compact') did.refused = result.cancel === true;
  if (event.type === 'before_agent_start') did.model.push(result.message?.content);
  if (event.type === 'agent_before_settle') Object.assign(event, result);
  if (event.type === 'tool_call' && result.block) {
    did.refused = true;
    did.model.push(result.reason);
  }
  if (event.type === 'tool_result' && result.content) {
    Object.assign(event, { structuredContent: undefined }, result);
    did.output = result.content.flatMap(({ text }) => text ?? []).join('\n');
  }
}

/** What the extensions add to pi's own variables while a shell command runs. */
async function shellVariables() {
  const call = { toolName: 'bash', toolCallId: 'variables' };
  await emit({ type: 'tool_execution_start', ...call });
  const added = Object.entries(process.env).filter(([name, value]) => ownVariables[name] !== value);
  await emit({ type: 'tool_execution_end', ...call });
  return Object.fromEntries(added);
}

/** In a server's variable, pi reads `$NAME` and `${NAME}`, and takes `$$` and `$!` for the second character. */
function resolveValue(value) {
  return value.replace(
    /\$(?:([$!])|\{(\w+)\}|(\w+))/g,
    (_, literal, braced, bare) => literal ?? process.env[braced ?? bare] ?? '',
  );
}
