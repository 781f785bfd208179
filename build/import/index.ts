import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_HOSTS, hostsNamed, REFERENCE_HOST } from '../hosts/index.ts';
import { SOURCE_FORMATS } from '../hosts/source-formats.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { asObject } from '../model/json.ts';
import { addNewFiles, type NewFile } from '../output/user-files.ts';
import type { SharedFile } from '../plan/types.ts';
import { type Build, buildInMemory, sortedUnique } from '../project/build.ts';
import { REGISTRY_FILE, registryIn, SOURCE_DIR } from '../source/registry/locate.ts';
import { isInside, relativePath } from '../util/paths.ts';
import { findIgnoredListings, layOut, outFor, skipIgnoredSettings, unignore } from './files/layout.ts';
import { reachOf, selectFiles } from './files/select.ts';
import { LOADED } from './files/used.ts';
import { importHooks, type NamedHook, startsOf } from './hooks/index.ts';
import { contextFilesOf, marketplaceMetadata, metadataFor } from './metadata.ts';
import { orNothing } from './options.ts';
import { registryText } from './registry.ts';
import { findOrigins } from './sources/find.ts';
import { readJsonIfValid } from './sources/json-file.ts';
import type { Origin } from './sources/origin.ts';
import { pageHooks, pagePaths, reportForeignPages } from './sources/pages.ts';
import { reportUnread } from './sources/unread.ts';

export interface ImportOptions {
  /** A plugin, a marketplace or a project's hooks. */
  from: string;
  /** The project to create the registry in. The default is the current folder. */
  dir?: string;
  hosts?: string[];
}

export interface ImportedPlugin {
  name: string;
  /** Relative to the project. */
  registry: string;
  /** False if its files were copied. */
  inPlace: boolean;
  hooks: { id: string; kind: string; repairs: string[]; off?: string }[];
  /** The files and folders of its repository that it does not seem to use, and that do not ship. */
  leftOut: string[];
  /** Its hand-written manifests and hooks files in the project. They stay as they are, and the build writes its own. */
  superseded: string[];
}

export interface ImportResult {
  plugins: ImportedPlugin[];
  /** The hosts that the plugins are built for. */
  hosts: string[];
  /** A marketplace still points at an original, and only `generate --force` points it at the built plugin. */
  needsForce: boolean;
  /** Warnings, about the original and from a trial build of the result. */
  diagnostics: Diagnostic[];
}

interface ImportJob {
  projectDir: string;
  hosts: string[];
  origins: Origin[];
  taken: Set<string>;
  diagnostics: Diagnostic[];
  /** The project's own keys, where the plugin's registry is the root one. */
  rootKeys?: JsonObject;
}

/** The fields of Claude's manifest that give a plugin something to do, beside its hooks. */
const ACTIVE_FIELDS = [
  'mcpServers',
  'lspServers',
  'outputStyles',
  'monitors',
  'commands',
  'dependencies',
  'experimental',
];

/** Writes a registry for an existing plugin. It only adds files, and takes them back if the result would not build. */
export async function importPlugins({ from, dir = '.', hosts: named }: ImportOptions): Promise<ImportResult> {
  const projectDir = fs.existsSync(dir) ? fs.realpathSync.native(dir) : path.resolve(dir);
  const existing = registryIn(path.join(projectDir, SOURCE_DIR));
  if (existing) {
    const at = { file: relativePath(projectDir, existing) };
    const fix = 'Import into another folder with -C, then move over what you need.';
    throw new HookwrightError([error('exists', 'This project has a registry already.', fix, at)]);
  }
  const diagnostics: Diagnostic[] = [];
  const sources = await findOrigins(path.resolve(projectDir, from), projectDir, diagnostics);
  const { origins } = sources;
  diagnostics.push(...reportUnread(sources, projectDir));
  const hosts = named ?? hostsOf(origins);
  const marketplace = sources.marketplace && marketplaceMetadata(sources.marketplace, diagnostics);
  const isWorkspace = marketplace && (origins.length > 1 || origins[0]?.root !== sources.dir);
  const projectKeys = {
    hosts: named || hosts.length > DEFAULT_HOSTS.length ? hosts : undefined,
    out: outFor(projectDir),
  };
  const rootKeys = isWorkspace ? undefined : { marketplace: marketplace?.name, ...projectKeys };
  const job: ImportJob = { projectDir, hosts, origins, taken: new Set(), diagnostics, rootKeys };

  const imported: Awaited<ReturnType<typeof importPlugin>>[] = [];
  for (const origin of origins) imported.push(await importPlugin(origin, job));
  const plugins = imported.map(({ plugin }) => plugin);
  const files: NewFile[] = imported.flatMap(({ added }) => added);
  if (isWorkspace) {
    const keys = { ...marketplace, ...projectKeys, plugins: plugins.map(({ name }) => name) };
    files.push({ path: `${SOURCE_DIR}/${REGISTRY_FILE}`, content: registryText(keys) });
  }
  const built = await addNewFiles(projectDir, [...unignore(projectDir, SOURCE_DIR, files), ...files], async () => {
    const { plan, diagnostics: found } = await trialBuild(projectDir, plugins, origins);
    const fix = 'Name a plugin with a hook, skill, agent, command or server, or the file that has the hooks.';
    const empty = origins
      .filter((_, index) => imported[index]?.isEmpty)
      .map(({ at }) => error('nothing-to-import', 'There is nothing here that would run.', fix, at));
    if (empty.length === origins.length) throw new HookwrightError([...sortedUnique(diagnostics), ...empty]);
    found.push(...empty.map((each): Diagnostic => ({ ...each, severity: 'warning' })));
    found.push(...findIgnoredListings(projectDir, plan.shared));
    const needsForce = plan.shared.some((file) => listsOriginal(file, projectDir));
    // Only the plan knows the names that the build makes up, such as skills/build/ for a command.
    return addNewFiles(projectDir, unignore(projectDir, plan.out, plan.files), async () => ({ found, needsForce }));
  });
  return { plugins, hosts, needsForce: built.needsForce, diagnostics: sortedUnique([...diagnostics, ...built.found]) };
}

