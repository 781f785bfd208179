import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { adopt, claudePlugin, groups, ROOT } from '../import/support.ts';
import { describeHosts, openHost } from '../support/hosts.ts';
import { makeProject } from '../support/project.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });

const SCRIPTS = claudePlugin(
  {
    SessionStart: groups(`sh "${ROOT}/hooks/start.sh"`, { matcher: 'resume', command: 'echo RESUMED' }),
    UserPromptSubmit: groups("echo 'REMINDER'"),
    PreToolUse: groups(
      { matcher: 'Write', command: `node "${ROOT}/hooks/guard.mjs"` },
      { matcher: 'Bash', command: 'if grep -q forbidden; then echo NO-COMMAND >&2; exit 2; fi' },
      { matcher: 'Bash', command: 'touch "$HOME/conditional"', if: 'Bash(git *)' },
    ),
    Stop: groups(`grep -q '"stop_hook_active":true' || { echo KEEP-GOING >&2; exit 2; }`),
  },
  {
    'hooks/start.sh': 'echo "STARTED in $(basename "$PWD")"\n',
    'hooks/guard.mjs': `import fs from 'node:fs';
      if (JSON.parse(fs.readFileSync(0, 'utf8')).tool_input.file_path?.endsWith('secret.txt')) {
        const permissionDecisionReason = 'NO-WRITE';
        console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason } }));
      }`,
  },
);

const SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } };
  const result = method === 'initialize' ? hello : { tools: [{ name: 'ping', inputSchema: { type: 'object' } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;
// Claude starts only one of two servers that are alike.
const server = (name) => ({ command: 'node', args: [`${ROOT}/server.cjs`, name] });
const page = (head, body = 'Text.') => `---\n${head}\n---\n${body}\n`;

const COMPONENTS = claudePlugin(
  undefined,
  {
    'skills/rooted/SKILL.md': page('name: rooted\ndescription: Rooted', `Read ${ROOT}/server.cjs`),
    'skills/bare/SKILL.md': '# No front matter\n',
    'more/extra/SKILL.md': page('name: extra\ndescription: Use when: asked'),
    'commands/hinted.md': page('description: Hinted\nargument-hint: [file] [line]'),
    'commands/git/sync.md': page('description: Sync\nargument-hint: [branch]'),
    'team/loose.md': page('name: loose\ndescription: Use it so. Context: a review\ncolor: red'),
    'agents/unlisted.md': page('name: unlisted\ndescription: Replaced by the named path'),
    '.mcp.json': JSON.stringify({ mcpServers: { filed: server('a') } }),
    'server.cjs': SERVER,
  },
  { skills: './more', agents: ['./team/loose.md'], mcpServers: { inline: server('b') } },
);

describeHosts(['claude', 'copilot'], 'an imported plugin', (host) => {
  /** The same session with the built plugin and with the original. */
  async function both(files, steps) {
    const source = makeProject(files);
    const sessions = [];
    for (const from of [adopt(source.dir).project.path(`dist/${host}/acme`), source.dir]) {
      const workspace = await openHost(host);
      const plugin = path.join(workspace.root, 'acme');
      fs.copySync(from, plugin);
      sessions.push({ ...workspace, plugin, ...(await workspace.session({ steps, plugins: [plugin] })) });
    }
    return sessions;
  }

  test('its scripts and commands take effect', async () => {
    const write = { tool: 'Write', input: { file_path: 'secret.txt', content: '' } };
    const [built, original] = (await both(SCRIPTS, [bash('touch forbidden'), write, bash('touch fine')])).map(
      (seen) => ({
        heard: [
          ...new Set(seen.requests.at(-1).text.match(/STARTED in \w+|RESUMED|REMINDER|NO-\w+|KEEP-GOING/g)),
        ].sort(),
        files: fs.readdirSync(seen.project),
        ranConditional: fs.existsSync(path.join(seen.home, 'conditional')),
        problems: seen.problems,
      }),
    );
    expect(built).toEqual({
      heard: ['KEEP-GOING', 'NO-COMMAND', 'NO-WRITE', 'REMINDER', 'STARTED in project'],
      files: ['fine'],
      ranConditional: false,
      problems: [],
    });
    if (host === 'claude') expect(original).toEqual(built);
    else expect(original).toMatchObject({ heard: [] });
  });

  test('its components load', async () => {
    const steps = host === 'copilot' ? [{ native: 'skill', input: { skill: 'rooted' } }] : [];
    const sessions = await both(COMPONENTS, steps);
    const [built, original] = sessions.map(({ skills, agents, tools }) =>
      [
        ...new Set(
          [...skills, ...agents, ...tools]
            .join(' ')
            .match(/\b(rooted|bare|extra|hinted|sync|loose|unlisted)\b|(filed|inline)(?=[_-]+ping)/g),
        ),
      ].sort(),
    );
    if (host === 'claude') {
      expect([built, sessions[0].problems]).toEqual([original, sessions[1].problems]);
      expect(built).toEqual(expect.arrayContaining(['extra', 'filed', 'inline', 'loose', 'rooted']));
      expect(built).not.toContain('unlisted');
      return;
    }
    expect(built).toEqual(['bare', 'extra', 'filed', 'hinted', 'inline', 'loose', 'rooted', 'sync']);
    expect(sessions[0].problems).toEqual([]);
    expect(original).not.toContain('hinted');
    // The model is told enough to find the root.
    const [, base] = /Base directory for this skill: (.*)[\s\S]*two levels above/.exec(
      sessions[0].requests.at(-1).added,
    );
    expect(path.resolve(base, '../..')).toBe(sessions[0].plugin);
  });
});
