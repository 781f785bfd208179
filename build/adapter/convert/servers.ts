// A plugin's MCP servers, in the settings that a host takes.
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, someString } from '../../model/json.ts';
import { type OptionDef, optionVariable } from '../../model/options.ts';
import { type ServerCommand, VARIABLE } from '../../model/server-table.ts';
import { MCP_FILE, mapTexts, mcpServersOf, namedPaths, referenceFields, replacePlaceholders } from '../components.ts';
import { degraded, emulated, unsupported } from '../differences.ts';
import { jsonFile } from '../manifest.ts';
import type { Finding, HostFile } from '../types.ts';
import type { ServerForm, Target } from './conversion.ts';
import {
  defaultText,
  isFixed,
  onlyFromPrompt,
  optionsIn,
  replaceOptions,
  undeclaredOptions,
  userConfigKey,
  withDirectOptions,
  withoutRepositoryValue,
} from './options.ts';
import { launcherFile, throughLauncher } from './server-launcher.ts';

interface Outcome {
  /** Absent if the host cannot use the server. */
  settings?: JsonObject;
  /** What the launcher starts, if the settings start that. */
  launched?: ServerCommand;
  findings: Finding[];
}

const COMMON_KEYS = ['type', 'command', 'args', 'env', 'cwd', 'url', 'headers', 'description'];
const FOLDER_PLACEHOLDERS = ['${CLAUDE_PLUGIN_DATA}', '${CLAUDE_PROJECT_DIR}'];
const LAUNCHED = emulated('a launcher in Node fills in its settings, and starts it');

/** `files`, with a `.mcp.json` for the host, and the launcher if a server needs it. */
export function withServers(files: HostFile[], target: Target): HostFile[] {
  const { plugin, host, direct, conversion } = target;
  const mcpServers = serversFor(target);
  const isAsWritten = JSON.stringify(mcpServers) === JSON.stringify(mcpServersOf(plugin, host));
  if (direct && isAsWritten && !Object.keys(plugin.mcp).length) return files;

  const hasFile = Object.keys(mcpServers).length > 0 && !conversion.servers?.noFile;
  const launched = convertServers(target).flatMap(({ name, launched }) => (launched ? [[name, launched]] : []));
  return [
    ...files.filter((file) => file.path !== MCP_FILE),
    ...(hasFile ? [jsonFile(MCP_FILE, { mcpServers })] : []),
    ...(launched.length ? [launcherFile(Object.fromEntries(launched), target)] : []),
  ];
}

/** By name, the settings of each server that the host can use. */
export function serversFor(target: Target): JsonObject {
  const usable = convertServers(target).filter(({ settings }) => settings);
  return Object.fromEntries(usable.map(({ name, settings }) => [name, settings]));
}

export function convertServers(target: Target): (Outcome & { name: string })[] {
  const { plugin, host, direct } = target;
  const servers = Object.entries(mcpServersOf(plugin, host)).map(([name, given]) => {
    const outcome = convertServer(name, asObject(given), target);
    return { name, ...outcome, findings: [...undeclaredOptions(JSON.stringify(given), plugin), ...outcome.findings] };
  });
  const bundles = namedPaths(plugin, 'mcpServers').filter((path) => /\.(mcpb|dxt)$/.test(path));
  const findings = direct ? [] : [unsupported('only Claude Code unpacks an MCP bundle')];
  return [...servers, ...bundles.map((name) => ({ name, findings }))];
}

