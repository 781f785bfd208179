import path from 'node:path';
import {
  asList,
  foldersIn,
  mergedSetting,
  readJson,
  realPath,
  withProjectFirst,
} from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { asObject, asText } from '../../model/json.ts';

const MANIFEST = 'gemini-extension.json';
const RECORD = '.gemini-extension-install.json';

const extensions = (...args: string[]) => ['gemini', 'extensions', ...args];
const configDir = ({ env, home }: Machine) => path.join(env.GEMINI_CLI_HOME || home, '.gemini');
const settings = (machine: Machine) =>
  [configDir(machine), path.join(machine.project, '.gemini')].map((dir) => path.join(dir, 'settings.json'));

export const installs: Installs = {
  copies: (machine) => withProjectFirst([...inProjectSettings(machine), ...installed(machine)]),
  settings,
  install: ({ dir }) => [extensions('link', dir)],
  switchedOff: (machine) =>
    mergedSetting(settings(machine), 'hooksConfig', machine).enabled === false
      ? [{ message: 'hooksConfig.enabled is false.', fix: `Remove it from ${settings(machine).join(' or ')}.` }]
      : [],
  bookkeeping: /^\.(gemini-extension-install\.json|env)$/,
};

/** `enable` names each handler that it puts in the project's settings after the built extension's folder. */
function inProjectSettings(machine: Machine): InstalledCopy[] {
  const { hooks } = readJson(path.join(machine.project, '.gemini/settings.json'), machine);
  const handlers = Object.values(asObject(hooks))
    .flatMap(asList)
    .flatMap((group) => asList(asObject(group).hooks));
  const folders = handlers.map((handler) => path.posix.dirname(asText(asObject(handler).name) ?? ''));
  return [...new Set(folders)].flatMap((folder) => {
    const dir = path.join(machine.project, folder);
    const name = folder.includes('/') && asText(readJson(path.join(dir, MANIFEST)).name);
    if (!name) return [];
    const enable = ['hookwright', 'enable', '--host', 'gemini', '--plugin', name];
    const commands = { update: [], enable, remove: [...enable, '--off'] };
    return { name, id: dir, dir, how: 'in place', enabled: true, byProject: true, ...commands };
  });
}

function installed(machine: Machine): InstalledCopy[] {
  const root = path.join(configDir(machine), 'extensions');
  const enablement = readJson(path.join(root, 'extension-enablement.json'), machine);
  return foldersIn(root, machine).map((folder) => {
    const record = readJson(path.join(root, folder, RECORD), machine);
    const source = asText(record.source);
    const linked = record.type === 'link' && source;
    const dir = linked || path.join(root, folder);
    const name = asText(readJson(path.join(dir, MANIFEST)).name) ?? folder;
    const remove = extensions('uninstall', name);
    const ref = asText(record.ref);
    // `extensions update` does nothing while the version is the same.
    const reinstall = source ? [remove, extensions('install', source, ...(ref ? ['--ref', ref] : []))] : [];
    return {
      name,
      id: name,
      dir,
      how: linked ? 'linked' : 'cached',
      remote: Boolean(source) && !linked && record.type !== 'local',
      enabled: isEnabled(asList(asObject(enablement[name]).overrides).map(String), machine.project),
      update: linked ? [] : reinstall,
      // The user's scope would not lift a rule for this folder.
      enable: extensions('enable', name, '--scope', 'workspace'),
      remove,
    };
  });
}

/** A rule is a folder, with `!` before it to disable and `*` after it to cover what is below. The last match decides. */
function isEnabled(rules: string[], project: string): boolean {
  const here = `${realPath(project).replaceAll('\\', '/').replace(/^\/?/, '/')}/`;
  const rule = [...rules].reverse().find((each) => {
    const folder = each.replace(/^!|\*$/g, '');
    return each.endsWith('*') ? here.startsWith(folder) : here === folder;
  });
  return !rule?.startsWith('!');
}
