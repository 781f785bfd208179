import { HOOKS_PATH } from '../../adapter/manifest.ts';
import type { ForeignHandler, SourceFormat } from '../../adapter/source-format.ts';
import type { JsonObject } from '../../model/hook.ts';
import host from './host.ts';

const DEFAULT_TIMEOUT_MS = 60_000;

export const format: SourceFormat = {
  host,
  manifests: ['gemini-extension.json'],
  hookFiles: [HOOKS_PATH],
  project: { folder: '.gemini', files: ['settings.json'] },
  variables: {
    extensionPath: '${CLAUDE_PLUGIN_ROOT}',
    workspacePath: '${CLAUDE_PROJECT_DIR}',
    GEMINI_PROJECT_DIR: '${CLAUDE_PROJECT_DIR}',
    pathSeparator: '/',
    '/': '/',
  },
  dialect: host.name,
  regexMatches: 'part',
  // Gemini has one underscore where Claude has two, and Claude puts a plugin's name before its own servers.
  mcpMatcher: (pattern) =>
    /^\^?mcp_/.test(pattern)
      ? `^mcp__.*${pattern.replace(/^\^?mcp_+/, '').replace(/_+(?![^[]*\])/g, '_+')}`
      : undefined,
  context: { key: 'contextFileName', file: 'GEMINI.md' },
  readHandler,
  readServer({ httpUrl, ...server }) {
    if (httpUrl) return { type: 'http', ...server, url: httpUrl };
    return server.url ? { type: 'sse', ...server } : server;
  },
};

function readHandler(fields: JsonObject): ForeignHandler {
  const { command, timeout = DEFAULT_TIMEOUT_MS, name, description, env } = fields;
  return { command, timeout: typeof timeout === 'number' ? timeout / 1000 : timeout, name, description, env };
}
