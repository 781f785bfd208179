import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { oneShot } from '../../build/adapter/harness/real/connections.ts';
import { hosts } from '../../build/hosts/index.ts';
import { openWorkspace } from '../../build/testing/real/workspace.ts';
import { runDoctor } from '../support/doctor.ts';
import { bash, copyPlugin, describeHosts, loggedLines, logLine, openHost, pinnedHost } from '../support/hosts.ts';
import { MCP_SERVER } from '../support/native-plugin.ts';
import { buildPlugin, pluginFiles } from '../support/project.ts';
import { pluginRepository, SOURCE } from '../support/published.ts';

const host = 'opencode';
const page = (fields, body) => `---\n${fields}\n---\n${body}\n`;

const pluginsIn = (workspace, byName, registry = {}) =>
  Object.entries(byName).map(([name, hooks]) =>
    copyPlugin(workspace, buildPlugin(hooks, { name, hosts: [host], ...registry }), host, name),
  );

/** One session in which `connect` starts OpenCode as a user would, in place of the driver's plugin. */
async function startedBy(connect, byName, steps, prepare = (_plugins) => {}) {
  const pinned = await pinnedHost(host);
  const workspace = await openWorkspace({ ...pinned, driver: { ...pinned.driver, connect } });
  try {
    const plugins = pluginsIn(workspace, byName);
    prepare(plugins);
    const seen = await workspace.session({ plugins, steps, timeoutMs: 120_000 });
    return { ...seen, fired: loggedLines(workspace.home, 'fired'), files: fs.readdirSync(workspace.project) };
  } finally {
    await workspace.close();
  }
}

const refusesOnce = (reason) => ({
  event: 'Stop',
  code: `(i) => { ${logLine("'stop ' + i.stop_hook_active")}; return i.stop_hook_active ? { message: 'ENOUGH' } : { deny: '${reason}' }; }`,
});
const logsStart = { event: 'SessionStart', code: `(i) => void ${logLine('i.source')}` };
const logsEnd = { event: 'SessionEnd', code: `() => void ${logLine("'end'")}` };

