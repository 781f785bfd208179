// Plays the user inside a real OpenCode under `hookwright verify`. It is a plugin, and makes the requests that the
// terminal UI makes. Each line of stdin is an action, and is answered with a line once the session has come to rest.
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const MODEL = { providerID: 'scripted', modelID: 'scripted' };
/** Without a message, a refusal would end the turn. */
const REFUSAL = { reply: 'reject', message: 'The user refused.' };
const POLL_MS = 10;

const report = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
const hooksAreRunning = () => globalThis[Symbol.for('hookwright.opencode.backgroundWork')]?.size > 0;

export default {
  id: 'scripted-user',
  async server({ client }) {
    void play(client);
    return {
      async event({ event: { type, properties } }) {
        if (type === 'tui.toast.show') report({ notice: properties.message });
        if (type !== 'session.error') return;
        // An error of no session is about loading something.
        report({ [properties.sessionID ? 'error' : 'problem']: properties.error.data?.message });
      },
      // This plugin is loaded last, so every other one has finished.
      dispose: async () => process.exit(0),
    };
  },
};

async function play(client) {
  const get = async (url) => (await client._client.get({ url })).data ?? [];
  let id;

  // All plugins share this client. One that refuses a stop sends a prompt too, and the session is not busy at once.
  let openPrompts = 0;
  const sendPrompt = client.session.prompt.bind(client.session);
  client.session.prompt = (options) => {
    openPrompts++;
    return sendPrompt(options).finally(() => openPrompts--);
  };

  async function act(action) {
    if (action.resume) id = (await get('/session')).find(({ parentID }) => !parentID)?.id;
    else if (action.clear) id = undefined;
    else if (action.compact) await client.session.summarize({ path: { id }, body: MODEL });
    else {
      id ??= (await client.session.create({ body: {} })).data.id;
      const [, command, words] = /^\/(\S+) ?(.*)$/s.exec(action.prompt) ?? [];
      const isCommand = command && (await get('/command')).some(({ name }) => name === command);
      const { error } = await (isCommand
        ? client.session.command({ path: { id }, body: { command, arguments: words } })
        : client.session.prompt({ path: { id }, body: { parts: partsOf(action.prompt) } }));
      if (error) report({ notice: error.data?.message });
    }
  }

  /** Refuses each question that no hook has answered. A hook may start another turn, so rest must be seen twice. */
  async function settle(acting) {
    let isActing = true;
    void acting.catch((cause) => report({ problem: cause.message })).finally(() => (isActing = false));
    for (let quiet = 0; quiet < 2; await sleep(POLL_MS)) {
      const isBusy =
        isActing || openPrompts > 0 || hooksAreRunning() || Object.keys(await get('/session/status')).length > 0;
      quiet = isBusy ? 0 : quiet + 1;
      if (!process.env.SCRIPTED_USER_IS_ASKED) continue;
      for (const question of await get('/permission')) {
        await sleep(POLL_MS);
        if (!hooksAreRunning()) await client._client.post({ url: `/permission/${question.id}/reply`, body: REFUSAL });
      }
    }
  }

  const names = async (url) => (await get(url)).map(({ name }) => name);
  report({ skills: await names('/skill'), agents: await names('/agent') });
  for await (const line of createInterface({ input: process.stdin })) {
    await settle(act(JSON.parse(line)));
    report({ done: true });
  }
  await client.instance.dispose();
}

/** The terminal UI attaches each file that a prompt mentions as `@path`. */
function partsOf(text) {
  const files = (text.match(/(?<=(^|\s)@)\S+/g) ?? []).filter(existsSync);
  const attached = (filename) => ({ type: 'file', mime: 'text/plain', filename, url: pathToFileURL(filename).href });
  return [{ type: 'text', text }, ...files.map(attached)];
}
