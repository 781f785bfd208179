import { extensionRollout } from '../../adapter/extensions/rollout.ts';
import { FORMAT, SETTINGS_HEADER } from './config.ts';

export const rollout = extensionRollout({
  ...FORMAT,
  title: 'Qwen Code',
  header: SETTINGS_HEADER,
  hooksPath: FORMAT.manifest,
  // Someone may have the extension installed too. Of handlers with one name and command, only the project's runs.
  nameInSettings: (name) => name,
  approval: 'Start `qwen` in this folder. If you have turned folder trust on, trust it.',
});
