import fs from 'node:fs';
import path from 'node:path';
import { asList, foldersIn, readJson, realPath, withProjectFirst } from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { HOOK_LIST_PATH } from '../../model/hook-list.ts';
import { asObject, asText } from '../../model/json.ts';
import { RUNTIME_DIR } from '../../model/plugin.ts';

const GIT_SOURCE =
  /^(?:git:(?!\/\/))?(?:(?:git\+)?\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+(?=\/))?[/:]([^@#]+?)(?:\.git)?\/?(?:[@#].*)?$/;
/** pi takes npm's short forms, as in `git:github:team/hooks`. With no site at all, it is GitHub. */
const SITES = new Map([
  ['github', 'github.com'],
  ['gitlab', 'gitlab.com'],
  ['bitbucket', 'bitbucket.org'],
]);
const SWITCH_ON = 'Run `pi config`, and switch its extension on.';

const fromHome = (file: string, { home }: Machine) => file.replace(/^~(?=$|[/\\])/, () => home);
const agentDir = (machine: Machine) => fromHome(machine.env.PI_CODING_AGENT_DIR || '~/.pi/agent', machine);

export const installs: Installs = {
  copies(machine) {
    const all = [
      ...copiesIn(agentDir(machine), false, machine),
      ...copiesIn(path.join(machine.project, '.pi'), true, machine),
    ];
    // A package that both settings files list loads once, as the project's has it.
    return withProjectFirst([...new Map(all.map((copy) => [copy.id, copy])).values()]);
  },
  install: ({ dir }) => [['pi', 'install', dir]],
  // Its hooks are code, which no settings file can wire.
  settings: () => [],
  trustsProject,
  bookkeeping: /^package-lock\.json$/,
};

/** The nearest folder that the user has decided on counts. */
function trustsProject(machine: Machine): boolean {
  const read = (name: string) => readJson(path.join(agentDir(machine), name), machine);
  const decisions = read('trust.json');
  for (let dir = realPath(machine.project); ; dir = path.dirname(dir)) {
    const decision = decisions[dir];
    if (typeof decision === 'boolean') return decision;
    if (dir === path.dirname(dir)) return read('settings.json').defaultProjectTrust === 'always';
  }
}

function copiesIn(base: string, byProject: boolean, machine: Machine): InstalledCopy[] {
  const file = path.join(base, 'settings.json');
  const settings = readJson(file, machine);
  const resolve = (source: string) => path.resolve(base, fromHome(source, machine));
  const packages = asList(settings.packages).map((entry): InstalledCopy => {
    const source = asText(entry) ?? String(asObject(entry).source);
    const fetched = npmFolder(source, base, byProject, machine) ?? gitFolder(source, base);
    const dir = fetched ?? resolve(source);
    // A URL may hold a password, and is printed.
    const id = fetched ? source.replace(/(:\/\/)[^/@]*:[^/@]*@/, '$1') : dir;
    const filters = asObject(entry).extensions;
    return {
      name: nameOf(dir),
      id,
      dir,
      how: fetched ? 'cached' : 'in place',
      remote: Boolean(fetched),
      enabled: !Array.isArray(filters) || filters.some((filter) => !/^[!-]/.test(String(filter))),
      byProject,
      update: fetched ? [['pi', 'update', id]] : [],
      enable: SWITCH_ON,
      remove: ['pi', 'remove', id, ...(byProject ? ['-l'] : [])],
    };
  });

  const loose = (dir: string, how: InstalledCopy['how'], remove: string): InstalledCopy => {
    return { name: nameOf(dir), id: dir, dir, how, enabled: true, byProject, update: [], enable: SWITCH_ON, remove };
  };
  const dropped = foldersIn(path.join(base, 'extensions'), machine)
    .map((folder) => path.join(base, 'extensions', folder))
    .map((dir) => loose(dir, 'cached', `Delete ${dir}.`));
  // `extensions` may name a plugin's folder or its one file. A project's own hooks are there too, with no package.json.
  const named = asList(settings.extensions)
    .map((entry) => resolve(String(entry)))
    .map((each) => (path.basename(path.dirname(each)) === RUNTIME_DIR ? path.resolve(each, '../..') : each))
    .filter((dir) => fs.existsSync(path.join(dir, 'package.json')))
    .map((dir) => loose(dir, 'in place', `Remove it from "extensions" in ${file}.`));
  return [...packages, ...dropped, ...named];
}

/** Earlier versions of pi installed the user's packages globally, and it still runs those. */
function npmFolder(source: string, base: string, byProject: boolean, { env }: Machine): string | undefined {
  const name = /^npm:(@?[^@]+)/.exec(source)?.[1];
  if (!name) return undefined;
  const roots = [path.join(base, 'npm'), ...(byProject ? [] : [globalNpmFolder(env)])];
  const folders = roots.map((root) => path.join(root, 'node_modules', name));
  return folders.find((folder) => fs.existsSync(folder)) ?? folders[0];
}

function gitFolder(source: string, base: string): string | undefined {
  const [, site, repository = ''] = (/^(git:|https?:|ssh:)/.test(source) && GIT_SOURCE.exec(source)) || [];
  if (!site) return undefined;
  // A repository's path has at least two parts, so `site` is its owner.
  if (!repository.includes('/')) return path.join(base, 'git/github.com', site, repository);
  return path.join(base, 'git', SITES.get(site) ?? site, repository);
}

function globalNpmFolder(env: Machine['env']): string {
  const prefix = env.NPM_CONFIG_PREFIX || env.npm_config_prefix;
  if (process.platform === 'win32') return prefix || path.join(env.APPDATA ?? '', 'npm');
  return path.join(prefix || path.resolve(process.execPath, '../..'), 'lib');
}

const nameOf = (dir: string) =>
  asText(readJson(path.join(dir, HOOK_LIST_PATH)).plugin) ??
  asText(readJson(path.join(dir, 'package.json')).name) ??
  path.basename(dir);
