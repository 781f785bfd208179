// The values that a user has given for a plugin's `userConfig`, for the driver and the replay.
import path from 'node:path';
import fs from 'fs-extra';
import type { Json } from '../../adapter/harness/replay/types.ts';

const SETTINGS = '.claude/settings.json';
/** Claude's id for a plugin that it was given by `--plugin-dir`. */
const idOf = (plugin: string) => `${plugin}@inline`;
const read = (...parts: string[]): Json => fs.readJsonSync(path.join(...parts), { throws: false });

export function setOptions(home: string, plugin: string, values: Json): void {
  const options = Object.fromEntries(Object.entries(values).map(([name, value]) => [name.replaceAll('-', '_'), value]));
  const pluginConfigs = { [idOf(plugin)]: { options } };
  fs.outputJsonSync(path.join(home, SETTINGS), { ...read(home, SETTINGS), pluginConfigs });
}

/** What a plugin's hooks get. A default that the user never set is not among them. */
export function optionVariables(home: string, plugin: string): Record<string, string> {
  const given = givenOptions(home, plugin);
  return Object.fromEntries(given.map(([key, value]) => [`CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`, String(value)]));
}

/** What Claude fills in in a server's settings, defaults included. */
export function optionPlaceholders(home: string, plugin: string, root: string): Record<string, string> {
  const declared = Object.entries<Json>(read(root, '.claude-plugin/plugin.json')?.userConfig ?? {});
  const values = [...declared.map(([key, field]) => [key, field.default ?? '']), ...givenOptions(home, plugin)];
  return Object.fromEntries(values.map(([key, value]) => [`user_config.${key}`, String(value)]));
}

const givenOptions = (home: string, plugin: string) =>
  Object.entries(read(home, SETTINGS)?.pluginConfigs?.[idOf(plugin)]?.options ?? {});
