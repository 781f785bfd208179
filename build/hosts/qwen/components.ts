import { mapTexts } from '../../adapter/components.ts';
import { agentTools, type ToolSpelling } from '../../adapter/convert/agent-tools.ts';
import type { HostPage, Target, Written } from '../../adapter/convert/conversion.ts';
import { keyFindings, MANUAL } from '../../adapter/convert/page-fields.ts';
import { markdownOf } from '../../adapter/convert/pages.ts';
import { serversFor } from '../../adapter/convert/servers.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import { toolsMatching } from '../../adapter/define/matchers.ts';
import { degraded, emulated, note } from '../../adapter/differences.ts';
import { EXTENSION_PATH, FOLDER_PLACEHOLDERS } from '../../adapter/extensions/config.ts';
import { COMMAND_FORM, withoutInputs } from '../../adapter/extensions/pages.ts';
import type { Finding } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, mergeDeep, someString } from '../../model/json.ts';
import { VARIABLE } from '../../model/server-table.ts';

/** The keys that only an agent written for Qwen Code has. */
const OWN_AGENT_KEYS = ['approvalMode', 'runConfig'];
/** Qwen Code would send one of Claude's aliases or model ids to its provider as it is. */
const OWN_MODEL = /^(fast|qwen.*|\w+:.+)$/i;

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: emulated("rewritten with Qwen Code's tool names"),
    commands: emulated(
      "rewritten with Qwen Code's placeholder, or offered as a skill where that would change the text",
    ),
    mcp: true,
  },
  conversion: {
    skills: { keys: [MANUAL, 'user-invocable', 'paths'], write: writeSkill },
    agents: { keys: ['tools', 'disallowedTools', 'maxTurns', 'model', ...OWN_AGENT_KEYS], write: writeAgent },
    commands: COMMAND_FORM,
    servers: {
      keys: ['timeout', 'includeTools', 'excludeTools'],
      lacksTransports: ['ws'],
      placeholders: FOLDER_PLACEHOLDERS,
      // It fills in `${NAME}`, but knows no default.
      needsLauncher: ({ command, args, env }) => someString([command, args, env], (text) => /\$\{\w+:-/.test(text)),
      noFile: true,
      write: writeServer,
    },
    ownPaths: { 'QWEN.md': note('Qwen Code gives it to the model in every session') },
    manifest(fields, target) {
      const servers = serversFor(target);
      return Object.keys(servers).length
        ? { ...fields, mcpServers: mergeDeep(servers, asObject(fields.mcpServers)) }
        : fields;
    },
  },
};

/** Qwen Code drops a skill whose name has a space. */
function writeSkill(page: HostPage): Written {
  const name = String(page.fields.name).replaceAll(' ', '-');
  const findings = name === page.fields.name ? [] : [emulated(`named \`${name}\` here`)];
  return { files: [markdownOf({ ...page, fields: { ...page.fields, name } })], findings };
}

function writeAgent(page: HostPage, target: Target): Written {
  const spelling: ToolSpelling = {
    builtIn(name) {
      if (Object.hasOwn(target.tools, name)) return [name];
      return /^\w+$/.test(name) ? toolsMatching(name, target.tools) : [];
    },
    mcp: (server, tool) => (tool === '*' ? [] : [`mcp__${server}__${tool}`]),
  };
  const { tools, findings } = agentTools(page.fields, spelling, target);
  const { name, description, model, maxTurns } = page.fields;
  const isOwnModel = OWN_MODEL.test(String(model));
  if (model && !isOwnModel) findings.push(...keyFindings('agents', { model }, []));
  const fields = {
    name: String(name).replace(/[^\p{L}\p{N}_-]+/gu, '-'),
    description,
    tools,
    model: isOwnModel ? model : undefined,
    maxTurns,
    ...Object.fromEntries(Object.entries(page.fields).filter(([key]) => OWN_AGENT_KEYS.includes(key))),
  };
  return { files: [markdownOf({ ...page, fields, body: withoutInputs(page.body) })], findings };
}

function writeServer({ type, url, ...server }: JsonObject): { settings: JsonObject; findings: Finding[] } {
  // A server inherits every variable, and one that is not set would arrive as the placeholder's own text.
  const env = Object.entries(asObject(server.env)).filter(([name, value]) => value !== `\${${name}:-}`);
  const own = server.command
    ? { ...server, env: { CLAUDE_PLUGIN_ROOT: EXTENSION_PATH, ...Object.fromEntries(env) } }
    : { [type === 'sse' ? 'url' : 'httpUrl']: url, ...server };

  const findings: Finding[] = [];
  const settings = mapTexts(own, (text) =>
    text.replace(VARIABLE, (placeholder, name: string, fallback?: string) => {
      if (fallback) findings.push(degraded(`\`\${${name}}\` is not filled in, so its default is used`));
      return fallback === undefined ? placeholder : fallback || `\${${name}}`;
    }),
  );
  return { settings, findings };
}
