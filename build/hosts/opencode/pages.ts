// OpenCode takes a plugin's agents and commands only as items of its config. The build writes each item to a file, and
// the package's extension reads it.

/** Tells these files from any other that the author keeps in `agents/` or `commands/`. */
export const PAGE_SUFFIX = '.opencode.json';

/** The folders that are not known until the plugin is installed. */
export const PAGE_PLACEHOLDERS = { root: '${pluginRoot}', data: '${pluginData}', project: '${projectDir}' };

export interface CommandPage {
  description?: string;
  template: string;
}

export interface AgentPage {
  description?: string;
  mode: 'subagent';
  prompt: string;
  model?: string;
  steps?: number;
  /** For an agent with a list of tools: the permissions that it lacks, and the MCP servers that it keeps. `*` is all. */
  limits?: { denied: string[]; servers: string[] };
}
