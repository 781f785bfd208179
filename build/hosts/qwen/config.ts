import { EXTENSION_ROOT, type ExtensionFormat } from '../../adapter/extensions/config.ts';
import { asObject, asText } from '../../model/json.ts';

export const FORMAT: ExtensionFormat = {
  program: 'qwen',
  manifest: 'qwen-extension.json',
  settingsFile: '.qwen/settings.json',
  folderOf: ({ env }) => asText(asObject(env)[EXTENSION_ROOT.variable]) ?? '',
};

/** Qwen Code adds this to settings that lack it, which would leave each clone with a change. */
export const SETTINGS_HEADER = { $version: 4 };