/** If the build fails, the registries are taken back, so an error in one is reported at the original. */
async function trialBuild(projectDir: string, plugins: ImportedPlugin[], origins: Origin[]): Promise<Build> {
  try {
    return await buildInMemory(projectDir);
  } catch (cause) {
    if (!(cause instanceof HookwrightError)) throw cause;
    const errors = cause.diagnostics.filter(({ severity }) => severity === 'error');
    throw new HookwrightError(
      errors.map((fault) => {
        const fix = `${fault.fix} Nothing was imported, so make the change in the original, and import again.`;
        const original = origins[plugins.findIndex(({ registry }) => registry === fault.file)];
        return original ? error(fault.code, fault.message, fix, original.at) : { ...fault, fix };
      }),
    );
  }
}

/** The default hosts, and any other that the plugins were written for. */
function hostsOf(origins: Origin[]): string[] {
  const written = origins.flatMap((origin) => [origin, ...origin.twins].map(({ format }) => format.host.name));
  return hostsNamed([...DEFAULT_HOSTS, ...written]).map(({ name }) => name);
}

async function importPlugin(found: Origin, { projectDir, hosts, origins, taken, diagnostics, rootKeys }: ImportJob) {
  const origin = { ...found, hookMaps: [...found.hookMaps, ...pageHooks(found, projectDir)] };
  const { meta, options, manifest, borrowed } = metadataFor(origin, taken, diagnostics);
  diagnostics.push(...reportForeignPages(origin, projectDir));
  const reach = reachOf(origin);
  const hooks = importHooks(origin, hosts, reach, diagnostics);
  skipIgnoredSettings(hooks, hosts, projectDir);
  const starts = [...hooks.flatMap(({ keys }) => startsOf(keys)), { line: JSON.stringify(manifest) }];
  const selection = await selectFiles(origin, { starts, reach, origins }, diagnostics);

  const home = rootKeys ? SOURCE_DIR : `${SOURCE_DIR}/${meta.name}`;
  const { keys, copies } = await layOut(origin.root, { ...selection, borrowed }, home, projectDir);
  if (origin.extent === 'settings') {
    const message = 'These hooks stay in this file, so they will run twice where the plugin is installed too.';
    diagnostics.push(warning('still-wired', message, 'Remove them here once the plugin works.', origin.at));
  }
  const registry = `${home}/${REGISTRY_FILE}`;
  const plugin: ImportedPlugin = {
    name: meta.name,
    registry,
    inPlace: isInside(projectDir, origin.root),
    hooks: hooks.map(summaryOf),
    leftOut: selection.leftOut,
    superseded: supersededFiles(origin, projectDir),
  };
  const marketplace = rootKeys?.marketplace === meta.name ? undefined : rootKeys?.marketplace;
  const content = registryText(
    { ...meta, ...rootKeys, marketplace, ...keys, options, manifest: orNothing(manifest) },
    hooks,
  );
  const isEmpty =
    hooks.every(({ off }) => off) && !hasComponents(origin, selection.files, manifest[REFERENCE_HOST.name]);
  // The registry comes last, so that an import that is killed leaves no project that seems whole.
  return { plugin, isEmpty, added: [...copies, { path: registry, content }] };
}

function supersededFiles({ root, isPlugin, hookMaps }: Origin, projectDir: string): string[] {
  if (!isPlugin || !isInside(projectDir, root)) return [];
  const manifests = SOURCE_FORMATS.flatMap((format) => format.manifests).map((file) => path.join(root, file));
  const hookFiles = hookMaps.flatMap(({ file, owner }) => (owner ? [] : file.absolute));
  const files = [...manifests.filter((file) => fs.existsSync(file)), ...hookFiles];
  // A marketplace's entry may hold hooks too, and that file lives on.
  const own = files.filter((file) => path.basename(file) !== 'marketplace.json');
  return [...new Set(own.map((file) => relativePath(projectDir, file)))].sort();
}

/** Whether a marketplace of the project has an entry of its own for a plugin that is now built. */
function listsOriginal(shared: SharedFile, projectDir: string): boolean {
  const current = readJsonIfValid(path.join(projectDir, shared.path), projectDir)?.value;
  const names = [current?.plugins].flat().map((entry) => asObject(entry).name);
  const built = shared.update(undefined, { force: false, owns: () => false, wrote: () => false, diagnostics: [] });
  return [built?.plugins ?? []].flat().some((entry) => names.includes(asObject(entry).name));
}

function summaryOf({ id, keys, repairs, off }: NamedHook): ImportedPlugin['hooks'][number] {
  const kind =
    (['script', 'command', 'context'] as const).find((key) => keys[key]) ?? (keys.contextFile ? 'context' : 'native');
  return { id, kind, repairs, off };
}

function hasComponents(origin: Origin, files: Set<string>, fields: JsonObject = {}): boolean {
  const paths = [
    ...pagePaths(origin),
    ...LOADED.filter((each) => each !== 'hooks'),
    ...contextFilesOf(origin.format, origin.manifest, origin.root),
  ];
  const isLoaded = (file: string) => file === 'SKILL.md' || paths.some((each) => isInside(each, file));
  return ACTIVE_FIELDS.some((key) => key in fields) || [...files].some(isLoaded);
}
