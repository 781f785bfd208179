// A project's settings cannot turn an extension on, so they get its hooks and servers, which run from the built folder.
import { posix as path } from 'node:path';
import { asList, objectAt } from '../../adapter/installs/records.ts';
import { HOOKS_PATH } from '../../adapter/manifest.ts';
import { installFromClone } from '../../adapter/rollout/by-hand.ts';
import { replaceItems, withKey } from '../../adapter/rollout/settings.ts';
import type { Offer, OfferedPlugin, PersonalStep, Rollout } from '../../adapter/rollout/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { componentKind } from '../../model/plugin.ts';
import { EXTENSION_PATH } from './components.ts';

const MANIFEST = 'gemini-extension.json';

const install = (...args: string[]) => ['gemini', 'extensions', 'install', ...args];

export const rollout: Rollout = {
  file: '.gemini/settings.json',
  namesOutput: true,

  enabledIn: (settings, offer) =>
    [
      ...handlersIn(settings).map((handler) => pluginOfHandler(handler, offer)),
      ...Object.values(asObject(settings.mcpServers)).map((server) => pluginOfServer(server, offer)),
    ].flatMap((name) => name ?? []),

  write(settings, offer) {
    const plugins = offer.url ? [] : offer.plugins;
    const withHooks = withKey(settings, 'hooks', wiredHooks(asObject(settings.hooks), plugins, offer));

    // Someone may have the extension installed too, in any version. Here its handlers are off, so that none runs twice.
    const [before, after] = [extensionNames(settings, offer), extensionNames(withHooks, offer)];
    const config = asObject(settings.hooksConfig);
    const isOurs = (name: unknown) => [...before, ...after].includes(String(name));
    const disabled = replaceItems(asList(config.disabled), isOurs, after);
    const withConfig = withKey(withHooks, 'hooksConfig', withKey(config, 'disabled', disabled));

    return withKey(withConfig, 'mcpServers', wiredServers(asObject(settings.mcpServers), plugins, offer));
  },

  steps(settings, offer) {
    const { url, plugins } = offer;
    if (!url) {
      const trust = { text: 'Start `gemini` in this folder, and trust it.' };
      return [trust, ...plugins.flatMap((plugin) => partsLeftOut(plugin, settings, offer))];
    }
    if (plugins.some(({ branch }) => !branch)) return [installFromClone('Gemini CLI', url, plugins, install)];
    return [
      {
        text: "A project's settings cannot fetch an extension, so install it. It is then on in all your folders:",
        commands: plugins.map(({ branch }) => install(url, '--ref', String(branch))),
      },
    ];
  },
};

/** Hooks and servers start in the project, so a relative path holds in every clone. */
function placed(value: unknown, { dir }: OfferedPlugin): JsonObject {
  const fill = (text: string) => text.replaceAll(EXTENSION_PATH, () => `./${dir}`).replaceAll('${workspacePath}', '.');
  return JSON.parse(JSON.stringify(asObject(value)), (_key, item) => (typeof item === 'string' ? fill(item) : item));
}

const jsonIn = ({ files }: OfferedPlugin, file: string): JsonObject => JSON.parse(String(files.get(file) ?? '{}'));
const handlersOf = (group: unknown) => asList(asObject(group).hooks).map(asObject);
const handlersIn = (settings: JsonObject) =>
  Object.values(asObject(settings.hooks)).flatMap(asList).flatMap(handlersOf);

/** A handler is named `<plugin>/<key>` in the extension, and `<out>/gemini/<plugin>/<key>` in the settings. */
const pluginOfHandler = ({ name }: JsonObject, offer: Offer) => offer.pluginIn(path.dirname(asText(name) ?? ''));
const pluginOfServer = (server: unknown, offer: Offer) =>
  offer.pluginIn(asText(objectAt(server, 'env').CLAUDE_PLUGIN_ROOT) ?? '');

/** What the extension calls each of our handlers in these settings. */
const extensionNames = (settings: JsonObject, offer: Offer) =>
  handlersIn(settings).flatMap((handler) => {
    const plugin = pluginOfHandler(handler, offer);
    return plugin ? `${plugin}/${path.basename(String(handler.name))}` : [];
  });

function wiredHooks(hooks: JsonObject, plugins: OfferedPlugin[], offer: Offer): JsonObject {
  const wanted = new Map<string, unknown[]>();
  for (const plugin of plugins) {
    const renamed = (handler: JsonObject) => ({
      ...handler,
      name: `${plugin.dir}/${path.basename(`${handler.name}`)}`,
    });
    for (const [event, groups] of Object.entries(placed(jsonIn(plugin, HOOKS_PATH).hooks, plugin))) {
      const own = asList(groups).map((group) => ({ ...asObject(group), hooks: handlersOf(group).map(renamed) }));
      wanted.set(event, [...(wanted.get(event) ?? []), ...own]);
    }
  }

  const isOurs = (group: unknown) => handlersOf(group).some((handler) => pluginOfHandler(handler, offer));
  let next = hooks;
  for (const event of new Set([...Object.keys(hooks), ...wanted.keys()])) {
    const groups = asList(hooks[event]);
    if (!wanted.has(event) && !groups.some(isOurs)) continue;
    // The user may have added a handler of their own to one of our groups.
    const added = groups.filter(isOurs).flatMap((group) => {
      const theirs = handlersOf(group).filter((handler) => !pluginOfHandler(handler, offer));
      return theirs.length ? { ...asObject(group), hooks: theirs } : [];
    });
    next = withKey(next, event, replaceItems(groups, isOurs, [...(wanted.get(event) ?? []), ...added]));
  }
  return next;
}

/** A server in the settings takes the place of an extension's server of the same name. */
function wiredServers(servers: JsonObject, plugins: OfferedPlugin[], offer: Offer): JsonObject {
  const next = Object.fromEntries(Object.entries(servers).filter(([, server]) => !pluginOfServer(server, offer)));
  for (const plugin of plugins) {
    for (const [name, server] of serversOf(plugin)) {
      // From another working folder, the relative path would not hold.
      if (Object.hasOwn(next, name) || asObject(server).cwd) continue;
      const env = { ...objectAt(server, 'env'), CLAUDE_PLUGIN_ROOT: EXTENSION_PATH };
      next[name] = placed({ ...asObject(server), env }, plugin);
    }
  }
  return next;
}

const serversOf = (plugin: OfferedPlugin) => Object.entries(asObject(jsonIn(plugin, MANIFEST).mcpServers));

function partsLeftOut(plugin: OfferedPlugin, settings: JsonObject, offer: Offer): PersonalStep[] {
  const kinds = new Set([...plugin.files.keys()].map(componentKind).filter((kind) => kind && kind !== 'mcp'));
  const servers = serversOf(plugin)
    .filter(([name]) => pluginOfServer(objectAt(settings, 'mcpServers', name), offer) !== plugin.name)
    .map(([name]) => `server "${name}"`);
  const parts = [...kinds, ...servers];
  if (!parts.length) return [];
  const text = `The settings cannot bring ${plugin.name}'s ${parts.join(', ')}. For that, link the extension:`;
  return [{ text, commands: [['gemini', 'extensions', 'link', `./${plugin.dir}`]] }];
}
