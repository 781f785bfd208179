import { packageExtensionFiles } from '../../adapter/bridge/extension-file.ts';
import { ROOT_PLACEHOLDER } from '../../adapter/components.ts';
import { agentTools, type ToolSpelling } from '../../adapter/convert/agent-tools.ts';
import type { HostPage, Target, Written } from '../../adapter/convert/conversion.ts';
import { keyFindings, MANUAL } from '../../adapter/convert/page-fields.ts';
import { serversFor } from '../../adapter/convert/servers.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { toolsMatching } from '../../adapter/define/matchers.ts';
import { degraded, emulated } from '../../adapter/differences.ts';
import { jsonFile } from '../../adapter/manifest.ts';
import type { Finding } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asText } from '../../model/json.ts';
import { type AgentPage, type CommandPage, PAGE_PLACEHOLDERS, PAGE_SUFFIX } from './pages.ts';
import { PATCH_TOOL } from './quirks.ts';

const DATA = '${CLAUDE_PLUGIN_DATA}';
const PROJECT = '${CLAUDE_PROJECT_DIR}';
const placeholders = {
  [ROOT_PLACEHOLDER]: PAGE_PLACEHOLDERS.root,
  [DATA]: PAGE_PLACEHOLDERS.data,
  [PROJECT]: PAGE_PLACEHOLDERS.project,
};
/** One permission, `edit`, covers all of these. */
const WRITERS = ['write', 'edit', PATCH_TOOL];

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: emulated("added to OpenCode's config as subagents, with its keys and permissions"),
    commands: emulated("added to OpenCode's config, or offered as a skill where that would change the text"),
    mcp: true,
  },
  conversion: {
    agents: { keys: ['tools', 'disallowedTools', 'maxTurns', 'model'], placeholders, write: writeAgent },
    commands: {
      keys: [MANUAL],
      placeholders: { ...placeholders, $ARGUMENTS: '$ARGUMENTS' },
      // OpenCode counts a command's arguments from 1, and Claude from 0. It would run a !`command` even inside a word.
      unfit: /\$\d|\$ARGUMENTS\[|!`[^`]+`/,
      write: writeCommand,
    },
    servers: {
      keys: ['timeout'],
      lacksTransports: ['ws'],
      // Our extension fills these in under Claude's names.
      placeholders: { [DATA]: DATA, [PROJECT]: PROJECT },
      noFile: true,
      hasOwnNames: true,
    },
    moreFiles: (target) => packageExtensionFiles(target.host, target.plugin, serversFor(target)),
  },
};

function writeCommand({ name, fields, body }: HostPage): Written {
  const command: CommandPage = { description: asText(fields.description), template: body };
  return { files: [jsonFile(`commands/${name}${PAGE_SUFFIX}`, { ...command })] };
}

function writeAgent({ name, fields, body }: HostPage, target: Target): Written {
  const { limits, findings } = limitsOf(fields, target);
  // OpenCode names a model with its provider. Claude's `sonnet` would make each call of the agent fail.
  const model = asText(fields.model)?.includes('/') ? asText(fields.model) : undefined;
  if (!model) findings.push(...keyFindings('agents', { model: fields.model ?? null }, []));
  const maxTurns = Number(fields.maxTurns);
  const steps = Number.isInteger(maxTurns) && maxTurns > 0 ? maxTurns : undefined;
  const agent: AgentPage = {
    description: asText(fields.description),
    mode: 'subagent',
    prompt: body,
    model,
    steps,
    limits,
  };
  return { files: [jsonFile(`agents/${name}${PAGE_SUFFIX}`, { ...agent })], findings };
}

/** An agent's list of tools, as what to deny it. To allow it the others would overrule the user's own permissions. */
function limitsOf(fields: JsonObject, target: Target): Pick<AgentPage, 'limits'> & { findings: Finding[] } {
  const spelling: ToolSpelling = {
    builtIn: (name) => (/^\w+$/.test(name) ? toolsMatching(name, target.tools) : []),
    mcp: (server, tool) => [`${server}/${tool}`],
    everyMcpTool: '*/*',
  };
  const { tools, findings } = agentTools(fields, spelling, target);
  if (!tools) return { findings };

  const writers = WRITERS.filter((tool) => tools.includes(tool));
  if (writers.length && writers.length < WRITERS.length)
    findings.push(degraded('it gets both Write and Edit, since one permission covers the two'));
  const mcpTools = tools.filter((tool) => tool.includes('/'));
  if (mcpTools.some((tool) => !tool.endsWith('/*')))
    findings.push(degraded('one tool of an MCP server in its `tools` gives it the whole server'));

  const others = Object.keys(target.tools).filter((tool) => !WRITERS.includes(tool) && !tools.includes(tool));
  const servers = [...new Set(mcpTools.map((tool) => tool.slice(0, tool.lastIndexOf('/'))))];
  return { limits: { denied: [...others, ...(writers.length ? [] : ['edit'])], servers }, findings };
}