describeHosts([host], 'its own ways', () => {
  test('`opencode run` goes on after a refused stop, guarded, and a broken plugin blocks nothing', async () => {
    const env = { OPENCODE_PERMISSION: JSON.stringify({ bash: { 'touch asked': 'ask' } }) };
    const connect = async (run) => oneShot(() => run.start(['run', 'go'], env).finish());
    const guard = { event: 'PreToolUse', contains: 'forbidden', deny: 'GUARDED' };
    const refusesAll = { all: { event: 'PreToolUse', code: `() => ({ deny: 'BROKEN' })` } };
    const seen = await startedBy(
      connect,
      {
        one: { stop: refusesOnce('FIRST-REASON'), guard, start: logsStart, end: logsEnd },
        two: { stop: refusesOnce('SECOND-REASON') },
        gone: refusesAll,
        lacking: refusesAll,
        third: {
          stop: { event: 'Stop', code: `(i) => ({ deny: i.last_assistant_message === 'Now done.' && 'More.' })` },
        },
      },
      [{ say: 'Done.' }, bash('touch forbidden'), bash('touch worked'), { say: 'Now done.' }, bash('touch asked')],
      ([, , gone, lacking]) => {
        fs.rmSync(path.join(gone, 'hookwright/extension.mjs'));
        fs.rmSync(path.join(lacking, 'hookwright/dispatch.cjs'));
      },
    );
    expect(seen).toMatchObject({ exitCode: 0, stdout: 'Done.\nNow done.\n', files: ['worked'] });
    expect(seen.requests.find(({ from, after }) => from === 'main' && after === 0).added).toMatch(
      /FIRST-REASON.*SECOND-REASON/s,
    );
    // Nobody is there to approve the last command, so it is refused, which ends the turn with no stop.
    expect(seen.calls).toHaveLength(3);
    expect(seen.fired).toEqual(['startup', 'stop false', 'stop false', 'stop true', 'stop true', 'end']);
    for (const text of ['ENOUGH', 'hooks of the gone plugin did not load', 'lacking plugin did not run'])
      expect(seen.stderr).toContain(text);
  });

  test('its terminal UI shows why a prompt was refused, and goes on after a refused stop', async () => {
    async function connect(run) {
      const ui = run.start([], { TERM: 'xterm-256color' }, { terminal: true });
      // The screen is drawn in pieces, with moves of the cursor in place of spaces.
      const shows = (word) => ui.waitFor(() => stripVTControlCharacters(ui.output()).includes(word));
      const enter = async (word) => {
        ui.type(`\x1b[200~${word}\x1b[201~`);
        await shows(word);
        ui.type('\r');
      };
      await shows('anything');
      return {
        async act({ prompt }) {
          await enter(prompt);
          await shows(prompt === 'secret' ? 'NOT-THAT' : 'ENOUGH');
        },
        async close() {
          ui.type('\x03');
          await ui.waitFor(() => false);
        },
      };
    }
    const gate = { event: 'UserPromptSubmit', contains: 'secret', deny: 'NOT-THAT' };
    const steps = [{ prompt: 'please' }, { say: 'Done.' }, bash('touch worked'), { prompt: 'secret' }];
    const seen = await startedBy(connect, { acme: { gate, stop: refusesOnce('GO-ON'), end: logsEnd } }, steps);
    expect(seen).toMatchObject({ timedOut: false, files: ['worked'], fired: ['stop false', 'stop true', 'end'] });
    expect(seen.requests.map(({ text }) => text).join()).not.toMatch(/^secret$/m);
    expect(stripVTControlCharacters(seen.stdout)).not.toContain('Unexpected');
  });

  test("components load, and hooks see a command as typed, a call's folder and a tool's error", async () => {
    const hooks = {
      prompt: { event: 'UserPromptSubmit', code: `(i) => void ${logLine('i.prompt')}` },
      calls: {
        event: 'PreToolUse',
        matcher: 'Bash|mcp__.*',
        code: `(i) => void ${logLine("i.tool_name + ' ' + i.cwd")}`,
      },
      failed: {
        event: 'PostToolUseFailure',
        code: `(i) => ({ output: i.output.replace('KEY-1', 'gone'), context: 'TRY-ANOTHER' })`,
      },
      stop: {
        event: 'Stop',
        code: `(_, ctx) => void ${logLine('ctx.transcript().lastTurn().calls.map((c) => c.tool_name)')}`,
      },
    };
    const server = {
      command: 'node',
      args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs'],
      env: { WORD: '${user_config.word}' },
    };
    const files = {
      'skills/tidy/SKILL.md': page('description: Use when: things are untidy', 'Tidy.'),
      'skills/ship/SKILL.md': page('description: Ships.\ndisable-model-invocation: true', 'SHIP $ARGUMENTS'),
      'agents/plan.md': page('description: Plans.\ntools: Read, mcp__db\nmodel: haiku', 'PLAN ${CLAUDE_PLUGIN_ROOT}/a'),
      'server.cjs': MCP_SERVER.replace("'echoed '", 'process.env.WORD'),
      '.mcp.json': JSON.stringify({ mcpServers: { db: server, other: server } }),
    };
    const workspace = await openHost(host);
    const { home, project } = workspace;
    fs.outputJsonSync(path.join(home, '.config/acme/config.json'), { word: 'mine' });
    fs.ensureDirSync(path.join(project, 'sub'));
    const plugins = pluginsIn(workspace, { acme: hooks }, { files, options: { word: { type: 'string' } } });
    const seen = await workspace.session({
      plugins,
      steps: [
        { prompt: '/ship it now' },
        { native: 'bash', input: { command: 'pwd', workdir: 'sub' } },
        { mcp: { server: 'db', tool: 'echo' }, input: { text: '!' } },
        { tool: 'Read', input: { file_path: 'KEY-1' } },
        { tool: 'Agent', input: { subagent_type: 'acme:plan', prompt: 'Make a plan.' } },
      ],
    });

    expect(seen).toMatchObject({ problems: [], notices: [] });
    expect(seen.skills).toContain('tidy');
    expect(seen.skills).not.toContain('ship');
    expect(seen.requests.find(({ from }) => from === 'main').text).toContain('SHIP it now');
    expect(seen.calls[1].result).toBe('mine!');
    // The last request is made from the stored session.
    expect(seen.requests.at(-1).text).toMatch(/not found: .*gone\n.*TRY-ANOTHER/s);
    expect(seen.requests.at(-1).text).not.toContain('KEY-1');
    const inside = seen.requests.find(({ from }) => from === 'subagent');
    expect(inside.text).toContain(`PLAN ${plugins[0]}/a`);
    expect(inside.tools.sort()).toEqual(['db_echo', 'read']);
    const echo = 'mcp__plugin_acme_db__echo';
    expect(loggedLines(home, 'fired')).toEqual([
      '/ship it now',
      `Bash ${path.join(project, 'sub')}`,
      `${echo} ${project}`,
      `Bash,${echo},Read,Agent`,
    ]);
    // A tool that the definition does not map would pass every guard.
    const known = [...Object.keys(hosts[host].decoding.tools), 'question', 'db_echo', 'other_echo'];
    expect(seen.tools.filter((tool) => !known.includes(tool))).toEqual([]);
  });

  test("a fresh clone gets its branch and its project hooks, once beside the user's own install", async () => {
    const logs = (word) => ({
      event: 'PreToolUse',
      code: `(_, ctx) => void ${logLine(`'${word} ' + ctx.pluginRoot`)}`,
    });
    const hooks = { shipped: logs('shipped'), own: { ...logs('own'), scope: 'project' } };
    const repository = pluginRepository(pluginFiles(hooks, { hosts: [host], branches: true, repository: SOURCE }));
    expect(repository.run('enable').status).toBe(0);
    repository.commit();

    const bin = [path.dirname((await pinnedHost(host)).executable)];
    const workspace = await openHost(host, { path: bin });
    const { root, home, project } = workspace;
    repository.git('clone', '-q', '--bare', '.', path.join(root, 'served.git'));
    repository.git(
      'config',
      '--file',
      path.join(home, '.gitconfig'),
      `url.file://${root}/served.git.insteadOf`,
      SOURCE,
    );
    repository.git('clone', '-q', '.', project);
    const [personal] = pluginsIn(workspace, { acme: { personal: logs('personal') } });
    expect(await workspace.run(['plugin', '--global', personal])).toMatchObject({ exitCode: 0 });

    const seen = await workspace.session({ steps: [bash('true')], env: { GIT_ALLOW_PROTOCOL: 'file' } });
    expect(seen.problems).toEqual([]);
    const { copies, findings } = runDoctor(project, home, { args: ['--host', host], bin });
    expect({ copies, findings }).toMatchObject({
      copies: [
        { dir: personal, how: 'in place', enabled: false },
        { how: 'cached', enabled: true, state: 'current' },
      ],
    });
    expect(loggedLines(home, 'fired').sort()).toEqual([
      expect.stringMatching(/^own .*project\/dist\//),
      `shipped ${copies[1].dir}`,
    ]);
    expect((await workspace.exec(['git', 'status', '--porcelain'])).stdout).toBe('');
  });
});
