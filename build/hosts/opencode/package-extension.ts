import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { listedServers, pluginRoot, settingsToStart } from '../../adapter/bridge/mcp-servers.ts';
import { SERVER_LIST } from '../../adapter/bridge/paths.ts';
import type { JsonObject } from '../../model/hook.ts';
import { ownDataDir } from '../../util/user-folders.ts';
import type { Hooks, PluginInput, PluginModule } from './extension/api.ts';
import { type Project, projectOf } from './extension/project.ts';
import { show } from './extension/user.ts';
import { plainName } from './mcp-tools.ts';
import { type AgentPage, type CommandPage, PAGE_PLACEHOLDERS, PAGE_SUFFIX } from './pages.ts';

/** The build puts it in front of this code. */
declare const table: { plugin: string };

// An item of the config under one of these names would change OpenCode's own.
const OWN_AGENTS = ['build', 'plan', 'general', 'explore', 'compaction', 'title', 'summary'];
const OWN_COMMANDS = ['init', 'review'];

const inPlugin = (...parts: string[]) => path.join(pluginRoot(), ...parts);
const readJson = (file: string) => JSON.parse(fs.readFileSync(file, 'utf8'));

export default { id: table.plugin, server } satisfies PluginModule;

/**
 * What OpenCode loads of a package. A plugin that both the user and the project have installed is loaded twice, the
 * project's last. So each copy waits for `config`, which comes when all are loaded, and only the last one acts.
 */
async function server(input: PluginInput): Promise<Hooks> {
  const project = projectOf(input);
  const hooks: Hooks = {
    async config(config) {
      if (project.packages.get(table.plugin) !== hooks) return;
      project.config = config;
      // OpenCode would drop a plugin that throws, and tell nobody.
      const warn = (part: string) => (cause: Error) =>
        show(project, `The ${part} of the ${table.plugin} plugin did not load. Reinstall it. ${cause.message}`);
      Object.assign(hooks, await loadHooks(input).catch(warn('hooks')));
      await addComponents(project).catch(warn('components'));
    },
  };
  project.packages.set(table.plugin, hooks);
  return hooks;
}

async function loadHooks(input: PluginInput): Promise<Hooks> {
  const file = readJson(inPlugin('package.json')).exports['./hooks'];
  if (!file) return {};
  const { default: extension }: { default: PluginModule } = await import(pathToFileURL(inPlugin(file)).href);
  // All that its `config` does has been done.
  const { config, ...hooks } = await extension.server(input);
  return hooks;
}

async function addComponents(project: Project): Promise<void> {
  const { config } = project;
  if (fs.existsSync(inPlugin('skills')))
    config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), inPlugin('skills')] };
  for (const [name, command] of pagesIn<CommandPage>('commands', project))
    config.command = { ...config.command, [freeName(name, config.command, OWN_COMMANDS)]: command };
  for (const [name, agent] of pagesIn<AgentPage>('agents', project))
    config.agent = { ...config.agent, [freeName(name, config.agent, OWN_AGENTS)]: agentConfig(agent, project) };

  for (const [server, listed] of Object.entries(fs.existsSync(inPlugin(SERVER_LIST)) ? listedServers() : {})) {
    const isTaken = Object.keys(config.mcp ?? {}).some((other) => plainName(other) === plainName(server));
    const name = isTaken ? `plugin_${table.plugin}_${server}` : server;
    const settings = settingsToStart(listed, { host: 'opencode', plugin: table.plugin, projectDir: project.directory });
    config.mcp = { ...config.mcp, [name]: serverConfig(settings) };
    project.pluginServers.set(name, { plugin: table.plugin, server });
  }
}

/** By name, with the folders filled in. */
function pagesIn<Page>(folder: string, { directory }: Project): [string, Page][] {
  const folders = {
    [PAGE_PLACEHOLDERS.root]: pluginRoot(),
    [PAGE_PLACEHOLDERS.data]: ownDataDir('opencode', table.plugin, os.homedir),
    [PAGE_PLACEHOLDERS.project]: directory,
  };
  const fillIn = (_key: string, value: unknown) =>
    typeof value === 'string'
      ? value.replace(/\$\{\w+\}/g, (placeholder) => folders[placeholder] ?? placeholder)
      : value;
  const files = fs.existsSync(inPlugin(folder)) ? fs.readdirSync(inPlugin(folder)) : [];
  return files
    .filter((file) => file.endsWith(PAGE_SUFFIX))
    .map((file) => [
      file.slice(0, -PAGE_SUFFIX.length),
      JSON.parse(fs.readFileSync(inPlugin(folder, file), 'utf8'), fillIn),
    ]);
}

/** The plain name, or Claude's `plugin:name` if the user, another plugin or OpenCode has taken that. */
const freeName = (name: string, configured: JsonObject = {}, builtIn: string[]) =>
  Object.hasOwn(configured, name) || builtIn.includes(name) ? `${table.plugin}:${name}` : name;

function agentConfig({ limits, ...agent }: AgentPage, project: Project): JsonObject {
  if (!limits) return agent;
  return {
    ...agent,
    // OpenCode reads this when all plugins have added their servers. It only denies, so the user's own rules still hold.
    get permission() {
      const barredServers = Object.keys(project.config.mcp ?? {}).filter(
        (name) => !limits.servers.some((kept) => [name, project.pluginServers.get(name)?.server].includes(kept)),
      );
      const barred = limits.servers.includes('*') ? [] : barredServers.map((name) => `${plainName(name)}_*`);
      return Object.fromEntries([...limits.denied, ...barred].map((permission) => [permission, 'deny']));
    },
  };
}

function serverConfig({ command, args = [], env, cwd, url, headers, oauth, timeout }: JsonObject): JsonObject {
  if (url) return { type: 'remote', url, headers, oauth, timeout };
  return { type: 'local', command: [command, args].flat(), environment: env, cwd, timeout };
}
