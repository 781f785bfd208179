// This folder serves Gemini CLI and its forks, whose plugins are "extensions" with one manifest and no marketplace.
import type { JsonObject } from '../../model/hook.ts';

/** What tells one such host's extensions from another's. */
export interface ExtensionFormat {
  /** The host's command, which is also its name here. */
  program: string;
  manifest: string;
  /** The project's settings, from its root. */
  settingsFile: string;
  /** The built extension's folder, from the project's root, for a handler that `enable` has put in those settings. */
  folderOf(handler: JsonObject): string;
}

/** What the host fills in with the extension's folder. */
export const EXTENSION_PATH = '${extensionPath}';

/**
 * The host pastes that path into a command with no quoting, so it travels in a variable. The host also fills in a plain
 * `$NAME` from its own environment, and the `%/` keeps it from that.
 */
export const EXTENSION_ROOT = { variable: 'HOOKWRIGHT_ROOT', inSh: '${HOOKWRIGHT_ROOT%/}' };

/** Claude's placeholders for the plugin's folder and the project's, in the host's spelling. */
export const FOLDER_PLACEHOLDERS = {
  '${CLAUDE_PLUGIN_ROOT}': EXTENSION_PATH,
  '${CLAUDE_PROJECT_DIR}': '${workspacePath}',
};
