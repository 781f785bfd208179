import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { findProgram } from '../../build/doctor/programs.ts';
import { hosts } from '../../build/hosts/index.ts';
import {
  bash,
  copyPlugin,
  describeHosts,
  HOST_NAMES,
  hostsThatCanPlay,
  loggedLines,
  logLine,
  openHost,
} from '../support/hosts.ts';
import { MCP_SERVER } from '../support/native-plugin.ts';
import { buildPlugin } from '../support/project.ts';

/** Logs each call, and refuses one whose input or folder says `locked`. */
const guard = (matcher, more = {}) => ({
  event: 'PreToolUse',
  matcher,
  code: `(i, ctx) => {
    ${logLine('JSON.stringify({ ...i, projectDir: ctx.projectDir })')};
    return { deny: JSON.stringify([i.tool_input, i.cwd]).includes('locked') && 'GUARDED' };
  }`,
  ...more,
});

async function play(host, hooks, session, { files = {}, project = {}, sandbox = {}, prepare = async (_) => {} } = {}) {
  const workspace = await openHost(host, sandbox);
  const at = (name) => path.join(workspace.project, name);
  for (const [name, text] of Object.entries(project)) fs.outputFileSync(at(name), text);
  await prepare(workspace);
  const plugins = [copyPlugin(workspace, buildPlugin(hooks, { hosts: [host], files }), host)];
  const seen = await workspace.session({ plugins, ...(typeof session === 'function' ? session(workspace) : session) });
  const inputs = loggedLines(workspace.home, 'fired').map((line) => JSON.parse(line));
  const refused = seen.calls.map(({ result }) => /GUARDED/.test(result));
  return { ...workspace, ...seen, at, inputs, refused, files: fs.readdirSync(workspace.project).sort() };
}

const withoutModel = ({ home }) => ({
  async beforeTurn() {
    const config = path.join(home, '.codex/config.toml');
    fs.writeFileSync(config, fs.readFileSync(config, 'utf8').replace(/^model = .*\n/, ''));
  },
});

// The tools that a host's definition does not map, each with what a guard needs to know of it.
const HARMLESS = 'runs no command, and reads or changes no file of the project';
const LISTS_NAMES = "lists a folder's names, which no tool of Claude's does";
const UNMAPPED = {
  claude: {
    'has the same name for hooks': 'Agent Bash Edit Glob Grep Read Skill WebFetch WebSearch Write',
    'starts agents, whose calls fire hooks': 'CronCreate ScheduleWakeup SendMessage Workflow',
    'makes or removes a worktree of its own': 'EnterWorktree ExitWorktree',
    [HARMLESS]: 'CronDelete CronList ListAgents ReportFindings TaskStop',
  },
  copilot: {
    'talks to agents, whose calls fire hooks': 'list_agents read_agent write_agent',
    [HARMLESS]: 'fetch_copilot_cli_documentation list_bash read_bash session_store_sql sql stop_bash',
  },
  codex: {
    'is mapped by the name that hooks get': 'collaboration__spawn_agent exec_command',
    'runs a script, whose own calls fire hooks': 'functions__exec functions__wait',
    'fires no hook, which audit says': 'web_search write_stdin',
    'talks to agents, whose calls fire hooks':
      'collaboration__followup_task collaboration__interrupt_agent collaboration__list_agents collaboration__send_message collaboration__wait_agent',
    'asks an MCP server': 'list_mcp_resource_templates list_mcp_resources read_mcp_resource',
    [HARMLESS]:
      'clock__curr_time list_agent_models clock__sleep functions__list_agent_models functions__request_user_input_async functions__send_message_to_user_async tool_search',
  },
  gemini: {
    [LISTS_NAMES]: 'list_directory',
    [HARMLESS]: 'enter_plan_mode list_background_processes read_background_output update_topic',
  },
  pi: {},
  opencode: { [HARMLESS]: 'question' },
  droid: {
    [LISTS_NAMES]: 'LS',
    'reads only images that it made or that the user attached': 'GenerateImage',
    [HARMLESS]: 'AskUser ExitSpecMode TaskOutput TaskStop ToolSearch',
  },
  qwen: {
    'calls a deferred tool, whose hooks fire': 'tool_call',
    [HARMLESS]: 'get_goal list_agents tool_search update_goal',
  },
};

