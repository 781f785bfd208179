import { RUNTIME_DIR } from '../../model/plugin.ts';

// What a plugin for a host with no shell hooks holds, from its root.

/** The extension that runs its hooks. */
export const EXTENSION = `${RUNTIME_DIR}/extension.mjs`;
/** The extension that hands over its MCP servers, and their list. */
export const MCP_EXTENSION = `${RUNTIME_DIR}/mcp-extension.mjs`;
export const SERVER_LIST = `${RUNTIME_DIR}/mcp-servers.json`;
