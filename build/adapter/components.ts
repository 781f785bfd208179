// Finds a plugin's skills, agents, commands and MCP servers. The source is laid out as a Claude plugin.
import path from 'node:path';
import type { JsonObject } from '../model/hook.ts';
import { asObject, asText, isObject } from '../model/json.ts';
import { type ComponentKind, type Plugin, RUNTIME_DIR, type SourceFile } from '../model/plugin.ts';
import { memoize } from '../util/memoize.ts';

export type PageKind = Exclude<ComponentKind, 'mcp'>;

/** A skill, agent or command, wherever Claude would find it. */
export interface Component {
  kind: PageKind;
  /** Without folders: `commands/git/sync.md` is `git-sync`. */
  name: string;
  /** Markdown, or for a command that the source has in no other form, TOML. */
  file: SourceFile;
  /** Front matter that the manifest gives, over the page's own. */
  overrides?: JsonObject;
  /** A TOML command of the same name, which the author keeps by hand. */
  twin?: SourceFile;
}

/** What Claude fills in with the plugin's folder. */
export const ROOT_PLACEHOLDER = '${CLAUDE_PLUGIN_ROOT}';
export const MCP_FILE = '.mcp.json';
export const SKILL_FILE = 'SKILL.md';
export const REFERENCE_MANIFEST = '.claude-plugin/plugin.json';
const REFERENCE_HOST_NAME = 'claude';

/** The fields that the author wrote under `manifest.claude`. */
export const referenceFields = (plugin: Plugin): JsonObject => plugin.manifest[REFERENCE_HOST_NAME] ?? {};

/** The components that ship to a host: those in the usual folders, and those that `manifest.claude` names. */
export function componentsOf(plugin: Plugin, host: string): Component[] {
  const files = plugin.files.filter((file) => file.hosts.includes(host));
  const pages = files.filter((file) => file.path.endsWith('.md'));
  const components = [...pagesInFolders(plugin, pages), ...mappedCommands(plugin, pages, host)];
  for (const file of files.filter((each) => isTomlCommand(each.path))) {
    const name = flatName(file.path.slice('commands/'.length));
    const same = components.filter((each) => each.name === name && each.kind !== 'agents');
    for (const each of same) each.twin = file;
    if (!same.length) components.push({ kind: 'commands', name, file });
  }
  return components;
}

/** The files in a folder of the plugin, at any depth. `folder` ends in a slash. */
export const filesBelow = ({ files }: Plugin, folder: string): SourceFile[] => byFolder(files).get(folder) ?? [];

// Each page asks on each host, and a search of all files would grow with the square of a plugin's size.
const byFolder = memoize((files: SourceFile[]) => {
  const folders = new Map<string, SourceFile[]>();
  for (const file of files) {
    for (let slash = file.path.indexOf('/'); slash >= 0; slash = file.path.indexOf('/', slash + 1)) {
      const folder = file.path.slice(0, slash + 1);
      if (!folders.has(folder)) folders.set(folder, []);
      folders.get(folder)?.push(file);
    }
  }
  return folders;
}, new WeakMap());

export const isTomlCommand = (file: string): boolean => /^commands\/.+\.toml$/.test(file);

/** Where a server of the registry's `mcp` is bundled to. */
export const bundledServerPath = (name: string): string => `${RUNTIME_DIR}/mcp/${name}.mjs`;

/** The plugin's servers as written, in Claude's form: those of `.mcp.json`, the manifest and the registry's `mcp`. */
export function mcpServersOf(plugin: Plugin, host?: string): JsonObject {
  const bundled = Object.entries(plugin.mcp).map(([name, { env }]) => [
    name,
    { command: 'node', args: [`${ROOT_PLACEHOLDER}/${bundledServerPath(name)}`], ...(env && { env }) },
  ]);
  return { ...serversUnder(plugin, 'mcpServers', MCP_FILE, host), ...Object.fromEntries(bundled) };
}

/** The servers of `usualFile`, and of the manifest's field `key`, which holds them or names more files. */
export function serversUnder(plugin: Plugin, key: string, usualFile: string, host?: string): JsonObject {
  const read = (wanted: string): unknown => {
    const file = plugin.files.find((each) => each.path === wanted && (!host || each.hosts.includes(host)));
    try {
      return file ? JSON.parse(new TextDecoder().decode(file.content)) : {};
    } catch {
      // Lint reports it.
      return {};
    }
  };
  const inline = [referenceFields(plugin)[key]].flat().filter(isObject);
  const configs = [...[usualFile, ...namedPaths(plugin, key)].map(read), ...inline].map(asObject);
  return Object.assign({}, ...configs.map((config) => asObject(config[key] ?? config)));
}

