import { HOOKS_PATH } from '../../adapter/manifest.ts';
import type { ForeignHandler, SourceFormat } from '../../adapter/source-format.ts';
import type { JsonObject } from '../../model/hook.ts';
import host from './host.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;

export const format: SourceFormat = {
  host,
  manifests: ['.plugin/plugin.json', 'plugin.json', '.github/plugin/plugin.json'],
  hookFiles: ['com.github.copilot/hooks/hooks.json', 'hooks.json', HOOKS_PATH],
  project: { folder: '.github', files: ['hooks/**/*.json', 'copilot/settings.json'] },
  variables: {
    PLUGIN_ROOT: '${CLAUDE_PLUGIN_ROOT}',
    COPILOT_PLUGIN_ROOT: '${CLAUDE_PLUGIN_ROOT}',
    COPILOT_PLUGIN_DATA: '${CLAUDE_PLUGIN_DATA}',
    COPILOT_PROJECT_DIR: '${CLAUDE_PROJECT_DIR}',
  },
  dialect: host.name,
  regexMatches: 'whole',
  // Copilot joins a server and its tool with a hyphen, which either name may hold too.
  mcpMatcher: (pattern) =>
    /\w-[\w.]/.test(pattern) ? `^mcp__.*${pattern.replace(/-(?![^[]*\])/g, '(?:-|__)')}$` : undefined,
  isOwnEntry: (entry) => ['bash', 'powershell', 'exec', 'timeoutSec'].some((key) => key in entry),
  readHandler,
  readServer: ({ tools: _tools, type, ...server }) => ({ type: type === 'local' ? undefined : type, ...server }),
};

function readHandler(fields: JsonObject): ForeignHandler {
  const { bash, linux, command, exec, args = [], powershell, timeoutSec, timeout, cwd, env, comment } = fields;
  return {
    ...(exec ? { command: exec, args } : { command: bash ?? linux ?? command, commandWindows: powershell }),
    timeout: timeoutSec ?? timeout ?? DEFAULT_TIMEOUT_SECONDS,
    description: comment,
    env,
    cwd: typeof cwd === 'string' ? { path: cwd } : 'plugin',
  };
}
