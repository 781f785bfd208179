import path from 'node:path';
import type { JsonObject } from '../model/hook.ts';
import { asObject, asText, isObject, mergeDeep } from '../model/json.ts';
import { type ComponentKind, type Plugin, RUNTIME_DIR, type SourceFile } from '../model/plugin.ts';
import { type Page, readPage, writePage } from './front-matter.ts';
import { jsonFile } from './manifest.ts';
import type { HostFile } from './types.ts';

/** A skill, agent or command, wherever Claude would find it. */
export interface Component {
  kind: Exclude<ComponentKind, 'mcp'>;
  /** Without folders: `commands/git/sync.md` is `git-sync`. */
  name: string;
  file: SourceFile;
}

/** What Claude fills in with the plugin's folder. */
export const ROOT_PLACEHOLDER = '${CLAUDE_PLUGIN_ROOT}';
const MCP_FILE = '.mcp.json';
const ROOT = /\$\{?CLAUDE_PLUGIN_ROOT\b/;
const ARGUMENTS_NOTE = 'The ARGUMENTS placeholder stands for the text that the user gave with this request.';
const INLINE_SHELL = /(^|\s)!`[^`\n]+`|^```!/m;

/** A plugin's source is laid out as a Claude plugin, so Claude's manifest says where its components are. */
const REFERENCE_HOST_NAME = 'claude';
export const REFERENCE_MANIFEST = '.claude-plugin/plugin.json';

/** The fields that the author wrote under `manifest.claude`. */
export const referenceFields = (plugin: Plugin): JsonObject => plugin.manifest[REFERENCE_HOST_NAME] ?? {};

/** The components that ship to a host: those in the usual folders, and at paths that `manifest.claude` names. */
export function componentsOf(plugin: Plugin, host: string): Component[] {
  const pages = plugin.files.filter((file) => file.path.endsWith('.md') && file.hosts.includes(host));
  const found = new Map<SourceFile, Component>();
  for (const kind of ['skills', 'agents', 'commands'] as const) {
    const named = namedPaths(plugin, kind);
    // Named skills add to the usual folder, while agents and commands replace it.
    for (const base of kind === 'skills' || !named.length ? [kind, ...named] : named) {
      for (const file of pages) {
        const name = nameUnder(base, file.path, kind);
        if (name !== undefined && !found.has(file)) found.set(file, { kind, name: name || plugin.meta.name, file });
      }
    }
  }
  return [...found.values()];
}

/** Where a server of the registry's `mcp` is bundled to. */
export const bundledServerPath = (name: string): string => `${RUNTIME_DIR}/mcp/${name}.cjs`;

/**
 * The plugin's servers, in Claude's form: those of `.mcp.json`, of `manifest.claude.mcpServers`, which is inline or
 * names files, and of the registry's `mcp`.
 */
export function mcpServersOf(plugin: Plugin, host?: string): JsonObject {
  const read = (wanted: string): unknown => {
    const file = plugin.files.find((each) => each.path === wanted && (!host || each.hosts.includes(host)));
    try {
      return JSON.parse(file?.content.toString() ?? '{}');
    } catch {
      // Lint reports it.
      return {};
    }
  };
  const inline = [referenceFields(plugin).mcpServers].flat().filter(isObject);
  const configs = [...[MCP_FILE, ...namedPaths(plugin, 'mcpServers')].map(read), ...inline].map(asObject);
  return Object.assign({}, ...configs.map((config) => asObject(config.mcpServers ?? config)), bundledServers(plugin));
}

function bundledServers({ mcp }: Plugin): JsonObject {
  const servers = Object.entries(mcp).map(([name, { env }]) => [
    name,
    { command: 'node', args: [`${ROOT_PLACEHOLDER}/${bundledServerPath(name)}`], ...(env && { env }) },
  ]);
  return Object.fromEntries(servers);
}

/** `files`, with every server in `.mcp.json`. The author's own file stays as it is if no server is declared elsewhere. */
export function withAllServers(files: HostFile[], plugin: Plugin, host: string): HostFile[] {
  const hasOthers = referenceFields(plugin).mcpServers || Object.keys(plugin.mcp).length;
  return hasOthers ? withMcpServers(files, mcpServersOf(plugin, host)) : files;
}

/** `files` with these servers as their `.mcp.json`, in place of the author's. With undefined, they have no such file. */
export function withMcpServers(files: HostFile[], mcpServers: JsonObject | undefined): HostFile[] {
  const others = files.filter((file) => file.path !== MCP_FILE);
  return mcpServers ? [...others, jsonFile(MCP_FILE, { mcpServers })] : others;
}

/** A copy of MCP settings, with the host's own text in place of each of these placeholders of Claude's. */
export function replacePlaceholders(settings: JsonObject, own: Record<string, string>): JsonObject {
  return JSON.parse(JSON.stringify(settings).replace(/\$\{\w+\}/g, (placeholder) => own[placeholder] ?? placeholder));
}

/**
 * `files` for a host that reads only `skills/<name>/SKILL.md`, `agents/<name>.md` and `commands/<name>.md`, with
 * strict front matter, and that fills in nothing. A page that needs no change keeps its bytes.
 */
