import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { bash, copyPlugin, describeHosts, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const LONG_TOOL = 'delete_pending-pull_request_review_comment_thread_for_good';

/** Each of its tools answers with a secret, as text and as data, with its variable `SHOWN`, and with an image. */
const SERVER = `
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = ['API-get_user', 'echo', '${LONG_TOOL}'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  const content = [
    { type: 'text', text: 'mcp key-' + 7 * 6 + ' ' + process.env.SHOWN },
    { type: 'image', mimeType: 'image/png', data: '${PNG}' },
  ];
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools },
    'tools/call': { content, structuredContent: { token: 'key-' + 7 * 6 }, isError: params?.arguments?.fail },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

const stdio = (SHOWN) => ({ command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs'], env: { SHOWN } });
const serving = (mcpServers) => ({ 'server.cjs': SERVER, '.mcp.json': JSON.stringify({ mcpServers }) });
const mcp = (server, tool, input = {}) => ({ mcp: { server, tool }, input });
const script = (code) => ({ native: 'codemode', input: { code } });

const install = (workspace, name, hooks, files = {}) =>
  copyPlugin(workspace, buildPlugin(hooks, { name, files, hosts: ['pi'] }), 'pi', name);

/** A workspace in which the user has turned code mode on. */
async function openPi() {
  const workspace = await openHost('pi');
  const file = path.join(workspace.home, '.pi/agent/settings.json');
  fs.writeJsonSync(file, { ...fs.readJsonSync(file), defaultTools: ['+codemode'] });
  return workspace;
}

describeHosts(['pi'], 'tools', () => {
  test("starts each plugin's servers, and guards find their tools by Claude's names, in a script too", async () => {
    const workspace = await openPi();
    const code = `(i) => (i.tool_input.bad ? { deny: 'NO ' + i.tool_name } : undefined)`;
    const guards = {
      mixed: { event: 'PreToolUse', if: 'mcp__plugin_one_my-db__API-get_user', code },
      long: { event: 'PreToolUse', matcher: `mcp__plugin_two_my-db__${LONG_TOOL}`, code },
      push: { event: 'PreToolUse', if: 'Bash(touch forbidden)', deny: 'NO TOUCHING' },
    };
    const plugins = [
      install(workspace, 'one', {}, serving({ 'my-db': stdio('!echo $HOME ${WHO} ${UNSET:-fallback} ${UNSET}') })),
      install(workspace, 'two', {}, serving({ 'my-db': stdio('second'), old: { type: 'sse' } })),
      install(workspace, 'guards', guards),
    ];
    const steps = [
      mcp('my-db', 'API-get_user'),
      mcp('my-db', 'API-get_user', { bad: true }),
      mcp('plugin_two_my-db', LONG_TOOL),
      mcp('plugin_two_my-db', LONG_TOOL, { bad: true }),
      // Each guard is for one tool of one plugin's server.
      mcp('plugin_two_my-db', 'API-get_user', { bad: true }),
      mcp('my-db', LONG_TOOL, { bad: true }),
      script(`for (const call of [
        () => tools.bash({ command: 'touch forbidden' }),
        () => tools.bash({ command: 'touch allowed' }),
        () => tools.mcp__my_db__API_get_user({ bad: true }),
      ]) await call().catch((cause) => text(cause.message));`),
    ];
    const seen = await workspace.session({ steps, plugins, env: { WHO: 'you' } });
    expect(seen.problems).toEqual([]);
    expect(seen.calls.map(({ result }) => result)).toEqual([
      expect.stringContaining('key-42 !echo $HOME you fallback ${UNSET}'),
      expect.stringContaining('NO mcp__plugin_one_my-db__API-get_user'),
      expect.stringContaining('key-42 second'),
      expect.stringContaining(`NO mcp__plugin_two_my-db__${LONG_TOOL}`),
      expect.stringContaining('key-42 second'),
      expect.stringContaining('key-42 !echo'),
      expect.stringMatching(/NO TOUCHING.*NO mcp__plugin_one_my-db__API-get_user/s),
    ]);
    expect(fs.readdirSync(workspace.project)).toEqual(['allowed']);
    expect(seen.notices).toEqual([expect.stringMatching(/old of the two plugin did not start: .*SSE/)]);
  });

  test('replaces output, plugin after plugin, for the model and for a script', async () => {
    const workspace = await openPi();
    const replacing = (from, to, more = '') => ({
      swap: {
        event: ['PostToolUse', 'PostToolUseFailure'],
        // Not the script's own result, so that this shows what the script was given.
        matcher: '^(Bash|Read|mcp__.*)$',
        code: `(i) => ({ output: i.output.replaceAll('${from}', '${to}'), ${more} })`,
      },
    });
    const plugins = [
      install(workspace, 'one', replacing('key-42', 'half', `context: 'half a note'`), serving({ db: stdio('') })),
      install(workspace, 'two', replacing('half', 'HIDDEN')),
    ];
    fs.writeFileSync(path.join(workspace.project, 'secret'), 'file key-42\n');
    const steps = [
      bash('cat secret'),
      bash('cat secret; exit 3'),
      bash('seq 3000; cat secret'),
      mcp('db', 'echo'),
      mcp('db', 'echo', { fail: true }),
      // The model would get only the end of this command's output, but a script gets all of it.
      script(`const shell = await tools.bash({ command: 'cat secret; seq 3000; exit 3' });
        const { content, structuredContent } = await tools.mcp__db__echo({});
        const file = await tools.read({ path: 'secret' });
        return [shell.output.split('\\n')[0], shell.exit_code, content.map((b) => b.text ?? b.type), structuredContent, file];`),
    ];
    const seen = await workspace.session({ steps, plugins });
    expect(seen.calls.map(({ result }) => result)).toEqual([
      'file HIDDEN\n',
      'file HIDDEN\n\n\nCommand exited with code 3',
      expect.stringContaining('3000\nfile HIDDEN'),
      expect.stringContaining('mcp HIDDEN'),
      expect.stringContaining('mcp HIDDEN'),
      expect.stringContaining('["file HIDDEN",3,["mcp HIDDEN ","image"],{"token":"HIDDEN"},"file HIDDEN\\n"]'),
    ]);
    // One plugin's context is no output for the next to change.
    expect(seen.requests.slice(1).map(({ added }) => added.includes('half a note'))).toEqual(steps.map(() => true));
    const sessions = path.join(workspace.home, '.pi/agent/sessions');
    const file = fs.readdirSync(sessions, { recursive: true }).find((name) => name.endsWith('.jsonl'));
    const transcript = fs.readFileSync(path.join(sessions, file), 'utf8');
    expect(transcript).toContain(PNG);
    expect(transcript).not.toContain('key-42');

    const { calls } = await (await openPi()).session({ steps: [bash('echo key-$((6 * 7))')] });
    expect(calls[0].result).toContain('key-42');
  });

  test("gives variables to one session's commands, and not to its hooks or the next session", async () => {
    const workspace = await openPi();
    const start = (env) => ({ event: 'SessionStart', matcher: 'startup', code: `() => ({ env: ${env} })` });
    const watch = { event: 'PreToolUse', code: `() => void ${logLine('process.env.STAGE')}` };
    const plugins = [
      install(workspace, 'one', { start: start(`{ STAGE: 'test', LIST: 'a' }`), watch }),
      install(workspace, 'two', { start: start(`{ LIST: process.env.LIST + ' $b' }`) }),
    ];
    const echo = 'echo "$STAGE/$LIST"';
    const steps = [
      bash(echo),
      script(`return (await tools.bash({ command: '${echo}' })).output`),
      { clear: true },
      bash(echo),
    ];
    const { calls } = await workspace.session({ steps, plugins, env: { STAGE: 'own' } });
    expect(calls.map(({ result }) => result)).toEqual(['test/a $b\n', expect.stringContaining('test/a $b'), 'own/\n']);
    expect(loggedLines(workspace.home, 'fired')).toEqual(['own', 'own', 'own', 'own']);
  });
});
