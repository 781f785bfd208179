import path from 'node:path';
import { installFromMarketplace, pluginCommand, splitId } from '../../adapter/installs/marketplaces.ts';
import { latestVersionIn, objectAt, realPath } from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { asObject, mergeDeep } from '../../model/json.ts';
import { codexHome, configFile, readConfig } from './config.ts';

const OPEN_PLUGINS = 'Start `codex` in this folder, and open /plugins. It copies the plugin in if its version is new.';

const plugin = pluginCommand('codex');

export const installs: Installs = {
  copies,
  install: installFromMarketplace(plugin, 'add'),
  settings: (machine) =>
    [codexHome(machine), path.join(machine.project, '.codex')].map((dir) => path.join(dir, 'hooks.json')),
  dataDirs: (machine, _name, installed) =>
    installed.map(({ id }) => path.join(codexHome(machine), 'plugins/data', id.replace('@', '-'))),
  trustsProject: (machine) =>
    objectAt(readConfig(machine), 'projects', realPath(machine.project)).trust_level === 'trusted',
  switchedOff: (machine) =>
    ['hooks', 'plugins']
      .filter((feature) => asObject(readConfig(machine).features)[feature] === false)
      .map((feature) => ({
        message: `${configFile(machine)} turns the feature "${feature}" off.`,
        fix: `Run \`codex features enable ${feature}\`.`,
      })),
};

/** Codex always runs its own copy, even of a local marketplace's plugin. */
function copies(machine: Machine): InstalledCopy[] {
  const own = readConfig(machine);
  const ofProject = readConfig({ ...machine, env: { CODEX_HOME: path.join(machine.project, '.codex') } });
  const { plugins, marketplaces } = mergeDeep(own, ofProject);
  return Object.entries(asObject(plugins)).map(([id, record]) => {
    const { name, marketplace } = splitId(id);
    const remote = objectAt(marketplaces, marketplace).source_type === 'git';
    const byProject = !(id in asObject(own.plugins));
    const refresh = remote ? [plugin('marketplace', 'upgrade', marketplace)] : [];
    return {
      name,
      id,
      // An install removes earlier versions, so there are several only after one was cut short.
      dir: latestVersionIn(path.join(codexHome(machine), 'plugins/cache', marketplace, name), machine),
      how: 'cached',
      remote,
      enabled: asObject(record).enabled !== false,
      byProject,
      // `plugin add` would turn the project's plugin on in all of the user's folders.
      update: byProject ? (remote ? refresh : OPEN_PLUGINS) : [...refresh, plugin('add', id)],
      enable: plugin('add', id),
      remove: plugin('remove', id),
    };
  });
}
