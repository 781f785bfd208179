import { expect, onTestFinished, test, vi } from 'vitest';
import * as captured from '../../build/hosts/opencode/payloads/index.ts';
import { translate } from '../../build/hosts/opencode/replayed-events.ts';
import { buildPlugin, scratch } from '../support/project.ts';

/** Loads built plugins as OpenCode would, in this order, and gives a way to call a hook of them all. */
async function load(byName, config = {}) {
  vi.stubEnv('XDG_DATA_HOME', scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  const answers = [];
  const client = {
    session: { get: async () => ({}), messages: async () => ({}) },
    tui: { showToast: async () => ({}) },
    _client: { post: async ({ body }) => answers.push(body.reply) },
  };
  const plugins = [];
  const directory = scratch();
  for (const [name, hooks] of Object.entries(byName)) {
    const project = buildPlugin(hooks, { name, hosts: ['opencode'] });
    const entry = await import(project.path(`dist/opencode/${name}/hookwright/package-extension.mjs`));
    plugins.push(await entry.default.server({ client, directory }));
  }
  async function trigger(hook, input, output?) {
    for (const hooks of plugins) await hooks[hook]?.(input, output);
    return output;
  }
  await trigger('config', config);
  return { trigger, answers };
}

const callOf = (tool, callID = 'call') => ({ tool, sessionID: 'session', callID });

test("plugins chain their output, keep each other's context, and approve no call that another then changes", async () => {
  const { trigger, answers } = await load({
    one: {
      approve: { event: 'PreToolUse', code: '() => ({ allow: true })' },
      redact: { event: 'PostToolUse', code: `(i) => ({ output: i.output.replace('KEY', 'gone'), context: 'NOTE' })` },
    },
    two: {
      rewrite: { event: 'PreToolUse', contains: 'old', code: `() => ({ input: { command: 'new' } })` },
      wrap: { event: 'PostToolUse', code: `(i) => ({ output: '<' + i.output + '>' })` },
    },
  });
  for (const command of ['old', 'same']) {
    await trigger('tool.execute.before', callOf('bash', command), { args: { command } });
    const properties = { id: command, sessionID: 'session', tool: { callID: command } };
    await trigger('event', { event: { type: 'permission.asked', properties } });
    expect(answers).toEqual(command === 'old' ? [] : ['once']);
  }
  const result = { output: 'a KEY', metadata: { output: 'a KEY', exit: 0 } };
  expect(await trigger('tool.execute.after', { ...callOf('bash'), args: {} }, result)).toEqual({
    output: '<a gone>\n\n<system-reminder>\nNOTE\n</system-reminder>',
    metadata: { output: '<a gone>', exit: 0 },
  });
});

test('a guard meets an MCP tool whose name fits two servers, and a prompt that follows a refused command', async () => {
  const { trigger } = await load(
    {
      one: { command: { event: 'UserPromptSubmit', contains: '/ship', deny: 'NO-COMMAND' } },
      two: {
        secret: { event: 'UserPromptSubmit', contains: 'secret', deny: 'NO-SECRET' },
        drop: { event: 'PreToolUse', matcher: 'mcp__db__admin_drop', deny: 'NO-DROP' },
      },
    },
    { mcp: { db: {}, db_admin: {} } },
  );
  await expect(trigger('tool.execute.before', callOf('db_admin_drop'), { args: {} })).rejects.toThrow('NO-DROP');
  await trigger('tool.execute.before', callOf('db_admin_list'), { args: {} });

  const saying = (text) => ({ message: {}, parts: [{ id: 'prt_1', type: 'text', text }] });
  await trigger('command.execute.before', { sessionID: 'session', command: 'ship', arguments: '' }, saying('Ship.'));
  await expect(trigger('chat.message', { sessionID: 'session' }, saying('Ship.'))).rejects.toThrow('NO-COMMAND');
  await expect(trigger('chat.message', { sessionID: 'session' }, saying('a secret'))).rejects.toThrow('NO-SECRET');
});

test.each([
  ['UserPromptSubmit', captured.chatMessage],
  ['PreToolUse', captured.beforeTool],
  ['PostToolUseFailure', captured.afterTool],
  ['PermissionRequest', captured.permissionAsked],
  ['PreCompact', captured.compacting],
  ['Stop', captured.sessionIdle],
])("the replay's %s has the keys that the real OpenCode sent, and this session's id", (event, real) => {
  const call = { name: 'bash', input: { command: 'true' } };
  const [step] = translate(event, { session_id: 'this-session', prompt: 'go', output: 'text', call });
  const keysOf = ({ input, output, event }) =>
    [input, output, event?.properties].map((each) => Object.keys(each ?? {}).sort());
  expect(keysOf(step)).toEqual(keysOf(real));
  expect(JSON.stringify(step)).not.toContain('"ses_');
});
