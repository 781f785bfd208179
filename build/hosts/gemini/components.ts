import { stringify as toToml } from 'smol-toml';
import { agentTools, type ToolSpelling } from '../../adapter/convert/agent-tools.ts';
import type { HostPage, Target, Written } from '../../adapter/convert/conversion.ts';
import { allOptions, defaultText } from '../../adapter/convert/options.ts';
import { keyFindings } from '../../adapter/convert/page-fields.ts';
import { serversFor } from '../../adapter/convert/servers.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { toolsMatching } from '../../adapter/define/matchers.ts';
import { degraded, emulated, note } from '../../adapter/differences.ts';
import { EXTENSION_PATH, FOLDER_PLACEHOLDERS as placeholders } from '../../adapter/extensions/config.ts';
import { COMMAND_FORM, withoutInputs } from '../../adapter/extensions/pages.ts';
import { writePage } from '../../adapter/front-matter.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, mergeDeep } from '../../model/json.ts';
import { optionVariable } from '../../model/options.ts';

/** The keys that only an agent written for Gemini has. */
const OWN_AGENT_KEYS = ['display_name', 'mcp_servers', 'temperature', 'max_turns', 'timeout_mins'];

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: emulated("rewritten with Gemini's keys and tool names"),
    commands: emulated('rewritten as TOML, or offered as a skill where that would change the text'),
    mcp: true,
  },
  conversion: {
    // A user cannot start a skill, so `user-invocable: false` holds.
    skills: { keys: ['user-invocable'], placeholders },
    agents: {
      keys: ['tools', 'disallowedTools', 'maxTurns', 'model', ...OWN_AGENT_KEYS],
      placeholders,
      write: writeAgent,
    },
    commands: { ...COMMAND_FORM, readsToml: true, write: writeCommand },
    servers: {
      keys: ['timeout', 'includeTools', 'excludeTools'],
      lacksTransports: ['ws'],
      placeholders,
      noFile: true,
      write: writeServer,
    },
    ownPaths: {
      'GEMINI.md': note('Gemini CLI gives it to the model in every session'),
      'policies/': degraded('Gemini CLI applies the TOML files here as policy rules, which Claude Code does not'),
    },
    manifest: completeManifest,
  },
};

function completeManifest(fields: JsonObject, target: Target): JsonObject {
  const servers = serversFor(target);
  const authors = [fields.settings ?? []].flat().map(asObject);
  const ours = settingsOf(target).filter(({ envVar }) => !authors.some((setting) => setting.envVar === envVar));
  return {
    ...fields,
    // Gemini refuses an extension whose name has any other character.
    name: String(fields.name).replace(/[^A-Za-z0-9-]/g, '-'),
    ...(Object.keys(servers).length > 0 && { mcpServers: mergeDeep(servers, asObject(fields.mcpServers)) }),
    ...(ours.length > 0 && { settings: [...authors, ...ours] }),
  };
}

/** What Gemini asks for at install. A setting has no default, so the description names it. */
function settingsOf({ plugin }: Target): JsonObject[] {
  return Object.entries(allOptions(plugin))
    .filter(([, option]) => !option.locked)
    .map(([name, option]) => ({
      name,
      description: [
        option.description ?? name,
        ...(option.type === 'list' ? ['(separated by commas)'] : []),
        ...(defaultText(option) ? [`(default: ${defaultText(option)})`] : []),
      ].join(' '),
      envVar: optionVariable(name),
      sensitive: option.secret || undefined,
    }));
}

function writeServer({ type, ...server }: JsonObject): { settings: JsonObject } {
  if (!server.command) return { settings: { type: type === 'sse' ? type : 'http', ...server } };
  return { settings: { ...server, env: { CLAUDE_PLUGIN_ROOT: EXTENSION_PATH, ...asObject(server.env) } } };
}

/** Gemini refuses an agent that has one unknown key or tool. */
function writeAgent({ path, fields, body }: HostPage, target: Target): Written {
  const spelling: ToolSpelling = {
    builtIn(name) {
      const natives = Object.hasOwn(target.tools, name)
        ? [name]
        : /^\w+$/.test(name)
          ? toolsMatching(name, target.tools)
          : [];
      // A subagent cannot start another.
      return /^mcp_/.test(name) ? [name] : natives.filter((native) => native !== 'invoke_agent');
    },
    mcp(server, tool) {
      const name = `mcp_${server}_${tool}`.replace(/[^\w.:*-]/g, '_');
      // Gemini takes the server's name to end at its first underscore.
      return /^mcp_[^_*]+_(\*|[^*]+)$/.test(name) ? [name] : [];
    },
    everyMcpTool: 'mcp_*',
  };
  const { tools, findings } = agentTools(fields, spelling, target);
  const model = asText(fields.model)?.startsWith('gemini') ? fields.model : undefined;
  if (!model) findings.push(...keyFindings('agents', { model: fields.model ?? null }, []));
  const maxTurns = Number(fields.maxTurns);
  const own = {
    name: String(fields.name)
      .toLowerCase()
      .replace(/[^a-z0-9_-]+/g, '-'),
    description: fields.description,
    tools,
    model,
    max_turns: Number.isInteger(maxTurns) && maxTurns > 0 ? maxTurns : undefined,
    ...Object.fromEntries(Object.entries(fields).filter(([key]) => OWN_AGENT_KEYS.includes(key))),
  };
  return {
    files: [{ path, content: writePage({ fields: own, body: withoutInputs(body, Object.values(placeholders)) }) }],
    findings,
  };
}

function writeCommand({ name, fields, body }: HostPage): Written {
  const content = toToml({ description: asText(fields.description) ?? name, prompt: body });
  return { files: [{ path: `commands/${name}.toml`, content }] };
}
