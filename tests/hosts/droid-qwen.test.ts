import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { runDoctor } from '../support/doctor.ts';
import { bash, copyPlugin, describeHosts, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { MCP_SERVER } from '../support/native-plugin.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';
import { pluginRepository } from '../support/published.ts';

// What is particular to Droid and Qwen Code, in few sessions, as both are slow to start.

const COMPONENTS = {
  'server.cjs': MCP_SERVER.replace("'echoed '", "'server KEY-' + 4444"),
  '.mcp.json': JSON.stringify({
    mcpServers: { demo: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs'] } },
  }),
  'skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nSay hello.\n',
  'agents/checker.md':
    '---\nname: checker\ndescription: Checks.\ntools: Read, Bash\nmodel: sonnet\n---\nCheck ${HOME} well.\n',
};
const HOOKS = {
  guard: { event: 'PreToolUse', if: 'Bash(touch forbidden)', deny: 'Not "that".' },
  server: { event: 'PreToolUse', matcher: 'mcp__demo__echo', code: `(input) => ${logLine('input.tool_name')}` },
  prefix: {
    event: 'PreToolUse',
    matcher: 'Bash',
    contains: ['slow'],
    code: `({ tool_input }) => ({ input: { command: 'touch rewritten; ' + tool_input.command } })`,
  },
  note: { event: 'UserPromptSubmit', context: 'FIXED-NOTE' },
  prompt: {
    event: 'UserPromptSubmit',
    code: `({ prompt }) => { ${logLine('prompt')}; return { context: 'OUR-NOTE' }; }`,
  },
  own: { event: 'PostToolUse', matcher: 'Bash', scope: 'project', code: `() => ({ context: 'PROJECT-NOTE' })` },
  start: { event: 'SessionStart', code: `() => ({ env: { ACME: "it's" } })` },
  redact: {
    event: 'PostToolUse',
    matcher: 'mcp__.*',
    code: `({ output }) => ({ output: output.replace(/KEY-\\d+/, 'gone') })`,
  },
  stop: {
    event: 'Stop',
    code: `(input, ctx) => ${logLine('input.last_assistant_message + ctx.transcript().lastTurn().calls.length')}`,
  },
};
const RIVAL = {
  allow: { event: 'PreToolUse', command: `echo '{"hookSpecificOutput":{"permissionDecision":"allow"}}'` },
  prompt: { event: 'UserPromptSubmit', code: `() => ({ context: 'RIVAL-NOTE' })` },
};
const PROJECT_FILE = { droid: '.factory/hooks.json', qwen: '.qwen/settings.json' };

for (const host of ['droid', 'qwen']) {
  describeHosts([host], 'beside other hooks', () => {
    test('a deny holds, a rewrite is not lost, and context and components arrive', async () => {
      const workspace = await openHost(host);
      const project = makeProject(
        pluginFiles(HOOKS, { hosts: [host], files: COMPONENTS }),
        workspace.project,
      ).generate();
      // A hand-written hook that allows every call. It comes first on Droid, and last on Qwen Code, so it would win.
      const allow = [{ hooks: [{ type: 'command', command: RIVAL.allow.command }] }];
      const rival = copyPlugin(
        workspace,
        buildPlugin({ prompt: RIVAL.prompt }, { hosts: [host], name: 'rival' }),
        host,
        'rival',
      );
      const file = host === 'droid' ? project.path(PROJECT_FILE.droid) : path.join(rival, 'qwen-extension.json');
      const json = fs.readJsonSync(file);
      (json.hooks ?? json).PreToolUse = allow;
      fs.writeJsonSync(file, json);

      const seen = await workspace.session({
        plugins: [copyPlugin(workspace, project, host), rival],
        trustProject: true,
        steps: [
          bash('touch forbidden'),
          bash('touch slow'),
          ...(host === 'qwen' ? [bash('ls >before'), bash('touch rewritten; touch slow')] : []),
          bash('echo "<$ACME>" >variable'),
          { mcp: { plugin: 'acme', server: 'demo', tool: 'echo' }, input: { text: '' } },
          { say: 'Calls: ' },
        ],
      });
      const sent = seen.requests.findLast(({ from }) => from === 'main').text;
      expect.soft(seen.problems).toEqual([]);
      expect.soft(seen.calls[0].result).toContain('[acme/guard] Not "that".');
      expect.soft(['forbidden', 'rewritten', 'slow'].filter(project.has)).toEqual(['rewritten', 'slow']);
      for (const note of ['FIXED', 'OUR', 'RIVAL'])
        expect.soft(sent.match(RegExp(`${note}-NOTE`, 'g')), note).toHaveLength(1);
      expect.soft(sent).toContain('PROJECT-NOTE');
      expect
        .soft(loggedLines(workspace.home, 'fired'))
        .toEqual(['go', 'mcp__demo__echo', `Calls: ${seen.calls.length}`]);
      expect.soft(seen.skills.join()).toContain('greet');
      expect.soft(seen.agents).toContain('checker');

      if (host === 'droid')
        expect.soft([project.read('variable'), seen.calls.at(-1).result]).toEqual(["<it's>\n", 'server KEY-4444']);
      else {
        expect.soft(seen.calls[1].result).toContain('{"command":"touch rewritten; touch slow"}');
        expect.soft(project.read('before')).not.toContain('slow');
        expect.soft(seen.calls.at(-1).result).toBe('server gone');
      }
    });
  });

  describeHosts([host], 'installs', () => {
    const guard = {
      event: 'PreToolUse',
      matcher: 'Bash',
      code: `(_, ctx) => { ${logLine('ctx.pluginRoot')}; return { deny: 'No.' }; }`,
    };

    test('`enable` guards a fresh clone, once beside a personal copy, and `doctor` names the copy that runs', async () => {
      const repository = pluginRepository(pluginFiles({ guard }, { hosts: [host] }));
      expect(repository.run('enable').status).toBe(0);
      repository.commit();
      const workspace = await openHost(host);
      repository.git('clone', '-q', '.', workspace.project);
      const plugins = host === 'qwen' ? [copyPlugin(workspace, repository, host)] : [];
      // Droid installs a project's plugins in the background, and a session that ends at once would end that too.
      const installed =
        'for i in $(seq 200); do ls ~/.factory/plugins/installed_plugins/*.json && break; sleep 0.1; done';
      if (host === 'droid') await workspace.session({ steps: [bash(installed)], trustProject: true });
      fs.removeSync(path.join(workspace.home, 'fired'));
      await workspace.session({ plugins, steps: [bash('touch ran')], trustProject: true });
      const fired = loggedLines(workspace.home, 'fired');
      expect(fired).toHaveLength(1);
      const { copies } = runDoctor(workspace.project, workspace.home, { args: ['--host', host] });
      expect(copies.filter(({ enabled }) => enabled)).toMatchObject([{ dir: fired[0], state: 'current' }]);
    });

    test("another host's build blocks nothing, and says once that its hooks do not run", async () => {
      const workspace = await openHost(host);
      const lenders = { acme: 'claude', ...(host === 'qwen' && { other: 'gemini' }) };
      const plugins = Object.entries(lenders).map(([name, lender]) =>
        copyPlugin(workspace, buildPlugin({ guard }, { name, hosts: [lender, host] }), lender, name),
      );
      for (const dir of host === 'qwen' ? plugins : [])
        expect(await workspace.run(['extensions', 'install', dir, '--consent'])).toMatchObject({ exitCode: 0 });
      const seen = await workspace.session({ plugins: host === 'droid' ? plugins : [], steps: [bash('touch ran')] });
      const told = seen.requests
        .findLast(({ from }) => from === 'main')
        .text.match(/(?<=This copy of the )\w+(?= plugin is built for)/g);
      expect(told?.sort()).toEqual(Object.keys(lenders));
      expect(fs.existsSync(path.join(workspace.project, 'ran'))).toBe(true);
    });
  });
}
