import type { JsonObject } from '../model/hook.ts';
import type { Host } from './types.ts';

/** How people write plugins and project hooks for one host by hand, so that `import` can read them. */
export interface SourceFormat {
  host: Host;
  /** Where a plugin's manifest may be. The first that exists counts. */
  manifests: string[];
  /** Where a plugin's hooks may be. The first that exists counts. */
  hookFiles: string[];
  /** The manifest's `hooks` run beside those of that file, and not in their place. */
  addsDeclaredHooks?: true;
  /** The folder of a project that holds its hooks, and globs for the files there. */
  project: { folder: string; files: string[] };
  /** Claude's text for each of the host's own variables. */
  variables: Record<string, string>;
  /** The registry's `dialect` for a hook on one of the host's own events. Absent: it speaks Claude's protocol. */
  dialect?: string;
  /** Every matcher is a regex, for a tool's whole name or any part of it. Absent: as on Claude, where plain names are exact. */
  regexMatches?: 'whole' | 'part';
  /** A regex for Claude's name of the MCP tools that the host names so. Undefined if it is no such name. */
  mcpMatcher?(pattern: string): string | undefined;
  /** A plugin's file of context for every session: the manifest's key for it, and its usual name. */
  context?: { key: string; file: string };
  /** Whether an item of an event's list has a shape that only this host takes. */
  isOwnEntry?(entry: JsonObject): boolean;
  /** Absent for Claude itself. */
  readHandler?(fields: JsonObject): ForeignHandler;
  /** An MCP server in Claude's shape. */
  readServer?(server: JsonObject): JsonObject;
}

/** What another host's handler says, under Claude's names where Claude has one. */
export interface ForeignHandler {
  command?: unknown;
  args?: unknown;
  commandWindows?: unknown;
  /** In seconds, with the host's default filled in. */
  timeout: unknown;
  statusMessage?: unknown;
  async?: unknown;
  onFailure?: unknown;
  name?: unknown;
  description?: unknown;
  env?: unknown;
  /** Relative to the project. `plugin` is a plugin's own folder, and the project for a project's hook. */
  cwd?: { path: string } | 'plugin';
}