function convertServer(name: string, given: JsonObject, target: Target): Outcome {
  const { plugin, title, direct, components, conversion } = target;
  const form = conversion.servers ?? {};
  if (!given.command && !given.url) return { findings: [unsupported('it has neither a `command` nor a `url`')] };
  // Claude passes over a server that has an address and no type.
  const typed = given.url && !given.type ? { type: 'http', ...given } : given;
  const options = optionsIn(JSON.stringify(given), target);
  const noProject = options.flatMap(([each, option]) => withoutRepositoryValue(each, option));
  // Claude reads the servers of its manifest from there, as they were written.
  const isOursToStart = Boolean(given.command) && !referenceFields(plugin).mcpServers;
  if (direct && isOursToStart && noProject.length) return withRepositoryOptions(name, typed, options, target);
  if (direct) {
    const settings = mapTexts(typed, (text) => withDirectOptions(text, plugin));
    return { settings, findings: [...noProject, ...options.flatMap(([each]) => onlyFromPrompt(each, target))] };
  }
  if (!components.mcp) return { findings: [unsupported(`${title} loads no MCP servers from a plugin`)] };
  const type = asText(typed.type) ?? 'stdio';
  if (form.lacksTransports?.includes(type)) return { findings: [unsupported(`${title} has no \`${type}\` transport`)] };

  const findings = [...(components.mcp === true ? [] : [components.mcp]), ...lostParts(given, form)];
  const lacksValues = (form.fillsNoVariables && needsVariables(given)) || form.needsLauncher?.(given);
  const needsLauncher = Boolean(given.command) && (options.length > 0 || lacksValues);
  const withVariables = withOptionVariables(typed, target, !needsLauncher);
  const plain = { settings: withVariables, launched: undefined };
  const { settings, launched } = needsLauncher ? throughLauncher(name, withVariables) : plain;
  if (launched) findings.push(LAUNCHED);
  else findings.push(...noProject, ...options.flatMap(([each]) => withoutLauncher(each, target)));

  const own = replacePlaceholders(settings, form.placeholders ?? {});
  const written = form.write?.(own, target) ?? { settings: own };
  return { settings: written.settings, launched, findings: [...findings, ...(written.findings ?? [])] };
}

/** Claude would fill in only what its user gave at its prompt. The launcher gets that, and reads the repository's file too. */
function withRepositoryOptions(
  name: string,
  given: JsonObject,
  options: [string, OptionDef][],
  target: Target,
): Outcome {
  const { settings, launched } = throughLauncher(name, withOptionVariables(given, target, false));
  const fromPrompt = options
    .filter(([, option]) => !option.locked)
    .map(([each]) => [optionVariable(each), `\${user_config.${userConfigKey(each)}}`]);
  const env = { ...asObject(settings.env), ...Object.fromEntries(fromPrompt) };
  return { settings: { ...settings, env }, launched, findings: [LAUNCHED] };
}

function lostParts(given: JsonObject, { keys = [], placeholders = {} }: ServerForm): Finding[] {
  const lostKeys = Object.keys(given).filter((key) => !COMMON_KEYS.includes(key) && !keys.includes(key));
  const unfilled = FOLDER_PLACEHOLDERS.filter(
    (placeholder) => !placeholders[placeholder] && someString(given, (text) => text.includes(placeholder)),
  );
  return [
    ...lostKeys.map((key) => degraded(`its \`${key}\` is not known to be heeded`)),
    ...unfilled.map((placeholder) => degraded(`\`${placeholder}\` is not filled in`)),
  ];
}

/** Whether it uses a variable that has no default, other than to pass it on under its own name. */
function needsVariables({ command, args, env }: JsonObject): boolean {
  const changed = Object.entries(asObject(env)).filter(([name, value]) => value !== `\${${name}}`);
  return [...JSON.stringify([command, args, changed]).matchAll(VARIABLE)].some(
    ([, name, fallback]) => fallback === undefined && !name?.startsWith('CLAUDE_P'),
  );
}

/** Puts each option's variable in place of its placeholder. The launcher sets it, and so does a host that asks for options. */
function withOptionVariables(settings: JsonObject, { plugin }: Target, withDefault: boolean): JsonObject {
  return mapTexts(settings, (text) =>
    replaceOptions(text, plugin, (name, option) => {
      if (isFixed(option)) return defaultText(option);
      return `\${${optionVariable(name)}:-${withDefault ? defaultText(option) : ''}}`;
    }),
  );
}

/** A remote server has no program in front of which a launcher could stand. */
function withoutLauncher(option: string, target: Target): Finding[] {
  const why = `it gets option \`${option}\` only from the variable ${optionVariable(option)}, not from config.json`;
  return target.optionsBeside ? onlyFromPrompt(option, target) : [degraded(why)];
}
