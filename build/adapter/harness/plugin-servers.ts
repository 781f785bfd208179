// The MCP servers in a built plugin's own files.
import path from 'node:path';
import fs from 'fs-extra';
import { isObject } from '../../model/json.ts';
import type { Json } from './real/types.ts';

/** By name, as the host's files have them. */
export function readServers(root: string, files: string[] = []): Record<string, Json> {
  return Object.assign({}, ...files.flatMap((file) => serverTables(root, file)).map(({ servers }) => servers));
}

/** Rewrites the servers of an installed copy. One for which `replace` gives undefined is removed. */
export function replaceServers(root: string, files: string[], replace: (name: string, server: Json) => Json): void {
  for (const { file, json, servers } of files.flatMap((each) => serverTables(root, each))) {
    for (const [name, server] of Object.entries(servers)) servers[name] = replace(name, server);
    fs.writeJsonSync(file, json);
  }
}

/** The tables of servers in a file, and in the files that it names. `.mcp.json` may be one bare table. */
function serverTables(
  root: string,
  name: string,
  mayBeBare = name === '.mcp.json',
): { file: string; json: Json; servers: Json }[] {
  const file = path.join(root, name);
  const json = fs.readJsonSync(file, { throws: false });
  return [json?.mcpServers ?? (mayBeBare ? json : undefined)].flat().flatMap((servers) => {
    if (typeof servers === 'string' && !mayBeBare) return serverTables(root, servers, true);
    return isObject(servers) ? [{ file, json, servers }] : [];
  });
}
