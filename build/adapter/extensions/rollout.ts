// A project's settings cannot turn an extension on, so they get its hooks and servers, which run from the built folder.
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { componentKind } from '../../model/plugin.ts';
import { START_ENTRY } from '../borrowing.ts';
import { asList, objectAt } from '../installs/records.ts';
import { installFromClone } from '../rollout/by-hand.ts';
import { replaceItems, withHeader, withKey } from '../rollout/settings.ts';
import type { Offer, OfferedPlugin, PersonalStep, Rollout } from '../rollout/types.ts';
import { EXTENSION_PATH, type ExtensionFormat } from './config.ts';
import { handlersIn, handlersOf } from './installs.ts';

interface RolloutFormat extends ExtensionFormat {
  title: string;
  /** The extension's file that has its `hooks`. */
  hooksPath: string;
  /** What the settings call the handler that the extension calls `name`. */
  nameInSettings(name: string, plugin: OfferedPlugin): string;
  /** What each person must do before the settings count. */
  approval: string;
  /** The keys that the host adds to a settings file that lacks them. */
  header?: JsonObject;
}

export function extensionRollout(format: RolloutFormat): Rollout {
  const install = (...args: string[]) => [format.program, 'extensions', 'install', ...args];
  return {
    file: format.settingsFile,
    namesOutput: true,

    enabledIn: (settings, offer) =>
      [
        ...handlersIn(settings).map((handler) => offer.pluginIn(format.folderOf(handler))),
        ...Object.values(asObject(settings.mcpServers)).map((server) => pluginOfServer(server, offer)),
      ].flatMap((name) => name ?? []),

    write(settings, offer) {
      const plugins = offer.url ? [] : offer.plugins;
      const withHooks = withKey(settings, 'hooks', wiredHooks(format, asObject(settings.hooks), plugins, offer));
      const servers = wiredServers(format, asObject(settings.mcpServers), plugins, offer);
      return withHeader(settings, withKey(withHooks, 'mcpServers', servers), format.header);
    },

    steps(settings, offer) {
      const { url, plugins } = offer;
      if (!url)
        return [
          { text: format.approval },
          ...plugins.flatMap((plugin) => partsLeftOut(format, plugin, settings, offer)),
        ];
      if (plugins.some(({ branch }) => !branch)) return [installFromClone(format.title, url, plugins, install)];
      return [
        {
          text: "A project's settings cannot fetch an extension, so install it. It is then on in all your folders:",
          commands: plugins.map(({ branch }) => install(url, '--ref', String(branch))),
        },
      ];
    },
  };
}

/** Hooks and servers start in the project, so a relative path holds in every clone. */
function placed(value: unknown, { dir }: OfferedPlugin): JsonObject {
  const fill = (text: string) => text.replaceAll(EXTENSION_PATH, () => `./${dir}`).replaceAll('${workspacePath}', '.');
  return JSON.parse(JSON.stringify(asObject(value)), (_key, item) => (typeof item === 'string' ? fill(item) : item));
}

const jsonIn = ({ files }: OfferedPlugin, file: string): JsonObject => JSON.parse(String(files.get(file) ?? '{}'));

const pluginOfServer = (server: unknown, offer: Offer) =>
  offer.pluginIn(asText(objectAt(server, 'env').CLAUDE_PLUGIN_ROOT) ?? '');

function wiredHooks(format: RolloutFormat, hooks: JsonObject, plugins: OfferedPlugin[], offer: Offer): JsonObject {
  const wanted = new Map<string, unknown[]>();
  for (const plugin of plugins) {
    const renamed = (handler: JsonObject) => ({
      ...handler,
      name: format.nameInSettings(String(handler.name), plugin),
    });
    for (const [event, groups] of Object.entries(placed(jsonIn(plugin, format.hooksPath).hooks, plugin))) {
      // No other host reads these settings, so they need no entry for one.
      const needed = asList(groups).filter((group) => asObject(group).matcher !== START_ENTRY.matcher);
      const own = needed.map((group) => ({ ...asObject(group), hooks: handlersOf(group).map(renamed) }));
      wanted.set(event, [...(wanted.get(event) ?? []), ...own]);
    }
  }

  const isOurHandler = (handler: JsonObject) => offer.pluginIn(format.folderOf(handler));
  const isOurs = (group: unknown) => handlersOf(group).some(isOurHandler);
  let next = hooks;
  for (const event of new Set([...Object.keys(hooks), ...wanted.keys()])) {
    const groups = asList(hooks[event]);
    if (!wanted.has(event) && !groups.some(isOurs)) continue;
    // The user may have added a handler of their own to one of our groups.
    const added = groups.filter(isOurs).flatMap((group) => {
      const theirs = handlersOf(group).filter((handler) => !isOurHandler(handler));
      return theirs.length ? { ...asObject(group), hooks: theirs } : [];
    });
    next = withKey(next, event, replaceItems(groups, isOurs, [...(wanted.get(event) ?? []), ...added]));
  }
  return next;
}

/** A server in the settings takes the place of an extension's server of the same name. */
function wiredServers(format: RolloutFormat, servers: JsonObject, plugins: OfferedPlugin[], offer: Offer): JsonObject {
  const next = Object.fromEntries(Object.entries(servers).filter(([, server]) => !pluginOfServer(server, offer)));
  for (const plugin of plugins) {
    for (const [name, server] of serversOf(format, plugin)) {
      // From another working folder, the relative path would not hold.
      if (Object.hasOwn(next, name) || asObject(server).cwd) continue;
      const env = { ...objectAt(server, 'env'), CLAUDE_PLUGIN_ROOT: EXTENSION_PATH };
      next[name] = placed({ ...asObject(server), env }, plugin);
    }
  }
  return next;
}

const serversOf = ({ manifest }: RolloutFormat, plugin: OfferedPlugin) =>
  Object.entries(asObject(jsonIn(plugin, manifest).mcpServers));

function partsLeftOut(
  format: RolloutFormat,
  plugin: OfferedPlugin,
  settings: JsonObject,
  offer: Offer,
): PersonalStep[] {
  const kinds = new Set([...plugin.files.keys()].map(componentKind).filter((kind) => kind && kind !== 'mcp'));
  const servers = serversOf(format, plugin)
    .filter(([name]) => pluginOfServer(objectAt(settings, 'mcpServers', name), offer) !== plugin.name)
    .map(([name]) => `server "${name}"`);
  const parts = [...kinds, ...servers];
  if (!parts.length) return [];
  const text = `The settings cannot bring ${plugin.name}'s ${parts.join(', ')}. For that, link the extension:`;
  return [{ text, commands: [[format.program, 'extensions', 'link', `./${plugin.dir}`]] }];
}
