import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { ownDataDir } from '../../util/user-folders.ts';
import { SERVER_LIST } from './paths.ts';

// For a host whose extension hands it the plugin's MCP servers. This ships inside that extension.

const PLACEHOLDER = /\$\{(\w+)(?::-([^}]*))?\}/g;

export const pluginRoot = () => path.resolve(fileURLToPath(import.meta.url), '../..');

/** By name, in Claude's form and with their placeholders. */
export const listedServers = (): Record<string, JsonObject> =>
  JSON.parse(fs.readFileSync(path.join(pluginRoot(), SERVER_LIST), 'utf8')).mcpServers;

/**
 * A server's settings as Claude would start it: with `${NAME}` and `${NAME:-default}` filled in, and with the plugin's
 * folders among a program's variables. An unset variable with no default stays as it is written.
 */
export function settingsToStart(
  server: JsonObject,
  { host, plugin, projectDir }: Record<'host' | 'plugin' | 'projectDir', string>,
): JsonObject {
  const folders = {
    CLAUDE_PLUGIN_ROOT: pluginRoot(),
    // The usual way to find the home folder needs `require`, which an ES module lacks.
    CLAUDE_PLUGIN_DATA: ownDataDir(host, plugin, os.homedir),
    CLAUDE_PROJECT_DIR: projectDir,
  };
  if (JSON.stringify(server).includes('CLAUDE_PLUGIN_DATA'))
    fs.mkdirSync(folders.CLAUDE_PLUGIN_DATA, { recursive: true, mode: 0o700 });
  const variables: NodeJS.ProcessEnv = { ...process.env, ...folders };
  const fillIn = (text: string) =>
    text.replace(PLACEHOLDER, (whole, name: string, fallback?: string) => variables[name] ?? fallback ?? whole);
  const filled = JSON.parse(JSON.stringify(server), (_, value) => (typeof value === 'string' ? fillIn(value) : value));
  return filled.command ? { ...filled, env: { ...folders, ...asObject(filled.env) } } : filled;
}
