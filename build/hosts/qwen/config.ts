import { EXTENSION_ROOT, type ExtensionFormat } from '../../adapter/extensions/config.ts';
import { asObject, asText } from '../../model/json.ts';

export const FORMAT: ExtensionFormat = {
  program: 'qwen',
  manifest: 'qwen-extension.json',
  settingsFile: '.qwen/settings.json',
  folderOf: ({ env }) => asText(asObject(env)[EXTENSION_ROOT.variable]) ?? '',
};
