import { agentTools } from '../../adapter/agent-tools.ts';
import { mcpServersOf, ROOT_PLACEHOLDER, replacePlaceholders, withoutArgumentsNote } from '../../adapter/components.ts';
import type { ComponentFacts } from '../../adapter/define/definition.ts';
import type { ToolNames } from '../../adapter/define/matchers.ts';
import { degraded, emulated } from '../../adapter/differences.ts';
import { readPage, writePage } from '../../adapter/front-matter.ts';
import { skillPages } from '../../adapter/skill-pages.ts';
import type { HostFile } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import type { Plugin, SourceFile } from '../../model/plugin.ts';

export const EXTENSION_PATH = '${extensionPath}';
// In a command, Gemini would run `!{…}` and read the file of `@{…}`, with no way to escape either.
const ACTIVE_TEXT = /[!@]\{|\{\{args\}\}|\$\d|\$ARGUMENTS\[/;

export const componentFacts: ComponentFacts = {
  components: {
    skills: true,
    agents: degraded('keeps only the name, description, built-in tools and turn limit'),
    commands: emulated('rewritten as TOML, or offered as a skill where that would change the text'),
    mcp: true,
  },
  convertComponents: convert,
};

function convert(files: SourceFile[], plugin: Plugin, toolNames: ToolNames): HostFile[] {
  return skillPages(files, plugin, 'gemini', (body) => ACTIVE_TEXT.test(body)).map((file) => {
    const [, kind, name = ''] = /^(agents|commands)\/([^/]+)\.md$/.exec(file.path) ?? [];
    return kind === 'agents' ? agent(file, name, toolNames) : kind ? command(file, name) : file;
  });
}

/** Gemini takes MCP servers from the manifest. */
export function mcpServers(plugin: Plugin): JsonObject | undefined {
  const own = { [ROOT_PLACEHOLDER]: EXTENSION_PATH, '${CLAUDE_PROJECT_DIR}': '${workspacePath}' };
  const servers = Object.entries(replacePlaceholders(mcpServersOf(plugin, 'gemini'), own)).map(([name, value]) => {
    const { type, ...server } = asObject(value);
    if (!server.command) return [name, value];
    return [name, { ...server, env: { CLAUDE_PLUGIN_ROOT: EXTENSION_PATH, ...asObject(server.env) } }];
  });
  return servers.length ? Object.fromEntries(servers) : undefined;
}

/** One unknown key or tool, and Gemini refuses the agent. */
function agent(file: HostFile, fallback: string, toolNames: ToolNames): HostFile {
  const { fields, body } = readPage(file.content.toString());
  const own = {
    name: (asText(fields.name) ?? fallback).toLowerCase().replace(/[^a-z0-9_-]+/g, '-'),
    description: fields.description,
    tools: agentTools(fields, toolNames),
    max_turns: fields.maxTurns,
  };
  return { ...file, content: writePage({ fields: own, body }) };
}

function command(file: HostFile, name: string): HostFile {
  const { fields, body } = readPage(file.content.toString());
  // JSON's strings are TOML's too, but for this one character.
  const line = (key: string, text: string) => `${key} = ${JSON.stringify(text).replaceAll('\x7f', '\\u007f')}\n`;
  const prompt = withoutArgumentsNote(body).replaceAll('$ARGUMENTS', '{{args}}');
  const content = line('description', asText(fields.description) ?? name) + line('prompt', prompt);
  return { path: `commands/${name}.toml`, content };
}
