import path from 'node:path';
import { extensionCopies } from '../../adapter/extensions/installs.ts';
import { allHooksDisabled } from '../../adapter/installs/marketplaces.ts';
import type { Installs, Machine } from '../../adapter/installs/types.ts';
import { FORMAT } from './config.ts';

const configDir = ({ env, home }: Machine) => env.QWEN_HOME || path.join(home, '.qwen');
const settings = (machine: Machine) => [
  path.join(configDir(machine), 'settings.json'),
  path.join(machine.project, FORMAT.settingsFile),
];

export const installs: Installs = {
  copies: (machine) => extensionCopies(FORMAT, configDir(machine), machine),
  settings,
  install: ({ dir }) => [['qwen', 'extensions', 'link', dir]],
  switchedOff: (machine) => allHooksDisabled(settings(machine), machine),
  bookkeeping: /^\.(qwen-extension-install\.json|env)$/,
};
