import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { ownDataDir } from '../../util/user-folders.ts';

// For a host whose extension hands it the plugin's MCP servers. This ships inside that extension.

export interface ServerTable {
  plugin: string;
  /** In Claude's form, with their placeholders. */
  servers: Record<string, JsonObject>;
}

/** The build puts it in front of this code. */
declare const table: ServerTable;

const PLACEHOLDER = /\$\{(\w+)(?::-([^}]*))?\}/g;

/**
 * A server's settings as Claude would start it: with `${NAME}` and `${NAME:-default}` filled in, and with the plugin's
 * folders among a program's variables. Throws if a variable is missing.
 */
export function settingsToStart(server: JsonObject, host: string, projectDir: string): JsonObject {
  const folders = {
    CLAUDE_PLUGIN_ROOT: path.resolve(fileURLToPath(import.meta.url), '../..'),
    // The usual way to find the home folder needs `require`, which an ES module lacks.
    CLAUDE_PLUGIN_DATA: ownDataDir(host, table.plugin, os.homedir),
    CLAUDE_PROJECT_DIR: projectDir,
  };
  if (JSON.stringify(server).includes('CLAUDE_PLUGIN_DATA'))
    fs.mkdirSync(folders.CLAUDE_PLUGIN_DATA, { recursive: true, mode: 0o700 });
  const variables: NodeJS.ProcessEnv = { ...process.env, ...folders };
  const fillIn = (text: string) =>
    text.replace(PLACEHOLDER, (_, name: string, fallback?: string) => {
      const value = variables[name] || (fallback ?? variables[name]);
      if (value === undefined) throw new Error(`the variable ${name} is not set`);
      return value;
    });
  const filled = JSON.parse(JSON.stringify(server), (_, value) => (typeof value === 'string' ? fillIn(value) : value));
  return filled.command ? { ...filled, env: { ...folders, ...asObject(filled.env) } } : filled;
}
