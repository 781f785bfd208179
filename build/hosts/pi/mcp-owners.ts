import { shared } from '../../adapter/bridge/shared-state.ts';

/** By the name that pi knows it under, each MCP server that a plugin brought. Any plugin's hooks may guard its tools. */
export const serverOwners = shared('serverOwners', () => new Map<string, { plugin: string; server: string }>());
