import path from 'node:path';
import { installFromMarketplace, pluginCommand, splitId } from '../../adapter/installs/marketplaces.ts';
import { mergedSetting, namesIn, objectAt, readJson } from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';

const plugin = pluginCommand('droid');
const configDir = ({ env, home }: Machine) => path.join(env.FACTORY_HOME_OVERRIDE || home, '.factory');
const filesNamed = (machine: Machine, ...names: string[]) =>
  [configDir(machine), path.join(machine.project, '.factory')].flatMap((dir) =>
    names.map((name) => path.join(dir, name)),
  );
const settingsFiles = (machine: Machine) => filesNamed(machine, 'settings.json', 'settings.local.json');

export const installs: Installs = {
  copies,
  // Droid calls a marketplace after its folder, whatever name it gives itself.
  install: (built) => installFromMarketplace(plugin, 'install')({ ...built, marketplace: path.basename(built.root) }),
  settings: (machine) => filesNamed(machine, 'hooks.json', 'settings.json'),
  switchedOff: (machine) =>
    [...filesNamed(machine, 'hooks.json'), ...settingsFiles(machine)]
      .filter((file) => {
        const json = readJson(file, machine);
        return (json.hooksDisabled ?? asObject(json.hooks).hooksDisabled) === true;
      })
      .map((file) => ({ message: `${file} sets hooksDisabled.`, fix: 'Remove that key.' })),
};

/** Droid keeps a file for each marketplace, and for each install of a plugin. */
function recordsIn(machine: Machine, folder: string): JsonObject[] {
  const dir = path.join(configDir(machine), 'plugins', folder);
  const files = namesIn(dir, machine).filter((name) => name.endsWith('.json'));
  return files.map((name) => readJson(path.join(dir, name), machine));
}

function copies(machine: Machine): InstalledCopy[] {
  const enabled = mergedSetting(settingsFiles(machine), 'enabledPlugins', machine);
  const enabledByUser = objectAt(readJson(path.join(configDir(machine), 'settings.json')), 'enabledPlugins');
  const marketplaces = recordsIn(machine, 'known_marketplaces');
  const records = recordsIn(machine, 'installed_plugins');
  const installed = records.flatMap(({ pluginId, entry }): InstalledCopy | [] => {
    const [id, dir, scope] = [asText(pluginId), asText(asObject(entry).installPath), String(asObject(entry).scope)];
    if (!id || !dir) return [];
    // An install of the project's scope counts only in the projects that turn it on, and there in place of the user's.
    const hasProjectCopy = records.some((other) => other.pluginId === id && asObject(other.entry).scope === 'project');
    if (scope === 'project' ? !enabled[id] : hasProjectCopy && enabled[id]) return [];
    const { name, marketplace } = splitId(id);
    const { source } = objectAt(
      marketplaces.find((each) => each.name === marketplace),
      'entry',
      'source',
    );
    const remote = source !== undefined && source !== 'local';
    return {
      name,
      id,
      dir,
      how: 'cached',
      remote,
      enabled: enabled[id] === true,
      byProject: enabled[id] === true && enabledByUser[id] !== true,
      update: [
        ...(remote ? [plugin('marketplace', 'update', marketplace)] : []),
        plugin('update', id, '--scope', scope),
      ],
      enable: turn(id, true),
      remove: plugin('uninstall', id, '--scope', scope),
    };
  });
  const missing = Object.keys(enabled).filter(
    (id) => enabled[id] === true && !installed.some((copy) => copy.id === id),
  );
  return [...installed, ...missing.map((id) => notYetInstalled(id, enabledByUser[id] !== true, machine))];
}

/** A plugin that only the settings turn on has no record, and no folder yet. */
function notYetInstalled(id: string, byProject: boolean, machine: Machine): InstalledCopy {
  const { name, marketplace } = splitId(id);
  return {
    name,
    id,
    // Droid ends each of the two names with a hash.
    dir: path.join(configDir(machine), 'plugins/cache', `${marketplace}-*`, `${name}-*`),
    how: 'cached',
    remote: true,
    enabled: true,
    byProject,
    update: [plugin('install', id, '--scope', byProject ? 'project' : 'user')],
    enable: turn(id, true),
    remove: turn(id, false),
  };
}

const turn = (id: string, on: boolean) =>
  `Set "${id}" to ${on} under enabledPlugins in .factory/settings.json, in this project or your home folder.`;
