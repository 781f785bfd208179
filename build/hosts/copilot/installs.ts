import path from 'node:path';
import {
  allHooksDisabled,
  installFromMarketplace,
  listedFolder,
  pluginCommand,
  splitId,
} from '../../adapter/installs/marketplaces.ts';
import { foldersIn, mergedSetting, namesIn, objectAt, readJson } from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { asText } from '../../model/json.ts';

const DIRECT = '_direct';
const MARKETPLACES = ['.', '.plugin', '.github/plugin', '.claude-plugin'].map((dir) => `${dir}/marketplace.json`);
const PROJECT_SETTINGS = ['.claude', '.github/copilot'].flatMap((dir) => [
  `${dir}/settings.json`,
  `${dir}/settings.local.json`,
]);

const plugin = pluginCommand('copilot');
const configDir = ({ env, home }: Machine) => env.COPILOT_HOME || path.join(home, '.copilot');
const settingsFiles = (machine: Machine) => [
  path.join(configDir(machine), 'settings.json'),
  ...PROJECT_SETTINGS.map((file) => path.join(machine.project, file)),
];

export const installs: Installs = {
  // Its config.json lists installs too, but it is never opened: where there is no keychain, it holds the login.
  copies(machine) {
    const inPlace = live(machine);
    return [...inPlace, ...cached(machine, inPlace)];
  },
  install: installFromMarketplace(plugin, 'install'),
  settings: (machine) => [
    ...settingsFiles(machine),
    ...[path.join(configDir(machine), 'hooks'), path.join(machine.project, '.github/hooks')].flatMap((dir) =>
      namesIn(dir, machine).flatMap((name) => (name.endsWith('.json') ? path.join(dir, name) : [])),
    ),
  ],
  dataDirs(machine, name, copies) {
    const data = path.join(configDir(machine), 'plugin-data');
    // A direct install's folder is named by a digest, so any of them may be its own.
    return copies.flatMap(({ id }) =>
      id === `${name}@`
        ? foldersIn(path.join(data, DIRECT)).map((digest) => path.join(data, DIRECT, digest))
        : path.join(data, splitId(id).marketplace, name),
    );
  },
  switchedOff: (machine) => allHooksDisabled(settingsFiles(machine), machine),
  // The settings say nothing of a direct install, or of a copy that another project had fetched.
  unseen: (machine, copies) =>
    copies.flatMap(({ id }) => (id in enabledPlugins(machine) ? [] : `whether ${id} is enabled`)),
};

const commands = (id: string) => ({ enable: plugin('enable', id), remove: plugin('uninstall', id) });
const enabledPlugins = (machine: Machine) => mergedSetting(settingsFiles(machine), 'enabledPlugins', machine);
const isByProject = (id: string, machine: Machine) =>
  Boolean(enabledPlugins(machine)[id]) &&
  !mergedSetting(settingsFiles(machine).slice(0, 1), 'enabledPlugins', machine)[id];

/** A local marketplace's plugins are never copied, and only the settings record them. */
function live(machine: Machine): InstalledCopy[] {
  const marketplaces = mergedSetting(settingsFiles(machine), 'extraKnownMarketplaces', machine);
  return Object.entries(enabledPlugins(machine)).flatMap(([id, enabled]) => {
    const { name, marketplace } = splitId(id);
    const source = objectAt(marketplaces, marketplace, 'source');
    if (source.source !== 'directory') return [];
    const root = path.resolve(machine.project, asText(source.path) ?? '');
    const dir = listedFolder(root, MARKETPLACES, name, machine) ?? (namesIn(root).length ? undefined : root);
    if (!dir) return [];
    const state = { enabled: enabled === true, byProject: isByProject(id, machine) };
    return { name, id, dir, how: 'in place', ...state, update: [], ...commands(id) };
  });
}

function cached(machine: Machine, inPlace: InstalledCopy[]): InstalledCopy[] {
  const root = path.join(configDir(machine), 'installed-plugins');
  const enabled = enabledPlugins(machine);
  const onDisk = foldersIn(root, machine).flatMap((marketplace) =>
    foldersIn(path.join(root, marketplace), machine).map((folder) => `${folder}@${marketplace}`),
  );
  // The settings may turn on a plugin that was not fetched yet.
  const awaited = Object.keys(enabled).filter((id) => enabled[id] && splitId(id).marketplace);
  // A local marketplace takes the place of a cached one of its name.
  const places = [...new Set([...onDisk, ...awaited])].filter((id) => !inPlace.some((copy) => copy.id === id));
  return places.map((place) => {
    const { name: folder, marketplace } = splitId(place);
    const dir = path.join(root, marketplace, folder);
    const direct = marketplace === DIRECT;
    // A direct install from a repository is in a folder named after that.
    const name = (direct && asText(readJson(path.join(dir, 'plugin.json')).name)) || folder;
    // With a bare name, Copilot's commands would pick a marketplace's plugin of that name instead.
    const id = `${name}@${direct ? '' : marketplace}`;
    const state = {
      enabled: enabled[id] !== false,
      byProject: isByProject(id, machine),
    };
    return { name, id, dir, how: 'cached', remote: !direct, ...state, update: [plugin('update', id)], ...commands(id) };
  });
}
