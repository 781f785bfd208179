import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { asList, readJson, withProjectFirst } from '../../adapter/installs/records.ts';
import type { Command, InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { HOOK_LIST_PATH } from '../../model/hook-list.ts';
import { asObject, asText } from '../../model/json.ts';

const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

export const installCommand = (spec: string): Command => ['opencode', 'plugin', '--global', spec];

/** An item of the config's `plugin` is a package's spec or path, or a list of that and its options. */
export const specIn = (entry: unknown): string => asText([entry].flat()[0]) ?? '';

export const installs: Installs = {
  copies(machine) {
    const all = [
      ...userConfigs(machine).flatMap((file) => copiesIn(file, false, machine)),
      ...projectConfigs(machine).flatMap((file) => copiesIn(file, true, machine)),
    ];
    // A package that several files list loads once, as the last has it.
    return withProjectFirst([...new Map(all.map((copy) => [copy.id, copy])).values()]);
  },
  install: ({ dir }) => [installCommand(dir)],
  // Its hooks are code, which no settings file can wire.
  settings: () => [],
  switchedOff: ({ env }) =>
    isOn(env.OPENCODE_PURE)
      ? [{ message: 'OPENCODE_PURE is set, so OpenCode loads no plugin.', fix: 'Unset it.' }]
      : [],
  // It never asks.
  trustsProject: ({ env }) => !isOn(env.OPENCODE_DISABLE_PROJECT_CONFIG),
};

const isOn = (flag = '') => /^(true|1)$/i.test(flag);

function userConfigs({ home, env }: Machine): string[] {
  const own = path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode');
  const folders = [own, path.join(home, '.opencode'), ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])];
  return [path.join(own, 'config.json'), ...configsIn(folders), ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : [])];
}

const projectConfigs = ({ project }: Machine) => configsIn([project, path.join(project, '.opencode')]);
const configsIn = (folders: string[]) => folders.flatMap((dir) => CONFIG_NAMES.map((name) => path.join(dir, name)));

function copiesIn(file: string, byProject: boolean, machine: Machine): InstalledCopy[] {
  return asList(readJson(file, machine).plugin).flatMap((entry): InstalledCopy[] => {
    const spec = specIn(entry);
    // A URL may hold a password, and is printed.
    const shown = spec.replace(/(:\/\/)[^/@]*:[^/@]*@/, '$1');
    const common = { enabled: true, byProject, enable: `Add it to "plugin" in ${file}.` };
    const remove = `Remove ${shown} from "plugin" in ${file}.`;
    const local = localPath(spec, file);
    // A project's own hooks are listed too, as a file.
    if (local && /\.[cm]?[jt]s$/.test(local)) return [];
    if (local) return [{ ...common, name: nameOf(local), id: local, dir: local, how: 'in place', update: [], remove }];

    const { cache, dir } = cachedPackage(spec, machine);
    // OpenCode never updates a package that it has fetched, and fetches a missing one at its next start.
    const commands = [['rm', '-r', cache], ...(byProject ? [] : [installCommand(spec)])];
    const update = shown === spec ? commands : "Delete its folder in OpenCode's cache of packages.";
    return [{ ...common, name: nameOf(dir), id: shown, dir, how: 'cached', remote: true, update, remove }];
  });
}

function localPath(spec: string, file: string): string | undefined {
  if (spec.startsWith('file://')) return fileURLToPath(spec);
  return spec.startsWith('.') || path.isAbsolute(spec) ? path.resolve(path.dirname(file), spec) : undefined;
}

/** Each spec has a folder of its own, in which npm has installed it. */
function cachedPackage(spec: string, machine: Machine): { cache: string; dir: string } {
  const packages = path.join(machine.env.XDG_CACHE_HOME || path.join(machine.home, '.cache'), 'opencode/packages');
  const [, named, version] = /^((?:@[\w.-]+\/)?[\w.-]+)(@.*)?$/.exec(spec) ?? [];
  const folder = named && !version ? `${spec}@latest` : spec;
  const cache = path.join(packages, process.platform === 'win32' ? folder.replace(/[<>:"|?*]/g, '_') : folder);
  const [installed = ''] = Object.keys(asObject(readJson(path.join(cache, 'package.json')).dependencies));
  return { cache, dir: path.join(cache, 'node_modules', named ?? installed) };
}

const nameOf = (dir: string) =>
  asText(readJson(path.join(dir, HOOK_LIST_PATH)).plugin) ??
  asText(readJson(path.join(dir, 'package.json')).name) ??
  path.basename(dir);
