import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { asList, foldersIn, type Replaces, readJson, realPath, withProjectFirst } from '../installs/records.ts';
import type { InstalledCopy, Machine } from '../installs/types.ts';
import type { ExtensionFormat } from './config.ts';

/** The extensions in the host's `configDir`, and those that the project's settings run. */
export const extensionCopies = (
  format: ExtensionFormat,
  configDir: string,
  machine: Machine,
  replaces?: Replaces,
): InstalledCopy[] =>
  withProjectFirst(
    [...inProjectSettings(format, machine), ...installed(format, path.join(configDir, 'extensions'), machine)],
    replaces,
  );

export const handlersOf = (group: unknown) => asList(asObject(group).hooks).map(asObject);
export const handlersIn = (settings: JsonObject) =>
  Object.values(asObject(settings.hooks)).flatMap(asList).flatMap(handlersOf);

/** The built extensions whose handlers `enable` has put in the project's settings. */
function inProjectSettings(format: ExtensionFormat, machine: Machine): InstalledCopy[] {
  const settings = readJson(path.join(machine.project, format.settingsFile), machine);
  const folders = handlersIn(settings).map(format.folderOf);
  return [...new Set(folders)].flatMap((folder) => {
    const dir = path.join(machine.project, folder);
    const name = folder.includes('/') && asText(readJson(path.join(dir, format.manifest)).name);
    if (!name) return [];
    const enable = ['hookwright', 'enable', '--host', format.program, '--plugin', name];
    const commands = { update: [], enable, remove: [...enable, '--off'] };
    return { name, id: dir, dir, how: 'in place', enabled: true, byProject: true, ...commands };
  });
}

function installed(format: ExtensionFormat, root: string, machine: Machine): InstalledCopy[] {
  const extensions = (...args: string[]) => [format.program, 'extensions', ...args];
  const enablement = readJson(path.join(root, 'extension-enablement.json'), machine);
  return foldersIn(root, machine).map((folder) => {
    const record = readJson(path.join(root, folder, `.${format.program}-extension-install.json`), machine);
    const source = asText(record.source);
    const linked = record.type === 'link' && source;
    const dir = linked || path.join(root, folder);
    const name = asText(readJson(path.join(dir, format.manifest)).name) ?? folder;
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
