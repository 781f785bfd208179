import { RUNTIME_DIR } from '../../model/plugin.ts';

// What a plugin for a host with no shell hooks holds, from its root.

/** The extension that runs its hooks. */
export const EXTENSION = `${RUNTIME_DIR}/extension.mjs`;
/** The extension that hands over its MCP servers, and their list. */
export const MCP_EXTENSION = `${RUNTIME_DIR}/mcp-extension.mjs`;
export const SERVER_LIST = `${RUNTIME_DIR}/mcp-servers.json`;
/** For a host that loads one file of a package: the extension that hands over its components, and loads the first. */
export const PACKAGE_EXTENSION = `${RUNTIME_DIR}/package-extension.mjs`;
