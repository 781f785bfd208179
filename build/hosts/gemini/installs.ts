import path from 'node:path';
import { extensionCopies } from '../../adapter/extensions/installs.ts';
import { mergedSetting } from '../../adapter/installs/records.ts';
import type { Installs, Machine } from '../../adapter/installs/types.ts';
import { FORMAT } from './config.ts';

const configDir = ({ env, home }: Machine) => path.join(env.GEMINI_CLI_HOME || home, '.gemini');
const settings = (machine: Machine) =>
  [configDir(machine), path.join(machine.project, '.gemini')].map((dir) => path.join(dir, 'settings.json'));

export const installs: Installs = {
  copies: (machine) => extensionCopies(FORMAT, configDir(machine), machine),
  settings,
  install: ({ dir }) => [['gemini', 'extensions', 'link', dir]],
  switchedOff: (machine) =>
    mergedSetting(settings(machine), 'hooksConfig', machine).enabled === false
      ? [{ message: 'hooksConfig.enabled is false.', fix: `Remove it from ${settings(machine).join(' or ')}.` }]
      : [],
  bookkeeping: /^\.(gemini-extension-install\.json|env)$/,
};
