import path from 'node:path';
import { extensionCopies, handlersIn } from '../../adapter/extensions/installs.ts';
import { allHooksDisabled } from '../../adapter/installs/marketplaces.ts';
import { readJson } from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { FORMAT } from './config.ts';

const configDir = ({ env, home }: Machine) => env.QWEN_HOME || path.join(home, '.qwen');
const settings = (machine: Machine) => [
  path.join(configDir(machine), 'settings.json'),
  path.join(machine.project, FORMAT.settingsFile),
];

export const installs: Installs = {
  copies: (machine) => extensionCopies(FORMAT, configDir(machine), machine, hasAllHandlers),
  settings,
  install: ({ dir }) => [['qwen', 'extensions', 'link', dir]],
  switchedOff: (machine) => allHooksDisabled(settings(machine), machine),
  bookkeeping: /^\.(qwen-extension-install\.json|env)$/,
};

/** Qwen Code runs equal handlers once. A handler that only the user's copy has runs beside the project's. */
function hasAllHandlers(projects: InstalledCopy, users: InstalledCopy): boolean {
  const handlersOf = ({ dir }: InstalledCopy) =>
    handlersIn(readJson(path.join(dir, FORMAT.manifest))).map(({ name, command }) => `${name} ${command}`);
  const wired = handlersOf(projects);
  return handlersOf(users).every((handler) => wired.includes(handler));
}
