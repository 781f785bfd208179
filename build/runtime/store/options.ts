import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { isObject, mergeDeep, parseLooseJson } from '../../model/json.ts';
import {
  EXPECTED_VALUE,
  fitsOption,
  type OptionDef,
  type Options,
  type OptionValue,
  optionVariable,
} from '../../model/options.ts';
import { gitRoot } from '../../util/git-root.ts';
import { userConfigFile } from '../handler/config.ts';

export interface OptionSource {
  plugin: string;
  options: Options;
  /** The registry's `config`, whose keys the user's file may hold too. */
  config?: JsonObject;
  launchDir: string;
  /** For a host that asks for options and passes them in variables: the project's files that can set variables too. */
  variableFiles?: readonly string[];
}

export interface Settings {
  /** The options that have a value. */
  values: Record<string, OptionValue>;
  /** The same, with the unchecked values: what a handler gets. */
  config: JsonObject;
  /** What is wrong with the settings, for the user. It never quotes a value. */
  problems: string[];
}

/** Each option's value: the user's, from the host's prompt or else config.json; else the repository's; else the default. */
export function readOptions({ plugin, options, config = {}, launchDir, variableFiles }: OptionSource): Settings {
  const problems: string[] = [];
  const values: Settings['values'] = {};
  for (const [name, option] of Object.entries(options)) if (option.default !== undefined) values[name] = option.default;

  function take(given: JsonObject, place: string, by: 'user' | 'project'): void {
    for (const [name, value] of Object.entries(given)) {
      const option = Object.hasOwn(options, name) ? options[name] : undefined;
      const ignore = (why: string) => problems.push(`${JSON.stringify(name)} in ${place} ${why}, so it is ignored.`);
      if (name === '$schema' || (!option && by === 'user' && Object.hasOwn(config, name))) continue;
      if (!option) ignore(`is not one of the options (${Object.keys(options).join(', ')})`);
      else if (by === 'project' && !option.project) ignore('cannot be set by a repository');
      else if (by === 'user' && option.locked) ignore('is locked');
      else if (fitsOption(option, value)) values[name] = value;
      else ignore(`must be ${EXPECTED_VALUE[option.type]}`);
    }
  }

  const projectDir = gitRoot(launchDir) ?? launchDir;
  const projectFile = path.join(projectDir, '.agents', `${plugin}.json`);
  take(readSettings(projectFile, problems), projectFile, 'project');
  const userFile = userConfigFile(plugin, launchDir) ?? '';
  const user = readSettings(userFile, problems);
  take(user, userFile, 'user');

  for (const [name, option] of variableFiles ? Object.entries(options) : []) {
    const text = process.env[optionVariable(name)];
    // A prompt that was accepted as it stood is no choice of the user's.
    if (!text || text === String(option.default)) continue;
    const file = fileNaming(optionVariable(name), launchDir, projectDir, variableFiles ?? []);
    take({ [name]: fromText(text, option) }, file ?? "the plugin's settings", file ? 'project' : 'user');
  }

  const unchecked = Object.entries(user).filter(([name]) => Object.hasOwn(config, name));
  return { values, config: { ...mergeDeep(config, Object.fromEntries(unchecked)), ...values }, problems };
}

function readSettings(file: string, problems: string[]): JsonObject {
  try {
    if (!fs.existsSync(file)) return {};
    // A repository could link the name to a device that never ends.
    const value = fs.statSync(file).isFile() && parseLooseJson(fs.readFileSync(file));
    if (isObject(value)) return value;
  } catch {
    // The parser's own message would quote the file, which may hold a secret.
  }
  problems.push(`${file} is not one JSON object in UTF-8, so it is ignored.`);
  return {};
}

function fromText(text: string, { type }: OptionDef): unknown {
  if (type === 'number') return Number(text);
  if (type === 'boolean') return text === 'true' || (text === 'false' ? false : text);
  return type === 'list' ? text.split(',').map((item) => item.trim()) : text;
}

/** The file of the project that has set this variable in the user's place, if one has. */
function fileNaming(variable: string, launchDir: string, projectDir: string, names: readonly string[]) {
  const naming = new RegExp(`\\b${variable}\\b`);
  for (let dir = launchDir; ; dir = path.dirname(dir)) {
    const found = names
      .map((name) => path.join(dir, name))
      .find((file) => fs.existsSync(file) && fs.statSync(file).isFile() && naming.test(fs.readFileSync(file, 'utf8')));
    if (found || dir === projectDir || dir === path.dirname(dir)) return found;
  }
}
