import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { copyPlugin, describeHosts, loggedLines, openHost } from '../support/hosts.ts';
import { MCP_SERVER } from '../support/native-plugin.ts';
import { buildPlugin } from '../support/project.ts';

const page = (fields, body = 'Do it.') => `---\n${fields}\n---\n${body}\n`;
const stdio = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs'] };
const echo = (server, text = '') => ({ mcp: { plugin: 'acme', server, tool: 'echo' }, input: { text } });

async function open(host, hooks, registry, { env = {}, ...sandbox } = {}) {
  const workspace = await openHost(host, { env, ...sandbox });
  const plugin = copyPlugin(workspace, buildPlugin(hooks, { ...registry, hosts: [host] }), host);
  const play = (steps) => workspace.session({ steps, env, plugins: [plugin], trustProject: true });
  return { ...workspace, plugin, play };
}

/** Each of these is dropped, refused or misread by some host as it stands. */
const awkward = {
  description: 'A long description. '.repeat(60),
  manifest: { claude: { agents: 'team/' } },
  files: {
    'skills/tidy/SKILL.md': page('description: Use when: things are untidy'),
    'skills/wordy/SKILL.md': page(`description: ${'Many words. '.repeat(100)}`),
    'skills/accents/SKILL.md': page('name: Résumé\ndescription: Sums up.'),
    'skills/loose/SKILL.md': page('description: 12\nmetadata: text\ndisable-model-invocation: "false"'),
    'skills/ship-it/SKILL.md': page('description: Ships.\ndisable-model-invocation: true', 'SHIP-BODY'),
    'team/critic.md': page(
      'name: critic\ndescription: Finds fault.\ntools: Read, Bash(git:*), mcp__plugin_acme_my-demo__echo\nmodel: haiku\ncolor: red\ntier: 2',
      'CRITIC-BODY Read ${CLAUDE_PLUGIN_ROOT}/notes and ${HOME}.',
    ),
    'commands/greet.md': page('description: Greets.\nargument-hint: [who]', 'GREET "$ARGUMENTS" \\ warmly.'),
    'commands/git/ahead.md': page('description: Compares.', 'Run git log @{u}..$1 and !{touch ran}.'),
    'commands/wave.toml': 'description = "Waves."\nprompt = "WAVE at {{args}}"\n',
    'server.cjs': MCP_SERVER,
    '.mcp.json': JSON.stringify({ mcpServers: { 'my-demo': stdio } }),
    'package.json': '{ "type": "module", "private": true, "files": ["nothing"] }',
  },
};

/** How a user starts the manual skill and the TOML command, and how the model names the agent and its tools. */
const SPELLINGS = {
  claude: { manual: '/acme:ship-it', wave: '/acme:wave all', agent: 'acme:critic' },
  copilot: { agent: 'acme:critic', tools: ['view', 'bash', 'my-demo-echo'] },
  codex: { manual: '$acme:ship-it and $acme:wave' },
  gemini: { manual: '/ship-it', agent: 'critic', tools: ['read_file', 'run_shell_command', 'mcp_my-demo_echo'] },
  pi: { manual: '/skill:ship-it', wave: '/wave all' },
  opencode: { manual: '/ship-it', wave: '/wave all', agent: 'critic', tools: ['read', 'bash', 'my-demo_echo'] },
  // Its subagents need a daemon that cannot start here.
  droid: { manual: '/ship-it', wave: '/wave all', listedAgent: 'critic' },
  qwen: {
    manual: '/acme:ship-it',
    wave: '/wave all',
    agent: 'critic',
    tools: ['read_file', 'run_shell_command', 'mcp__my-demo__echo'],
  },
};

