import fs from 'node:fs';
import path from 'node:path';
import {
  allHooksDisabled,
  installFromMarketplace,
  listedFolder,
  pluginCommand,
  splitId,
} from '../../adapter/installs/marketplaces.ts';
import {
  asList,
  foldersIn,
  latestVersionIn,
  mergedSetting,
  objectAt,
  readJson,
  realPath,
} from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { asObject, asText } from '../../model/json.ts';

/** Plugins that Claude Code loads from elsewhere have one of these in place of a marketplace. */
const NO_MARKETPLACE = ['builtin', 'inline', 'skills-dir'];

const plugin = pluginCommand('claude');
const configDir = ({ env, home }: Machine) => env.CLAUDE_CONFIG_DIR || path.join(home, '.claude');
const pluginsDir = (machine: Machine) =>
  machine.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || path.join(configDir(machine), 'plugins');

const settings = (machine: Machine) => [
  path.join(configDir(machine), 'settings.json'),
  ...['settings.json', 'settings.local.json'].map((name) => path.join(machine.project, '.claude', name)),
];

export const installs: Installs = {
  settings,
  copies: (machine) => [...fromMarketplaces(machine), ...inSkillFolders(machine)],
  install: installFromMarketplace(plugin, 'install'),
  dataDirs: (machine, name, installed) =>
    [...installed.map(({ id }) => id), `${name}@inline`].map((id) =>
      path.join(pluginsDir(machine), 'data', id.replace(/[^\w-]/g, '-')),
    ),
  switchedOff: (machine) => allHooksDisabled(settings(machine), machine),
  unseen: ({ env }) => (env.CLAUDE_CODE_PLUGIN_SEED_DIR ? ['the plugins in CLAUDE_CODE_PLUGIN_SEED_DIR'] : []),
  bookkeeping: /^\.(orphaned_at|in_use)/,
};

function fromMarketplaces(machine: Machine): InstalledCopy[] {
  const read = (name: string) => readJson(path.join(pluginsDir(machine), name), machine);
  const [known, installed] = [read('known_marketplaces.json'), asObject(read('installed_plugins.json').plugins)];
  const declared = mergedSetting(settings(machine), 'extraKnownMarketplaces', machine);
  const enabled = mergedSetting(settings(machine), 'enabledPlugins', machine);
  const enabledByUser = mergedSetting(settings(machine).slice(0, 1), 'enabledPlugins', machine);

  return Object.keys({ ...installed, ...enabled }).flatMap((id) => {
    const { name, marketplace } = splitId(id);
    const all = asList(installed[id]).map(asObject);
    // A plugin loads once, however many scopes hold it. Another project's record does not count here.
    const found =
      all.find(({ projectPath }) => projectPath && realPath(String(projectPath)) === realPath(machine.project)) ??
      all.find(({ projectPath }) => !projectPath);
    // One that only the settings turn on has no record.
    if (NO_MARKETPLACE.includes(marketplace) || (!found && !enabled[id])) return [];
    const record = found ?? {};
    const byProject = Boolean(enabled[id]) && !enabledByUser[id];

    const source = asObject(objectAt(declared, marketplace).source ?? objectAt(known, marketplace).source);
    const folder = asText(source.path) ?? asText(objectAt(known, marketplace).installLocation);
    const root = source.source === 'directory' && folder && path.resolve(machine.project, folder);
    const relative = asText(asObject(record.entryDeclarations).relativeSource);
    // It records a cached copy of a local marketplace's plugin, and then runs the original.
    const original =
      root &&
      (listedFolder(root, ['.claude-plugin/marketplace.json'], name, machine) ??
        (relative && path.resolve(root, relative)));
    const cache = path.join(pluginsDir(machine), 'cache', marketplace, name);
    const isCurrent = (dir: string) => !fs.existsSync(path.join(dir, '.orphaned_at'));
    const scope = record.projectPath || (!found && byProject) ? ['--scope', String(record.scope ?? 'project')] : [];
    const command = (verb: string, ...flags: string[]) => plugin(verb, id, ...scope, ...flags);
    // `plugin update` does nothing while the version is the same.
    const reinstall = [
      plugin('marketplace', 'update', marketplace),
      ...(found ? [command('uninstall', '--keep-data')] : []),
      command('install'),
    ];
    const dir = original || (asText(record.installPath) ?? latestVersionIn(cache, machine, isCurrent));
    // A headless session fetches and runs a project's plugin, but any other runs it only once it is installed.
    const isHeadlessOnly = !found && !original && byProject && fs.existsSync(dir);
    return {
      name,
      id,
      dir,
      how: original ? 'in place' : 'cached',
      remote: !original,
      enabled: Boolean(enabled[id]) && !isHeadlessOnly,
      byProject,
      update: original ? [] : reinstall,
      enable: command(isHeadlessOnly ? 'install' : 'enable'),
      remove: command('uninstall'),
    };
  });
}

/** A whole plugin in a folder of skills loads with no install. */
function inSkillFolders(machine: Machine): InstalledCopy[] {
  const enabled = mergedSetting(settings(machine), 'enabledPlugins', machine);
  const own = path.join(configDir(machine), 'skills');
  return [...new Set([own, path.join(machine.project, '.claude/skills')])].flatMap((skills) =>
    foldersIn(skills, machine).flatMap((folder) => {
      const dir = path.join(skills, folder);
      const name = asText(readJson(path.join(dir, '.claude-plugin/plugin.json'), machine).name);
      if (!name) return [];
      const id = `${name}@skills-dir`;
      const commands = { update: [], enable: plugin('enable', id), remove: `Delete ${dir}.` };
      return { name, id, dir, how: 'in place', enabled: enabled[id] !== false, byProject: skills !== own, ...commands };
    }),
  );
}