export function plainComponents(files: SourceFile[], plugin: Plugin, host: string): HostFile[] {
  const components = componentsOf(plugin, host);
  const loaded = new Set(components.map(({ file }) => file.path));
  // Claude ignores the usual folder when the manifest names another.
  const kept = files.filter((file) => loaded.has(file.path) || !/^(agents|commands)\/[^/]+\.md$/.test(file.path));
  const output = new Map<string, HostFile>(kept.map((file) => [file.path, file]));
  for (const component of components) {
    const { kind, name, file } = component;
    let target = kind === 'skills' ? `skills/${name}/SKILL.md` : `${kind}/${name}.md`;
    while (target !== file.path && output.has(target)) target = target.replace(/(\/SKILL)?\.md$/, '-2$&');
    const from = file.path.slice(0, -'SKILL.md'.length);
    for (const other of kind === 'skills' && target !== file.path && from ? plugin.files : []) {
      if (!other.path.startsWith(from) || !other.hosts.includes(host)) continue;
      const copy = `${path.posix.dirname(target)}/${other.path.slice(from.length)}`;
      output.set(copy, { ...other, path: copy });
    }
    output.set(target, { ...file, path: target, content: plainPage(component) });
  }
  return [...output.values()];
}

/** The body of a page from `plainComponents`, for a host that does fill in arguments and so needs no note on them. */
export function withoutArgumentsNote(body: string): string {
  const note = `\n> ${ARGUMENTS_NOTE}\n\n`;
  return body.startsWith(note) ? body.slice(note.length) : body;
}

/** What a page leaves to Claude, which no other host does for it. */
export function claudeOnlyParts(body: string): string[] {
  return [
    ...(ROOT.test(body) ? ['fills in CLAUDE_PLUGIN_ROOT'] : []),
    ...(INLINE_SHELL.test(body) ? ['runs its inline `!` commands'] : []),
  ];
}

/** Claude's manifest, for a plugin whose scripts read their version from it. Else nothing. */
export function manifestForScripts(plugin: Plugin): HostFile[] {
  const runsScripts = plugin.hooks.some(({ action }) => action.kind === 'script' || action.kind === 'command');
  const isRead =
    runsScripts && plugin.files.some((file) => !file.path.endsWith('.md') && file.content.includes('.claude-plugin'));
  return isRead ? [jsonFile(REFERENCE_MANIFEST, mergeDeep({ ...plugin.meta }, referenceFields(plugin)))] : [];
}

function plainPage({ kind, name, file }: Component): Buffer | string {
  const { fields, body, strict } = readPage(file.content.toString());
  const fixed: Page['fields'] = {};
  // `[file]` is a list to YAML, and a host that wants text then drops the whole page.
  const hint = fields['argument-hint'];
  if (Array.isArray(hint)) fixed['argument-hint'] = `[${hint.join(', ')}]`;
  if (kind !== 'commands' && !asText(fields.description))
    fixed.description = /^[#\s]*(\S.{0,199})/.exec(body)?.[1] ?? name;
  // Only Claude paints an agent, and others log a warning for it.
  if (kind === 'agents' && 'color' in fields) fixed.color = undefined;
  const notes = notesFor(kind, body);
  if (strict && !notes && !Object.keys(fixed).length) return file.content;
  return writePage({ fields: { ...(kind !== 'commands' && { name }), ...fields, ...fixed }, body: notes + body });
}

/** A host tells the model a skill's folder, and no more. The install path is unknown here, so the model works it out. */
function notesFor(kind: Component['kind'], body: string): string {
  const above = kind === 'skills' ? 'two levels' : 'one level';
  const notes = [
    kind !== 'agents' &&
      ROOT.test(body) &&
      `CLAUDE_PLUGIN_ROOT is not set. Wherever it appears, write the path of the folder ${above} above this skill's base directory.`,
    body.includes('CLAUDE_SKILL_DIR') &&
      "CLAUDE_SKILL_DIR is not set. Wherever it appears, write this skill's base directory.",
    body.includes('$ARGUMENTS') && ARGUMENTS_NOTE,
    kind !== 'agents' &&
      INLINE_SHELL.test(body) &&
      'Commands marked with `!` have not been run. Run them first, and read their output in their place.',
  ].filter(Boolean);
  return notes.length ? `\n${notes.map((note) => `> ${note}\n`).join('')}\n` : '';
}

function namedPaths(plugin: Plugin, key: string): string[] {
  const named = [referenceFields(plugin)[key]].flat().filter((each) => typeof each === 'string');
  return named.map((each) => path.posix.normalize(each).replace(/\/$/, ''));
}

function nameUnder(base: string, file: string, kind: Component['kind']): string | undefined {
  const prefix = base === '.' ? '' : `${base}/`;
  if (file === base) return path.posix.basename(file, '.md');
  if (!file.startsWith(prefix)) return undefined;
  const rest = file.slice(prefix.length);
  if (kind !== 'skills') return rest.slice(0, -'.md'.length).replaceAll('/', '-');
  return rest === 'SKILL.md' ? path.posix.basename(prefix) : /^([^/]+)\/SKILL\.md$/.exec(rest)?.[1];
}
