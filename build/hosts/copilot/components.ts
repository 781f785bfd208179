import { serversUnder } from '../../adapter/components.ts';
import { agentTools, type ToolSpelling } from '../../adapter/convert/agent-tools.ts';
import type { HostPage, Target, Written } from '../../adapter/convert/conversion.ts';
import { keyFindings, MANUAL } from '../../adapter/convert/page-fields.ts';
import { markdownOf } from '../../adapter/convert/pages.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { toolsMatching } from '../../adapter/define/matchers.ts';
import { degraded, emulated } from '../../adapter/differences.ts';
import { namesIn, writePage } from '../../adapter/front-matter.ts';
import { jsonFile } from '../../adapter/manifest.ts';
import type { Finding, HostFile } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, someString } from '../../model/json.ts';

const SKILL = { keys: [MANUAL, 'user-invocable'], maxDescription: 1024 };
/** Copilot logs a warning for an agent with any other key. */
const AGENT_KEYS = `name description tools model skills reasoning-effort mcp-servers infer deferred-tool-loading
  include-custom-instructions user-invocable ${MANUAL}`.split(/\s+/);
/** Copilot would send one of Claude's aliases or model ids to its provider as it is. */
const CLAUDES_MODEL = /^(inherit|default|best|haiku|sonnet|opus|opusplan|fable|claude-[a-z\d-]+)(\[1m\])?$/i;
const AGENT_ROOT_HINT = 'the folder two levels above the base directory of the skill whose name ends in `-folder`';
const LSP_FILE = '.lsp.json';
const LSP_KEYS = ['command', 'args', 'env', 'extensionToLanguage', 'fileExtensions', 'initializationOptions'];

export const componentFacts: ComponentFacts = {
  components: { skills: true, agents: true, commands: emulated('offered to the model as skills'), mcp: true },
  conversion: {
    skills: SKILL,
    commands: { ...SKILL, rootHint: "the folder one level above this skill's base directory" },
    agents: { keys: [...AGENT_KEYS, 'disallowedTools'], rootHint: AGENT_ROOT_HINT, write: writeAgent },
    servers: { keys: ['timeout', 'tools'], lacksTransports: ['ws'], write: writeServer },
    absorbs: [LSP_FILE],
    moreFiles: lspFiles,
    otherParts: { 'LSP servers': lspFindings },
    ownPaths: {
      'rules/': degraded('Copilot CLI may load these as instructions, which Claude Code does not'),
      'extensions/': degraded('Copilot CLI may run these as extensions of its own, which Claude Code does not'),
    },
  },
};

function writeAgent(page: HostPage, target: Target): Written {
  const spelling: ToolSpelling = {
    builtIn(name) {
      // A name that is not Claude's may be one of Copilot's own, and it ignores those that it does not know.
      const natives = /^\w+$/.test(name) ? toolsMatching(name, target.tools) : [];
      return natives.length ? natives : [name];
    },
    mcp: (server, tool) => [`${server}/${tool}`],
  };
  const { tools, findings } = agentTools(page.fields, spelling, target);
  if (tools?.includes('edit') && !tools.includes('create'))
    findings.push(degraded('Copilot lets an agent that can edit files create them too'));
  const { model, skills } = page.fields;
  const isClaudesModel = CLAUDES_MODEL.test(String(model));
  if (isClaudesModel) findings.push(...keyFindings('agents', { model }, []));
  const marker = page.body.includes(AGENT_ROOT_HINT) ? [`${target.plugin.meta.name.slice(0, 57)}-folder`] : [];
  const preloaded = [...namesIn(skills), ...marker];
  const own = {
    ...page.fields,
    tools,
    model: isClaudesModel ? undefined : model,
    skills: preloaded.length ? preloaded : undefined,
  };
  const known = Object.entries(own).filter(([key, value]) => AGENT_KEYS.includes(key) && value !== undefined);
  return { files: [markdownOf({ ...page, fields: Object.fromEntries(known) }), ...marker.map(markerSkill)], findings };
}

/** Copilot tells an agent no folder but those of the skills that it starts with, so it gets one that is only for that. */
function markerSkill(name: string): HostFile {
  const fields = {
    name,
    description: "Tells the plugin's agents its folder.",
    [MANUAL]: true,
    'user-invocable': false,
  };
  return { path: `skills/${name}/SKILL.md`, content: writePage({ fields, body: 'This skill has no instructions.\n' }) };
}

/** Claude starts a server in the project, and Copilot in the plugin's folder unless it is given a `cwd`. */
function writeServer(settings: JsonObject, { plugin }: Target): { settings: JsonObject } {
  const isOwnFile = (word: string) => plugin.files.some(({ path }) => path === word.replace(/^\.\//, ''));
  // A server that was written for Copilot may name its files relative to the plugin.
  const needsPluginFolder = someString([settings.command, settings.args], isOwnFile);
  return { settings: settings.command && !needsPluginFolder ? { cwd: '.', ...settings } : settings };
}

const lspServers = ({ plugin, host }: Target) => Object.entries(serversUnder(plugin, 'lspServers', LSP_FILE, host));

function lspFiles(target: Target): HostFile[] {
  const servers = lspServers(target).map(([name, given]) => {
    const { extensionToLanguage, ...rest } = asObject(given);
    return [name, { fileExtensions: extensionToLanguage, ...rest }];
  });
  return servers.length ? [jsonFile(LSP_FILE, { lspServers: Object.fromEntries(servers) })] : [];
}

function lspFindings(target: Target): Finding[] {
  const lost = lspServers(target).flatMap(([name, given]) => [
    ...Object.keys(asObject(given))
      .filter((key) => !LSP_KEYS.includes(key))
      .map((key) => degraded(`\`${key}\` of ${name} is not known to be heeded`)),
    ...(JSON.stringify(given).match(/\$\{(CLAUDE_PLUGIN_DATA|CLAUDE_PROJECT_DIR|user_config\.[\w-]+)\}/g) ?? []).map(
      (placeholder) => degraded(`\`${placeholder}\` in ${name} is not filled in`),
    ),
  ]);
  return [emulated("rewritten in Copilot's format, for its `lsp` tool"), ...lost];
}
