import { ROOT_PLACEHOLDER } from '../../adapter/components.ts';
import { agentTools, type ToolSpelling } from '../../adapter/convert/agent-tools.ts';
import type { HostPage, Target, Written } from '../../adapter/convert/conversion.ts';
import { keyFindings, MANUAL } from '../../adapter/convert/page-fields.ts';
import { markdownOf } from '../../adapter/convert/pages.ts';
import { SERVER_LAUNCHER } from '../../adapter/convert/server-launcher.ts';
import { serversFor } from '../../adapter/convert/servers.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { toolsMatching } from '../../adapter/define/matchers.ts';
import { degraded, emulated } from '../../adapter/differences.ts';
import { jsonFile } from '../../adapter/manifest.ts';
import type { Finding, HostFile } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { someString } from '../../model/json.ts';
import { OWN_BUILD_FILE } from './borrows.ts';
import { PATCH_TOOL } from './quirks.ts';

/** Droid fills this in for skills and agents, but not for commands or servers. */
const placeholders = { [ROOT_PLACEHOLDER]: ROOT_PLACEHOLDER };
const AGENT_KEYS = ['tools', 'disallowedTools', 'model', 'reasoningEffort'];

/**
 * Droid tells a server nothing of its plugin, whose folder changes with each update. So this program for `node -e` looks
 * the plugin up in Droid's records of installs, and runs its launcher. It takes the newest that has one.
 */
const FIND_LAUNCHER = [
  "const fs = require('fs'), home = process.env.FACTORY_HOME_OVERRIDE || require('os').homedir();",
  "const dir = home + '/.factory/plugins/installed_plugins/', plugin = process.argv[1];",
  "const launcher = fs.readdirSync(dir).filter((file) => file.endsWith('.json'))",
  ".map((file) => JSON.parse(fs.readFileSync(dir + file))).filter(({ pluginId }) => pluginId.startsWith(plugin + '@'))",
  '.sort((a, b) => b.entry.lastUpdated.localeCompare(a.entry.lastUpdated))',
  `.map(({ entry }) => entry.installPath + '/${SERVER_LAUNCHER}').find(fs.existsSync);`,
  "if (launcher) require(launcher); else throw new Error('Reinstall the plugin ' + plugin);",
].join(' ');

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: emulated("rewritten as a custom droid, with Droid's tool names"),
    commands: true,
    mcp: true,
  },
  conversion: {
    skills: { keys: [MANUAL, 'user-invocable'], placeholders, write: writeSkill },
    agents: { keys: AGENT_KEYS, placeholders, write: writeAgent },
    // Droid has no numbered arguments.
    commands: { keys: [MANUAL], placeholders: { $ARGUMENTS: '$ARGUMENTS' }, unfit: /\$\d|\$ARGUMENTS\[/ },
    servers: {
      keys: ['timeout', 'connectTimeout', 'enabledTools', 'disabledTools', 'oauth'],
      lacksTransports: ['ws'],
      placeholders: { '${CLAUDE_PROJECT_DIR}': '.' },
      // It fills in variables only in `env` and `headers`.
      needsLauncher: ({ command, args, env }) =>
        someString([command, args], (text) => text.includes('${')) ||
        someString(env, (text) => text.includes(ROOT_PLACEHOLDER)),
      noFile: true,
      write: writeServer,
    },
    moreFiles: (target) => [...serversFile(target), jsonFile(OWN_BUILD_FILE, { name: target.plugin.meta.name })],
    otherParts: { 'output styles': () => [degraded('Droid loads them, but is not known to heed all of their keys')] },
    ownPaths: { 'droids/': degraded('Droid loads these as subagents, which Claude Code does not') },
  },
};

const plainName = (name: unknown) =>
  String(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

/** Droid takes a skill whose name has any other character for invalid. */
function writeSkill(page: HostPage): Written {
  if (/^[a-z0-9-]+$/.test(String(page.fields.name))) return { files: [markdownOf(page)] };
  const name = plainName(page.fields.name);
  return {
    files: [markdownOf({ ...page, fields: { ...page.fields, name } })],
    findings: [emulated(`named \`${name}\` here`)],
  };
}

function writeAgent(page: HostPage, target: Target): Written {
  const spelling: ToolSpelling = {
    builtIn(name) {
      const natives = /^\w+$/.test(name) ? toolsMatching(name, target.tools) : [];
      // Droid gives the patch tool, which can do both, to the models that need it. A subagent cannot start another.
      return natives.filter((native) => native !== PATCH_TOOL && native !== 'Task');
    },
    mcp: (server, tool) => (tool === '*' ? [] : [`${server}___${tool}`]),
  };
  const { tools, findings } = agentTools(page.fields, spelling, target);
  const { name, description, model, reasoningEffort } = page.fields;
  // Droid has its own ids for models, and knows none of Claude's aliases.
  const isOwnModel = /\d|^custom:/.test(String(model ?? ''));
  if (model && !isOwnModel) findings.push(...keyFindings('agents', { model }, []));
  const fields = { name: plainName(name), description, model: isOwnModel ? model : 'inherit', reasoningEffort, tools };
  return { files: [markdownOf({ ...page, path: `droids/${page.name}.md`, fields })], findings };
}

function writeServer(given: JsonObject, { plugin }: Target): { settings: JsonObject; findings: Finding[] } {
  const [first, server] = [given.args].flat();
  const isLaunched = first === `${ROOT_PLACEHOLDER}/${SERVER_LAUNCHER}`;
  const findings = [
    ...(given.cwd === undefined ? [] : [degraded('it starts in the project, whatever its `cwd`')]),
    ...(String(given.url).includes('${') ? [degraded('a variable in its `url` is not filled in')] : []),
  ];
  // Droid drops the whole file for one server whose type it does not know.
  const type = given.command ? 'stdio' : given.type === 'sse' ? 'sse' : 'http';
  const args = isLaunched ? ['-e', FIND_LAUNCHER, plugin.meta.name, server] : given.args;
  return { settings: { ...given, type, args }, findings };
}

function serversFile(target: Target): HostFile[] {
  const mcpServers = serversFor(target);
  return Object.keys(mcpServers).length ? [jsonFile('mcp.json', { mcpServers })] : [];
}