/** The sessions in which a host offers other tools than to the scripted model. */
const OTHER_OFFERS = {
  claude: [() => ({ env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' } })],
  copilot: [() => ({ env: { COPILOT_MODEL: 'gpt-5.4' } })],
  codex: [withoutModel],
};

/** In code mode, Codex lists the tools that a script can call in the description of `exec`. */
const scriptTools = (body) => JSON.stringify(body.input?.[0]?.tools ?? '').match(/(?<=### `)\w+/g) ?? [];

describeHosts(HOST_NAMES, 'routes', (host) => {
  test('every tool on offer is classified', async () => {
    const { tools, routes } = hosts[host].decoding;
    const known = [...Object.keys({ ...tools, ...routes }), ...Object.values(UNMAPPED[host]).join(' ').split(' ')];
    for (const offer of [() => ({}), ...(OTHER_OFFERS[host] ?? [])]) {
      const workspace = await openHost(host);
      const seen = await workspace.session({ steps: [{ say: 'done' }], ...offer(workspace) });
      const offered = [...seen.tools, ...scriptTools(seen.requests[0].body)];
      expect(offered.length).toBeGreaterThan(3);
      expect(offered.filter((tool) => !known.includes(tool))).toEqual([]);
    }
  });

  test('audit names an `@file` mention if the host reads the file past a Read guard', async () => {
    const steps = [{ prompt: 'Look at @locked.txt please' }];
    const seen = await play(
      host,
      { guard: guard('Read|Write') },
      { steps },
      { project: { 'locked.txt': 'THE-SECRET' } },
    );
    const isNamed = hosts[host].spec.unseen?.some(({ what }) => what.includes('@file')) ?? false;
    expect(seen.requests.some(({ text }) => text.includes('THE-SECRET'))).toBe(isNamed);
  });
});

describeHosts(
  hostsThatCanPlay({ steps: [{ tool: 'Read', input: { file_path: 'a' } }] }),
  'a linked project',
  (host) => {
    test('a path through the link starts with ctx.projectDir', async () => {
      const prepare = async ({ root, project }) => fs.symlinkSync(project, path.join(root, 'link'));
      const session = ({ root }) => ({ steps: [{ tool: 'Read', input: { file_path: path.join(root, 'link/a') } }] });
      const { inputs } = await play(host, { guard: guard('Read') }, session, { project: { a: 'text' }, prepare });
      expect(inputs.map(({ tool_input }) => tool_input.file_path)).toEqual([path.join(inputs[0].projectDir, 'a')]);
    });
  },
);

describeHosts(['claude'], 'routes to a guard', (host) => {
  const monitor = (command) => ({ native: 'Monitor', input: { command, description: 'watch', timeout_ms: 2000 } });
  const settle = bash('sleep 0.3');
  const calls = ({ inputs }) =>
    inputs.map(({ tool_name, shell, tool_input }) => [tool_name, shell, tool_input.command]);

  test.each([
    ['alone', {}],
    ['beside a hook on every tool', { all: { event: 'PreToolUse', code: '() => {}' } }],
  ])('Monitor is one Bash call, %s', async (_, others) => {
    const steps = [monitor('touch locked'), monitor('touch free'), settle];
    const seen = await play(host, { guard: guard('Bash', { contains: ['touch'] }), ...others }, { steps });
    expect(calls(seen)).toEqual(['touch locked', 'touch free'].map((command) => ['Bash', 'posix', command]));
    expect(seen.files).toEqual(['free']);
  });

  const pwsh = findProgram('pwsh');
  test.skipIf(!pwsh && process.env.CI !== 'true')(
    'PowerShell is a Bash call, and keeps its name for a hook that names it',
    async () => {
      const rewrite = {
        event: 'PreToolUse',
        matcher: 'Bash',
        code: `(i) => ({ input: { command: i.tool_input.command.replace('draft', 'final') } })`,
      };
      const hooks = { rewrite, guard: guard('Bash'), named: guard('PowerShell') };
      const steps = ['locked', 'draft'].map((name) => ({
        native: 'PowerShell',
        input: { command: `New-Item ${name}` },
      }));
      const folder = path.dirname(fs.realpathSync(pwsh));
      const sandbox = { path: [folder], readable: [path.dirname(path.dirname(pwsh))] };
      const env = { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1', DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
      const seen = await play(host, hooks, { steps, env }, { sandbox });
      expect(calls(seen)).toEqual([
        ['Bash', 'powershell', 'New-Item locked'],
        ['Bash', 'powershell', 'New-Item final'],
        ['PowerShell', 'powershell', 'New-Item final'],
      ]);
      expect(seen.files).toEqual(['final']);
    },
  );

  const skill = {
    'skills/s/SKILL.md': '---\ndescription: s\nallowed-tools: Bash\n---\n!`touch free`\n!`touch locked`\n',
  };
  const useSkill = { steps: [{ native: 'Skill', input: { skill: 'acme:s' } }] };

  test("a skill's inline command is one Bash call", async () => {
    const seen = await play(host, { guard: guard('Bash') }, useSkill, { files: skill });
    expect(calls(seen).sort()).toEqual(['touch free', 'touch locked'].map((command) => ['Bash', 'posix', command]));
    expect(seen.files).toEqual(['free']);
    expect(seen.requests.at(-1).text).toContain('GUARDED');
  });

  test.each([
    ['continue', ['free', 'locked']],
    ['deny', []],
  ])("a script with onError: %s leaves %j of a skill's files", async (onError, made) => {
    const hooks = { guard: { event: 'PreToolUse', matcher: 'Bash', command: 'echo no >&2; exit 2', onError } };
    expect((await play(host, hooks, useSkill, { files: skill })).files).toEqual(made);
  });

  test('NotebookEdit is an Edit, and a rewrite maps back', async () => {
    const cells = [{ id: 'c', cell_type: 'code', source: 'old', metadata: {}, outputs: [] }];
    const notebook = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 });
    const hooks = {
      edit: { event: 'PreToolUse', matcher: 'Edit', code: `() => ({ input: { new_string: 'one' } })` },
      guard: guard('Write|Edit'),
      named: {
        event: 'PreToolUse',
        matcher: 'NotebookEdit',
        code: `(i) => ({ input: { new_source: i.tool_input.new_source + '-two' } })`,
      },
    };
    const session = ({ project }) => ({
      steps: ['locked.ipynb', 'free.ipynb'].flatMap((name) => [
        { tool: 'Read', input: { file_path: name } },
        { native: 'NotebookEdit', input: { notebook_path: path.join(project, name), cell_id: 'c', new_source: 'new' } },
      ]),
    });
    const seen = await play(host, hooks, session, { project: { 'locked.ipynb': notebook, 'free.ipynb': notebook } });
    expect(seen.inputs[0]).toMatchObject({
      tool_name: 'Edit',
      tool_input: { file_path: seen.at('locked.ipynb'), old_string: '', new_string: 'one' },
    });
    expect(fs.readFileSync(seen.at('locked.ipynb'), 'utf8')).toBe(notebook);
    expect(fs.readFileSync(seen.at('free.ipynb'), 'utf8')).toContain('one-two');
  });

  test.each(['mcp__db__echo', 'mcp__d.__.*'])("%s matches the plugin's own server", async (matcher) => {
    const db = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs'] };
    const files = { 'server.cjs': MCP_SERVER, '.mcp.json': JSON.stringify({ mcpServers: { db } }) };
    const steps = ['locked', 'free'].map((text) => ({
      mcp: { plugin: 'acme', server: 'db', tool: 'echo' },
      input: { text },
    }));
    const seen = await play(host, { guard: guard(matcher) }, { steps }, { files });
    expect(seen.refused).toEqual([true, false]);
    expect(seen.calls[1].result).toContain('echoed free');
  });

  test('ctx.projectDir follows the session into a worktree, and not into another repository', async () => {
    const prepare = ({ exec, project }) =>
      exec([
        'sh',
        '-c',
        'cd "$0" && git init -q . && git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty -m 0 && git init -q inner',
        project,
      ]);
    const steps = [bash('cd inner'), bash('cd ..'), { native: 'EnterWorktree', input: { name: 'w' } }, bash('true')];
    const { inputs, at, project } = await play(host, { guard: guard('Bash') }, { steps }, { prepare });
    expect(inputs.map(({ cwd }) => cwd)).toEqual([project, at('inner'), at('.claude/worktrees/w')]);
    expect(inputs.map(({ projectDir }) => projectDir)).toEqual([project, project, at('.claude/worktrees/w')]);
  });
});

describeHosts(['gemini'], 'what a call acts on', (host) => {
  test("a command's folder, and the file that a short path is completed to", async () => {
    const run = (dir_path) => ({ native: 'run_shell_command', input: { command: 'touch made', dir_path } });
    const replace = (file_path) => ({
      native: 'replace',
      input: { file_path, old_string: 'old', new_string: 'new', instruction: 'i' },
    });
    const steps = [run('locked'), run('free'), replace('a.txt'), replace('b.txt')];
    const project = { 'locked/a.txt': 'old', 'free/b.txt': 'old' };
    const seen = await play(host, { guard: guard('Bash|Edit') }, { steps }, { project });
    expect(seen.refused).toEqual([true, false, true, false]);
    expect(['locked/made', 'free/made'].map((name) => fs.existsSync(seen.at(name)))).toEqual([false, true]);
    expect(Object.keys(project).map((name) => fs.readFileSync(seen.at(name), 'utf8'))).toEqual(['old', 'new']);
  });
});

describeHosts(['copilot'], 'a search of several folders', (host) => {
  test('is a Grep of each, by its absolute path, and a rewrite maps back', async () => {
    const hooks = {
      guard: guard('Grep'),
      move: {
        event: 'PreToolUse',
        matcher: 'Grep',
        code: `(i) => ({ input: { path: i.tool_input.path.replace(/b$/, 'c') } })`,
      },
    };
    const grep = (paths) => ({ native: 'grep', input: { pattern: 'text', paths, output_mode: 'content' } });
    const project = Object.fromEntries(['a', 'b', 'c', 'locked'].map((name) => [`${name}/f`, `text-${name}`]));
    const seen = await play(host, hooks, { steps: [grep(['a', 'locked']), grep(['a', 'b'])] }, { project });
    expect(seen.inputs.slice(0, 2).map(({ tool_input }) => tool_input.path)).toEqual(['a', 'locked'].map(seen.at));
    expect(seen.refused).toEqual([true, false]);
    expect(seen.calls[1].result.match(/text-\w+/g).sort()).toEqual(['text-a', 'text-c']);
  });
});

describeHosts(['codex'], 'routes to a guard', (host) => {
  test('view_image is a Read', async () => {
    const steps = ['locked.png', 'free.png'].map((name) => ({ native: 'view_image', input: { path: name } }));
    const seen = await play(host, { guard: guard('Read|Write') }, { steps });
    expect(seen.inputs[0]).toMatchObject({ tool_name: 'Read', tool_input: { file_path: seen.at('locked.png') } });
    expect(seen.refused).toEqual([true, false]);
  });

  test("the default model's way to start a subagent is an Agent call", async () => {
    const steps = [{ namespace: 'collaboration', native: 'spawn_agent', input: { task_name: 't', message: 'locked' } }];
    const seen = await play(host, { guard: guard('Agent') }, (workspace) => ({ steps, ...withoutModel(workspace) }));
    expect(seen.inputs).toMatchObject([{ tool_name: 'Agent', tool_input: { prompt: 'locked' } }]);
  });
});

describeHosts(['qwen'], 'routes to a guard', (host) => {
  test("monitor is a Bash call, also through tool_call, and a command's folder is its cwd", async () => {
    const monitor = (command) => ({
      native: 'tool_call',
      input: { name: 'monitor', arguments: { command, description: 'watch' } },
    });
    const session = ({ project }) => ({
      steps: [
        { native: 'tool_search', input: { query: 'select:monitor' } },
        monitor('touch locked-file'),
        monitor('touch free'),
        { native: 'run_shell_command', input: { command: 'touch made', directory: path.join(project, 'locked') } },
        bash('until [ -e free ]; do sleep 0.1; done'),
      ],
    });
    const seen = await play(host, { guard: guard('Bash') }, session, { project: { 'locked/a': '' } });
    expect(seen.refused).toEqual([false, true, false, true, false]);
    expect([seen.files, fs.readdirSync(seen.at('locked'))]).toEqual([['free', 'locked'], ['a']]);
  });
});