/** A copy of some settings, with each text in them changed. */
export function mapTexts(settings: JsonObject, change: (text: string) => string): JsonObject {
  return JSON.parse(JSON.stringify(settings), (_, value) => (typeof value === 'string' ? change(value) : value));
}

/** A copy of some settings, with the text that `own` gives in place of each of its placeholders. */
export const replacePlaceholders = (settings: JsonObject, own: Record<string, string>): JsonObject =>
  mapTexts(settings, (text) => text.replace(/\$\{\w+\}/g, (placeholder) => own[placeholder] ?? placeholder));

/** The paths in a field of `manifest.claude`, relative to the plugin. */
export function namedPaths(plugin: Plugin, key: string): string[] {
  return [referenceFields(plugin)[key]]
    .flat()
    .filter((each) => typeof each === 'string')
    .map(pathInPlugin);
}

/** A path as a manifest may spell it, such as `./team/`, in the form of a source file's. */
export const pathInPlugin = (written: string): string =>
  path.posix.normalize(written.replace(ROOT_PLACEHOLDER, '.').replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');

function pagesInFolders(plugin: Plugin, pages: SourceFile[]): Component[] {
  const found = new Map<SourceFile, Component>();
  const add = (kind: PageKind, base: string) => {
    for (const file of pages) {
      if (base !== '.' && !file.path.startsWith(base)) continue;
      const name = nameUnder(base, file.path, kind);
      if (name !== undefined && !found.has(file)) found.set(file, { kind, name: name || plugin.meta.name, file });
    }
  };
  // Named skills add to the usual folder, while agents and commands replace it.
  const folders = (kind: PageKind) => (kind in referenceFields(plugin) ? namedPaths(plugin, kind) : [kind]);
  for (const base of ['skills', ...namedPaths(plugin, 'skills'), ...folders('commands')]) add('skills', base);
  // With no other skill, a plugin may be one itself.
  if (!found.size && !referenceFields(plugin).skills) add('skills', SKILL_FILE);
  const skillFolders = [...found.keys()].map((file) => file.path.slice(0, -SKILL_FILE.length)).filter(Boolean);
  for (const kind of ['agents', 'commands'] as const) for (const base of folders(kind)) add(kind, base);
  // A folder of commands may hold a skill, whose other pages are no commands.
  const isPartOfSkill = ({ kind, file }: Component) =>
    kind === 'commands' && skillFolders.some((folder) => file.path.startsWith(folder));
  return [...found.values()].filter((each) => !isPartOfSkill(each));
}

/** The manifest's `commands` may be a mapping from names to `{ source }` or `{ content }`. */
function mappedCommands(plugin: Plugin, pages: SourceFile[], host: string): Component[] {
  return Object.entries(asObject(referenceFields(plugin).commands)).flatMap(([key, value]) => {
    const { source, content, description, argumentHint, allowedTools, model } = asObject(value);
    const name = flatName(key);
    const inline = { path: `${name}.inline`, source: plugin.registryFile, executable: false, hosts: [host] };
    const file =
      typeof content === 'string'
        ? { ...inline, content: Buffer.from(content) }
        : pages.find((page) => page.path === pathInPlugin(asText(source) ?? ''));
    const given = Object.entries({ description, 'argument-hint': argumentHint, 'allowed-tools': allowedTools, model });
    const overrides = Object.fromEntries(given.filter(([, field]) => field !== undefined));
    return file ? { kind: 'commands' as const, name, file, overrides } : [];
  });
}

function nameUnder(base: string, file: string, kind: PageKind): string | undefined {
  const prefix = base === '.' ? '' : `${base}/`;
  if (file === base) {
    if (kind !== 'skills') return flatName(path.posix.basename(file));
    return path.posix.basename(file) === SKILL_FILE ? nameUnder(path.posix.dirname(file), file, kind) : undefined;
  }
  if (!file.startsWith(prefix)) return undefined;
  const rest = file.slice(prefix.length);
  if (kind !== 'skills') return flatName(rest);
  return rest === SKILL_FILE ? path.posix.basename(prefix) : /^([^/]+)\/SKILL\.md$/.exec(rest)?.[1];
}

const flatName = (file: string): string => file.replace(/\.(md|toml)$/, '').replace(/[\\/]/g, '-');