describeHosts(Object.keys(SPELLINGS), 'components', (host) => {
  const { manual, wave, agent, listedAgent, tools } = SPELLINGS[host];

  test('every page loads, and a manual skill starts only for the user', async () => {
    const { play, plugin } = await open(host, {}, awkward);
    const delegate = { tool: 'Agent', input: { subagent_type: agent, prompt: 'Find fault.' }, steps: [{ say: 'ok' }] };
    const seen = await play([{ prompt: manual ?? 'go' }, ...(agent ? [delegate] : [])]);
    expect(seen.problems).toEqual([]);
    const skills = seen.skills.map((name) => name.replace('acme:', ''));
    const agentAsSkill = agent || listedAgent ? [] : ['critic'];
    expect(skills).toEqual(expect.arrayContaining(['tidy', 'wordy', 'accents', 'loose', ...agentAsSkill]));
    if (listedAgent) expect(seen.agents).toContain(listedAgent);
    const [{ text }] = seen.requests;
    expect(text.includes('SHIP-BODY')).toBe(Boolean(manual));
    // Droid names the skill around the text that the user asked for, which is no offer to the model.
    expect(text.replace(/<skill filePath=.*\n.*/, '')).not.toMatch(/ship-it: |<name>ship-it/);
    if (host === 'codex') expect(text).toContain('WAVE at $ARGUMENTS');
    if (host === 'copilot') expect(skills).toEqual(expect.arrayContaining(['wave', 'greet', 'git-ahead']));
    if (!agent) return;

    const inside = seen.requests.find(({ from }) => from === 'subagent');
    expect(inside.text).toContain('CRITIC-BODY');
    if (host === 'gemini') expect(inside.text).toContain(`/${path.basename(plugin)}/notes`);
    if (host === 'copilot') expect(inside.text).toContain(`${plugin}/skills/acme-folder`);
    if (host === 'copilot') expect(inside.body.model).toBe(seen.requests[0].body.model);
    if (!tools) return;
    expect(inside.tools).toEqual(expect.arrayContaining(tools));
    expect(inside.tools.filter((tool) => /edit|replace|create|write_file/.test(tool))).toEqual([]);
  });

  if (wave || host === 'gemini')
    test('a command gets its arguments, in whichever format it was written', async () => {
      const { play } = await open(host, {}, awkward);
      const seen = await play([{ prompt: wave ?? '/greet the team' }]);
      expect(seen.requests[0].text).toContain(wave ? 'WAVE at all' : 'GREET "the team" \\ warmly.');
    });

  test("a bundled server gets the user's options, and its guard sees it by Claude's name", async () => {
    const options = {
      'api-token': { type: 'string', secret: true },
      tags: { type: 'list', default: ['a', 'b'] },
      tier: { type: 'number', default: 2, locked: true },
    };
    const env = { TOKEN: '${user_config.api-token}', REST: '${user_config.tags}/${user_config.tier}/${REGION}' };
    const server = MCP_SERVER.replace(
      "'echoed '",
      "[process.env.TOKEN, process.env.REST, process.cwd(), ''].join('|')",
    );
    const guard = {
      event: 'PreToolUse',
      matcher: 'mcp__plugin_acme_my-demo__echo',
      code: `(i) => i.tool_input.text === 'bad' ? { deny: 'NO-ECHO' } : { input: { text: 'changed' } }`,
    };
    const registry = { options, mcp: { 'my-demo': { entry: 'server.cjs', env } }, files: { 'server.cjs': server } };
    const { play, home, project, plugin } = await open(host, { guard }, registry, { env: { REGION: 'eu' } });
    const token = `t0 "k$en'`;
    if (host === 'claude') {
      const pluginConfigs = { 'acme@inline': { options: { api_token: token } } };
      fs.outputJsonSync(path.join(home, '.claude/settings.json'), { pluginConfigs });
    } else if (host === 'gemini')
      fs.outputFileSync(path.join(plugin, '.env'), `CLAUDE_PLUGIN_OPTION_API_TOKEN=${token}`);
    else fs.outputJsonSync(path.join(home, '.config/acme/config.json'), { 'api-token': token });

    // Qwen Code takes no rewrite, so the model is told to send the changed call.
    const texts = ['bad', 'good', ...(host === 'qwen' ? ['changed'] : [])];
    const { calls, problems } = await play(texts.map((text) => echo('my-demo', text)));
    expect(problems).toEqual([]);
    expect(calls[0].result).toContain('NO-ECHO');
    expect(calls.at(-1).result).toContain(`${token}|a,b/2/eu|${host === 'codex' ? '' : `${project}|changed`}`);
    expect(calls.at(-1).result).toContain('|changed');
  });
});

describeHosts(['copilot'], 'a language server', (host) => {
  test("starts from the plugin's folder", async () => {
    const server = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/lsp.cjs'], extensionToLanguage: { '.zz': 'zz' } };
    const files = {
      '.lsp.json': JSON.stringify({ zz: server }),
      'lsp.cjs': `require('fs').appendFileSync(process.env.HOME + '/fired', 'started\\n');`,
    };
    // Copilot takes a `$` in the plugin's path for a variable here.
    const { play, home, project } = await open(host, {}, { files }, { name: 'App Support' });
    fs.writeFileSync(path.join(project, 'a.zz'), 'x');
    await play([{ native: 'lsp', input: { operation: 'documentSymbol', file: path.join(project, 'a.zz') } }]);
    expect(loggedLines(home, 'fired')).toContain('started');
  });
});
