// Stands in for OpenCode under `hookwright test`. It loads the plugins named as arguments. Each line of stdin is a list
// of hooks to call and events to announce, and is answered with a line that says what OpenCode would have done.
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const problems = [];
const plugins = [];
/** What OpenCode would have stored of the subagents, and of the session beyond what its file has. */
const sessions = new Map();
const stored = new Map();
let config;
let request;
let did;

const client = {
  session: {
    get: async ({ path }) => ({ data: sessions.get(path.id) ?? { id: path.id } }),
    messages: async ({ path, query }) => ({ data: messagesOf(path.id).slice(-(query.limit ?? Infinity)) }),
    async prompt({ path, body }) {
      did.model.push(...body.parts.map(({ text }) => text));
      did.returned.push({ prompt: body.parts });
      if (sessions.get(path.id)?.parentID) did.refused = true;
      else did.wokenBy = body;
      return {};
    },
    async abort() {
      did.halted = true;
      return {};
    },
  },
  tui: { showToast: async ({ body }) => did.user.push(body.message) },
  _client: {
    patch: async () => ({}),
    async post({ body }) {
      did.returned.push(body);
      did.model.push(body.message);
      did[body.reply === 'reject' ? 'refused' : 'allowed'] = true;
      return {};
    },
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  request = JSON.parse(line);
  did = { model: [], user: [], returned: [] };
  if (!config) await load();
  // With no session, only the plugins' servers are wanted.
  for (const step of request.session.id ? request.events : []) if (!did.refused) await play(step);
  console.log(JSON.stringify({ did, servers: servers(), problems: problems.splice(0) }));
}
process.exit();

/** OpenCode passes over a plugin that does not load. */
async function load() {
  config = {};
  for (const file of process.argv.slice(2)) {
    try {
      const { id, server } = (await import(pathToFileURL(file))).default;
      if (!id) throw new Error('it has no id');
      plugins.push(await server({ client, directory: process.cwd() }));
    } catch (cause) {
      problems.push(`a plugin failed to load: ${cause.message}`);
    }
  }
  await trigger('config', config);
}

async function play({ hook, input, output, event, session, messages, onlyIfAsking, mcpServer }) {
  if (session) sessions.set(session.id, session);
  if (messages) stored.set(messages[0].info.sessionID, messages);
  // A server that no plugin has added is the user's.
  if (mcpServer) config.mcp = { [mcpServer]: {}, ...config.mcp };
  if (onlyIfAsking && !request.asks) return;
  if (event) await Promise.all(plugins.map((hooks) => hooks.event?.({ event })));
  if (hook) await callHook(hook, input, output);
  // A fork's earlier messages have served by now, and must not come after the session's own.
  // Nor must the request for a compaction, which a case may play with none of what follows it.
  if (hook === 'chat.message' || hook === 'experimental.session.compacting') stored.delete(input.sessionID);
  if (event?.type.match(/idle|compacted/)) stored.clear();
}

async function callHook(hook, input, output) {
  const before = structuredClone(output);
  // OpenCode keeps its own reference to a call's arguments.
  const { args } = output ?? {};
  try {
    await trigger(hook, input, output);
  } catch (cause) {
    did.refused = true;
    did.returned.push({ thrown: cause.message });
    (hook === 'chat.message' ? did.user : did.model).push(cause.message);
    return;
  }
  if (JSON.stringify(output) === JSON.stringify(before)) return;
  did.returned.push(output);
  if (hook === 'chat.message') did.model.push(...output.parts.slice(before.parts.length).map(textIfValid));
  if (hook === 'tool.execute.before' && JSON.stringify(args) !== JSON.stringify(before.args)) did.input = args;
  if (hook === 'tool.execute.after') did.output = output.content?.map(({ text }) => text).join('\n') ?? output.output;
  if (hook === 'shell.env') did.env = output.env;
  if (hook === 'experimental.chat.messages.transform') {
    const parts = output.messages.flatMap((message) => message.parts);
    did.model.push(...parts.filter(({ synthetic }) => synthetic).map(textIfValid));
    did.output = parts.find(({ state }) => state)?.state.error;
  }
  if (did.output) did.model.push(did.output);
}

async function trigger(hook, ...args) {
  for (const hooks of plugins) await hooks[hook]?.(...args);
}

function textIfValid({ id, sessionID, messageID, text }) {
  if (id?.startsWith('prt') && sessionID && messageID) return text;
  problems.push('a plugin added a part with no ids, which fails the prompt');
}

/** The session's file has a message on each line. A resumed session has some, even if the case gives none. */
function messagesOf(id) {
  const { file, resumed } = request.session;
  const lines = id === request.session.id && fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  const earlier = lines.filter(Boolean).map((each) => JSON.parse(each));
  const all = [...earlier, ...(stored.get(id) ?? [])];
  return resumed && !all.length ? [{ info: { id: 'msg_0', role: 'user' }, parts: [] }] : all;
}

function servers() {
  const launchOf = ({ url, command, cwd, environment = {} }) =>
    url ? { url } : { argv: command, cwd, env: environment };
  const added = Object.entries(config.mcp ?? {}).filter(([, { type }]) => type);
  return Object.fromEntries(added.map(([name, server]) => [name, launchOf(server)]));
}
