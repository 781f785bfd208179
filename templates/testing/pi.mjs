// Stands in for pi under `hookwright test`. It loads the extensions named as arguments. Each line of stdin is a list
// of events to hand them, and is answered with a line that says what pi would have done.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const handlers = [];
const problems = [];
let did;
let session;
let branch = [];

const api = {
  on: (type, handler) => handlers.push({ type, handler }),
  sendMessage: (message) => did.model.push(message.content),
  registerMcpServer() {},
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
    getSessionId: () => session.id,
    getSessionFile: () => session.file,
    getBranch: () => branch,
  },
};

for (const file of process.argv.slice(2)) {
  try {
    await (await import(pathToFileURL(file))).default(api);
  } catch (cause) {
    problems.push(`it would not start, as an extension failed to load: ${cause.message}`);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  session = request.session;
  did = { model: [], user: [], returned: [] };
  for (const event of request.events) if (!did.refused) await emit(event);
  console.log(JSON.stringify({ did, problems: problems.splice(0) }));
}
process.exit();

async function emit(event) {
  branch = branchAt(event);
  const before = JSON.stringify(event.input);
  for (const { type, handler } of handlers) {
    if (type !== event.type || did.refused) continue;
    try {
      take(event, (await handler(event, ctx)) ?? {});
    } catch (cause) {
      // Only a tool call fails closed.
      if (type === 'tool_call') take(event, { block: true, reason: cause.message });
      else problems.push(`an extension failed on ${type}: ${cause.message}`);
    }
  }
  if (event.type === 'tool_call' && JSON.stringify(event.input) !== before) did.input = event.input;
  if (event.type === 'agent_before_settle') {
    did.model.push(...event.entries.map(({ content }) => content));
    if (event.continue && event.outcome === 'completed') did.wokenBy = event.entries.at(-1);
  }
}

/** The session's entries, as far as the event tells of them. */
function branchAt({ context }) {
  const messages = context?.contextMessages ?? (session.resumed ? [{ role: 'user' }] : []);
  return messages.map((message) =>
    message.role === 'custom' ? { ...message, type: 'custom_message' } : { type: 'message', message },
  );
}

function take(event, result) {
  if (Object.keys(result).length) did.returned.push(result);
  if (event.type === 'input') did.refused = result.action === 'handled';
  if (event.type === 'before_agent_start') did.model.push(result.message?.content);
  if (event.type === 'agent_before_settle') Object.assign(event, result);
  if (event.type === 'tool_call' && result.block) {
    did.refused = true;
    did.model.push(result.reason);
  }
  if (event.type === 'tool_result' && result.content) {
    event.content = result.content;
    did.model.push(...result.content.map(({ text }) => text));
  }
}
