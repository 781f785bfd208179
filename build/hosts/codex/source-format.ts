import { HOOKS_PATH } from '../../adapter/manifest.ts';
import type { ForeignHandler, SourceFormat } from '../../adapter/source-format.ts';
import type { JsonObject } from '../../model/hook.ts';
import host from './host.ts';

const DEFAULT_TIMEOUT_SECONDS = 600;

export const format: SourceFormat = {
  host,
  manifests: ['.codex-plugin/plugin.json'],
  hookFiles: [HOOKS_PATH],
  project: { folder: '.codex', files: ['hooks.json'] },
  variables: { PLUGIN_ROOT: '${CLAUDE_PLUGIN_ROOT}', PLUGIN_DATA: '${CLAUDE_PLUGIN_DATA}' },
  readHandler,
};

function readHandler(fields: JsonObject): ForeignHandler {
  const { command, commandWindows, timeout = DEFAULT_TIMEOUT_SECONDS, statusMessage, async, onFailure } = fields;
  return { command, commandWindows, timeout, statusMessage, async, onFailure };
}
