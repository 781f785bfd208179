import { posix as path } from 'node:path';
import type { ExtensionFormat } from '../../adapter/extensions/config.ts';
import { asText } from '../../model/json.ts';

export const FORMAT: ExtensionFormat = {
  program: 'gemini',
  manifest: 'gemini-extension.json',
  settingsFile: '.gemini/settings.json',
  // A handler is named `<plugin>/<key>` in the extension, and `<out>/gemini/<plugin>/<key>` in the settings.
  folderOf: ({ name }) => path.dirname(asText(name) ?? ''),
};
