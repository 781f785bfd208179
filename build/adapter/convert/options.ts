// A plugin's options, as pages, MCP settings and the hosts' manifests see them.
import { asObject, asText } from '../../model/json.ts';
import { fitsOption, type OptionDef, type Options, optionText } from '../../model/options.ts';
import type { Plugin } from '../../model/plugin.ts';
import { referenceFields } from '../components.ts';
import { degraded, emulated, note } from '../differences.ts';
import type { Assessment, Finding } from '../types.ts';
import type { Target } from './conversion.ts';

const OPTION_PLACEHOLDER = /\$\{user_config\.([\w-]+)\}/g;

/** Claude's `userConfig` takes no hyphen in a name. */
export const userConfigKey = (name: string): string => name.replaceAll('-', '_');

/** The registry's `options`, and those that only `manifest.claude.userConfig` declares. No secret has a default. */
export function allOptions(plugin: Plugin): Options {
  const taken = Object.keys(plugin.options).map(userConfigKey);
  const declared = Object.entries(asObject(referenceFields(plugin).userConfig))
    .filter(([key]) => !taken.includes(userConfigKey(key)))
    .map(([key, field]): [string, OptionDef] => [key, fromUserConfig(field)]);
  const all = [...Object.entries(plugin.options), ...declared];
  return Object.fromEntries(all.map(([name, each]) => [name, each.secret ? { ...each, default: undefined } : each]));
}

/** Neither a user nor a repository can set it. */
export const isFixed = ({ locked, project }: OptionDef): boolean => Boolean(locked && !project);

export const defaultText = (option: OptionDef): string => optionText(option.default ?? '');

/** `text` with what `replace` gives for each `${user_config.KEY}`. One that names no option stays as it is. */
export function replaceOptions(
  text: string,
  plugin: Plugin,
  replace: (name: string, option: OptionDef) => string,
): string {
  return text.replace(OPTION_PLACEHOLDER, (placeholder, key: string) => {
    const found = findOption(plugin, key);
    return found ? replace(...found) : placeholder;
  });
}

/** Claude fills in an option itself, but knows nothing of a locked one. */
export const withDirectOptions = (text: string, plugin: Plugin): string =>
  replaceOptions(text, plugin, (name, option) =>
    option.locked ? defaultText(option) : `\${user_config.${userConfigKey(name)}}`,
  );

export function undeclaredOptions(text: string, plugin: Plugin): Finding[] {
  return [...text.matchAll(OPTION_PLACEHOLDER)]
    .filter(([, key = '']) => !findOption(plugin, key))
    .map(([placeholder]) => degraded(`\`${placeholder}\` names no option; declare it under \`options\``));
}

/** An option that only `userConfig` declares is in no config.json, so nothing is lost. */
export function onlyFromPrompt(option: string, { plugin, title }: Target): Finding[] {
  const why = `it gets option \`${option}\` only from ${title}'s own prompt, not from config.json`;
  return option in plugin.options ? [note(why)] : [];
}

/** The options in a text whose value is not fixed at build time. */
export function optionsIn(text: string, { plugin }: Target): [string, OptionDef][] {
  const found = new Map<string, OptionDef>();
  replaceOptions(text, plugin, (name, option) => {
    if (!isFixed(option)) found.set(name, option);
    return '';
  });
  return [...found];
}

/** For a text or server that only the host fills in, since no host reads the repository's file. */
export const withoutRepositoryValue = (name: string, { project }: OptionDef): Finding[] =>
  project ? [degraded(`it does not get a repository's value of option \`${name}\``)] : [];

export function assessOptions(target: Target): Assessment[] {
  return Object.entries(allOptions(target.plugin)).map(([name, option]) => ({
    kind: 'options',
    name,
    findings: optionFindings(name, option, target),
  }));
}

function optionFindings(name: string, option: OptionDef, { plugin, title, direct, optionsBeside }: Target): Finding[] {
  if (!(name in plugin.options) && !direct) {
    const lacked = optionsBeside ? 'its default' : 'it';
    return [degraded(`hooks do not get ${lacked}, as only \`userConfig\` declares it; move it to \`options\``)];
  }
  if (option.locked || optionsBeside) return [];
  return [
    emulated(`${title} asks for no settings, so users set it in ~/.config/${plugin.meta.name}/config.json`),
    ...(option.secret ? [note('that file holds a secret as plain text')] : []),
  ];
}

const findOption = (plugin: Plugin, key: string): [string, OptionDef] | undefined =>
  Object.entries(allOptions(plugin)).find(([name]) => userConfigKey(name) === userConfigKey(key));

function fromUserConfig(field: unknown): OptionDef {
  const { type, multiple, sensitive, description, default: value } = asObject(field);
  const textType = multiple ? 'list' : 'string';
  const option: OptionDef = {
    type: type === 'number' || type === 'boolean' ? type : textType,
    description: asText(description),
    secret: sensitive === true,
  };
  return fitsOption(option, value) ? { ...option, default: value } : option;
}
