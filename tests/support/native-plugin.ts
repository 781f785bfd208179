import { join } from 'node:path';
import fs from 'fs-extra';

// Hand-written plugins in each host's own dialect, so that the drivers are tested without the generator.

const HOOK = `
const fs = require('fs');
const [host, event] = process.argv.slice(2);
const text = fs.readFileSync(0, 'utf8');
const input = JSON.parse(text);
fs.appendFileSync(process.env.HOME + '/events', [event, input.source].filter(Boolean).join(':') + '\\n');
const say = (reply) => console.log(JSON.stringify(reply));
const context = (additionalContext) =>
  host === 'copilot' ? { additionalContext } : { hookSpecificOutput: { hookEventName: event, additionalContext } };
if (event === 'SessionStart') say({ ...context('START-CONTEXT'), systemMessage: 'START-NOTICE' });
if (event === 'UserPromptSubmit' && input.prompt.includes('refuse me')) say({ decision: 'block', reason: 'No.' });
else if (event === 'UserPromptSubmit') {
  if (host === 'copilot') say({ type: 'progress', message: 'USER-NOTICE' });
  say({ ...context('PROMPT-CONTEXT'), systemMessage: 'USER-NOTICE' });
}
if (event === 'Stop' && process.env.REFUSE_STOP && !input.stop_hook_active) say({ decision: 'block', reason: 'GO-ON' });
if (event === 'PreToolUse' && text.includes('forbidden')) {
  const deny = { permissionDecision: 'deny', permissionDecisionReason: 'DENY-REASON' };
  const gemini = { decision: 'deny', reason: 'DENY-REASON' };
  say({ copilot: deny, gemini }[host] ?? { hookSpecificOutput: { hookEventName: event, ...deny } });
}`;

const extension = (mcpServers = {}) => `
import fs from 'node:fs';
export default (pi) => {
  const on = (name, event, handler) => pi.on(name, (data, ctx) => {
    fs.appendFileSync(process.env.HOME + '/events', event + '\\n');
    return handler?.(data, ctx);
  });
  const message = (content) => ({ customType: 'probe', content, display: false });
  const mcpServers = ${JSON.stringify(mcpServers)};
  for (const name in mcpServers) pi.registerMcpServer(name, { ...mcpServers[name], exposure: 'direct' });
  let refused = false;
  on('session_start', 'SessionStart', () => pi.sendMessage(message('START-CONTEXT')));
  on('input', 'UserPromptSubmit', ({ text }) => (text.includes('refuse me') ? { action: 'handled' } : undefined));
  pi.on('before_agent_start', (_, ctx) => (ctx.ui.notify('USER-NOTICE'), { message: message('PROMPT-CONTEXT') }));
  on('tool_call', 'PreToolUse', ({ input }) =>
    JSON.stringify(input).includes('forbidden') ? { block: true, reason: 'DENY-REASON' } : undefined);
  on('agent_before_settle', 'Stop', async () => {
    if (!process.env.REFUSE_STOP || refused) return;
    refused = true;
    await new Promise((done) => setTimeout(done, 700));
    return { entries: [{ type: 'custom_message', ...message('GO-ON') }], continue: true };
  });
  on('session_before_compact', 'PreCompact');
  on('session_shutdown', 'SessionEnd');
};`;

export const MCP_SERVER = `
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'demo', version: '1' } },
    'tools/list': { tools: [{ name: 'echo', description: 'Echoes', inputSchema: { type: 'object', properties: { text: { type: 'string' } } } }] },
    'tools/call': { content: [{ type: 'text', text: 'echoed ' + params?.arguments?.text }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'Stop',
  'PreCompact',
  'SessionEnd',
];
const GEMINI_EVENTS = {
  UserPromptSubmit: 'BeforeAgent',
  PreToolUse: 'BeforeTool',
  PermissionRequest: 'Notification',
  Stop: 'AfterAgent',
  PreCompact: 'PreCompress',
};
const MANIFESTS = {
  claude: '.claude-plugin/plugin.json',
  copilot: 'plugin.json',
  codex: '.codex-plugin/plugin.json',
  gemini: 'gemini-extension.json',
  pi: 'package.json',
};
const PROJECT_SETTINGS = {
  claude: '.claude/settings.json',
  copilot: '.github/hooks/probe.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
};

/** The hosts that the probe is written for. The others' drivers are tested by the contract suite and its controls. */
export const PROBED_HOSTS = Object.keys(MANIFESTS);

/** Writes the plugin `probe`, which logs its events to ~/events, and returns its folder. */
export function writeProbe(host, parent, { mcp = false, broken = false } = {}) {
  const root = join(parent, 'the "probe"');
  const mcpServers = mcp ? { demo: { command: 'node', args: ['-e', MCP_SERVER] } } : {};
  const extra = { gemini: { mcpServers }, pi: { pi: { extensions: ['./probe.mjs'], skills: ['./skills'] } } }[host];
  const files = {
    [MANIFESTS[host]]: JSON.stringify({ name: 'probe', version: '1.0.0', ...extra }),
    '.mcp.json': JSON.stringify({ mcpServers }),
    'hooks/hooks.json': broken ? '{ "hooks": ' : hooksFile(host, '$CLAUDE_PLUGIN_ROOT'),
    'hook.cjs': HOOK,
    'probe.mjs': broken ? 'export default (' : extension(mcpServers),
    'skills/probe-skill/SKILL.md': '---\nname: probe-skill\ndescription: A probe.\n---\nProbe.\n',
    'agents/probe-agent.md': '---\nname: probe-agent\ndescription: A probe.\n---\nProbe.\n',
  };
  for (const [path, text] of Object.entries(files)) fs.outputFileSync(join(root, path), text);
  return root;
}

/** Wires the same hooks into a project's own settings. */
export function wireProject(host, project) {
  if (host === 'pi') return fs.outputFileSync(join(project, '.pi/extensions/probe.js'), extension());
  fs.outputFileSync(join(project, 'hook.cjs'), HOOK);
  fs.outputFileSync(join(project, PROJECT_SETTINGS[host]), hooksFile(host, '.'));
}

export function firedEvents(home) {
  const file = join(home, 'events');
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n') : [];
}

function hooksFile(host, root) {
  const gemini = host === 'gemini';
  const entries = EVENTS.map((event) => {
    const handler = { type: 'command', command: `node "${root}/hook.cjs" ${host} ${event}` };
    const env = gemini && { env: { CLAUDE_PLUGIN_ROOT: '${extensionPath}' } };
    return [(gemini && GEMINI_EVENTS[event]) || event, [{ hooks: [{ ...handler, ...env }] }]];
  });
  return JSON.stringify({ hooks: Object.fromEntries(entries) });
}
