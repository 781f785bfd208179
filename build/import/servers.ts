import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../model/hook.ts';
import { asObject, isObject } from '../model/json.ts';
import { isInside } from '../util/paths.ts';
import { withClaudeVariables } from './hooks/foreign.ts';
import { orNothing } from './options.ts';
import { readJsonIfValid } from './sources/json-file.ts';
import type { Origin } from './sources/origin.ts';
import { pathsAt } from './sources/pages.ts';

/** The files that hold a plugin's MCP servers. */
export const serverFiles = (manifest: JsonObject, root: string): string[] =>
  [...new Set(['.mcp.json', ...pathsAt(manifest.mcpServers)])].filter((file) => isInside(root, path.join(root, file)));

/** A plugin's MCP servers, from its files and its manifest. */
export function serversIn(manifest: JsonObject, root: string): JsonObject {
  const filed = serverFiles(manifest, root).map((file) => readJsonIfValid(path.join(root, file), root)?.value ?? {});
  const configs = [...filed, ...[manifest.mcpServers].flat().filter(isObject)];
  return Object.assign({}, ...configs.map((config) => asObject(config.mcpServers ?? config)));
}

/** The servers of a plugin for another host, in Claude's form, from which the build makes every host's. */
export function portableServers({ manifest, root, format }: Origin): JsonObject | undefined {
  // Other hosts start a server in the plugin's folder, and Claude in the project.
  const rooted = (word: unknown) =>
    typeof word === 'string' && /^[\w.].*[./]/.test(word) && fs.existsSync(path.join(root, word))
      ? path.posix.join('${CLAUDE_PLUGIN_ROOT}', word)
      : word;
  const servers = Object.entries(serversIn(manifest, root)).map(([name, written]) => {
    const server = asObject(JSON.parse(withClaudeVariables(JSON.stringify(written), format)));
    const args = Array.isArray(server.args) ? server.args.map(rooted) : undefined;
    const portable = { ...server, command: rooted(server.command), args };
    const { type, ...rest } = format.readServer?.(portable) ?? (portable as JsonObject);
    // Other hosts tell a remote server by its URL alone.
    return [name, { type: type ?? (rest.url ? 'http' : undefined), ...rest }];
  });
  return orNothing(Object.fromEntries(servers));
}
