import { shared } from '../../adapter/bridge/shared-state.ts';
import type { Pi } from './extension-api.ts';

/** By the name that pi knows it under, each MCP server that a plugin brought. Any plugin's hooks may guard its tools. */
export const serverOwners = shared('serverOwners', () => new Map<string, { plugin: string; server: string }>());

/** The server of an MCP tool: its name in pi, and the plugin that brought it, if one did. */
export function serverOf(toolName: string, pi: Pi): { name: string; plugin?: string; server?: string } | undefined {
  const stated = pi.getAllTools().find(({ name }) => name === toolName)?.namespace?.aliases?.[0];
  // Before 1.2 pi does not state it.
  const name =
    stated ?? [...serverOwners.keys()].find((own) => toolName.startsWith(`mcp__${own.replaceAll('-', '_')}__`));
  return name === undefined ? undefined : { name, ...serverOwners.get(name) };
}
