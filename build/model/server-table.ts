import type { Options } from './options.ts';

/** How to start one MCP server. Each text may hold `${NAME}` and `${NAME:-default}`. */
export interface ServerCommand {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** What `serve.cjs` is told of its plugin. */
export interface ServeTable {
  plugin: string;
  options: Options;
  /** Set if the host asks its user for options. These are the project's files that could set them too. */
  variableFiles?: readonly string[];
  servers: Record<string, ServerCommand>;
}

/** `${NAME}` or `${NAME:-default}`, in MCP settings. */
export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
