// OpenCode calls an MCP tool `<server>_<tool>`, so only the list of its servers tells such a name from any other.

/** A server under the name that its plugin gave it, which need not be its name in OpenCode's config. */
export interface McpServer {
  server: string;
  plugin?: string;
}

export interface McpTool extends McpServer {
  tool: string;
}

/** A server's name as both OpenCode and Claude put it in a tool's. */
export const plainName = (name: string): string => name.replace(/[^\w-]/g, '_');

/** Each tool that a name can stand for, the likeliest first. The servers `db` and `db_admin` can both have `db_admin_drop`. */
export function mcpToolsNamed(native: string, configured: string[], ofPlugins: Map<string, McpServer>): McpTool[] {
  return configured
    .filter((name) => native.startsWith(`${plainName(name)}_`))
    .sort((a, b) => b.length - a.length)
    .map((name) => ({ server: name, ...ofPlugins.get(name), tool: native.slice(name.length + 1) }));
}
