// An agent's `tools` and `disallowedTools`, as one list in a host's own names.
import type { JsonObject } from '../../model/hook.ts';
import { mcpServersOf } from '../components.ts';
import { degraded } from '../differences.ts';
import type { Finding } from '../types.ts';
import type { Target } from './conversion.ts';

/** How a host names tools in an agent's front matter. No name means that it has no such tool. */
export interface ToolSpelling {
  builtIn(name: string): string[];
  /** `tool` is `*` for all of the server's. */
  mcp(server: string, tool: string): string[];
  /** Its name for the tools of every server, if it has one. */
  everyMcpTool?: string;
}

/** A tool's name, with the rule in brackets that may follow it. */
const ITEM = /([^\s,()]+)(\(.*?\))?/g;

/** `tools` is undefined if the agent sets no limit. */
export function agentTools(
  fields: JsonObject,
  spelling: ToolSpelling,
  target: Target,
): { tools?: string[]; findings: Finding[] } {
  const [listed, barred] = [itemsOf(fields.tools), itemsOf(fields.disallowedTools)];
  const listsAll = fields.tools === undefined || fields.tools === '' || listed.some(({ name }) => name === '*');
  if (listsAll && !barred.length) return { findings: [] };

  const servers = Object.keys(mcpServersOf(target.plugin, target.host));
  const mcpOf = (name: string) => mcpToolOf(name, target.plugin.meta.name, servers);
  const spell = (name: string) => {
    const mcp = mcpOf(name);
    return mcp ? spelling.mcp(mcp.server, mcp.tool) : spelling.builtIn(name);
  };
  const findings: Finding[] = [];
  for (const { name, rule } of listed.filter((item) => item.name !== '*')) {
    if (!spell(name).length) findings.push(degraded(`it does not get ${name}, which the host's agents lack`));
    else if (rule) findings.push(degraded(`a rule such as \`${name}(…)\` in its \`tools\` gives it the whole tool`));
  }

  const barredServers = new Set(barred.flatMap(({ name }) => mcpOf(name)?.server ?? []));
  const everyMcpTool = listsAll && !barredServers.size ? spelling.everyMcpTool : undefined;
  if (listsAll && !everyMcpTool)
    findings.push(degraded("its `disallowedTools` becomes a list of tools, which has none of the user's MCP servers"));
  const builtIns = Object.values(target.tools).map(([name]) => name);
  const ownServers = everyMcpTool ? [] : servers.map((server) => `mcp__${server}`);
  const allowed = listsAll ? [...builtIns, ...ownServers] : listed.map(({ name }) => name);

  // A host cannot take one tool out of a server's, so a server with a barred tool goes whole.
  const isBarredServer = (name: string) => {
    const mcp = mcpOf(name);
    const barsAll = barred.some((item) => mcpOf(item.name)?.server === mcp?.server && mcpOf(item.name)?.tool === '*');
    return mcp !== undefined && barredServers.has(mcp.server) && (mcp.tool === '*' || barsAll);
  };
  const barredNames = new Set(barred.flatMap(({ name }) => spell(name)));
  const names = allowed.filter((name) => !isBarredServer(name)).flatMap(spell);
  const tools = [...new Set(names)].filter((name) => !barredNames.has(name));
  return { tools: everyMcpTool ? [...tools, everyMcpTool] : tools, findings };
}

function itemsOf(value: unknown): { name: string; rule?: string }[] {
  return [...[value ?? []].flat().join(',').matchAll(ITEM)].map(([, name = '', rule]) => ({ name, rule }));
}

/** Reads `mcp__db__query`, `mcp__db` and `mcp__plugin_acme_db__query`. Only Claude has the plugin in a tool's name. */
function mcpToolOf(name: string, plugin: string, ownServers: string[]): { server: string; tool: string } | undefined {
  const [, server, tool = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
  if (!server) return undefined;
  const own = ownServers.find((each) => `plugin_${plugin}_${each}`.replace(/[^\w-]/g, '_') === server);
  return { server: own ?? server.replace(/^plugin_[^_]+_/, ''), tool };
}
