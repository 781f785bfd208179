// A plugin's MCP servers, in the settings that a host takes.
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, someString } from '../../model/json.ts';
import { optionVariable } from '../../model/options.ts';
import { MCP_FILE, mcpServersOf, namedPaths, referenceFields } from '../components.ts';
import { degraded, unsupported } from '../differences.ts';
import { jsonFile } from '../manifest.ts';
import type { Finding, HostFile } from '../types.ts';
import type { ServerForm, Target } from './conversion.ts';
import { defaultText, replaceOptions, undeclaredOptions, withDirectOptions } from './options.ts';

interface ConvertedServer {
  name: string;
  /** Absent if the host cannot use the server. */
  settings?: JsonObject;
  findings: Finding[];
}

const COMMON_KEYS = ['type', 'command', 'args', 'env', 'cwd', 'url', 'headers', 'description'];
const FOLDER_PLACEHOLDERS = ['${CLAUDE_PLUGIN_DATA}', '${CLAUDE_PROJECT_DIR}'];

/** `files`, with a `.mcp.json` for the host. The author's own keeps its bytes if it says the same. */
export function withServers(files: HostFile[], target: Target): HostFile[] {
  const { plugin, host, conversion } = target;
  const mcpServers = serversFor(target);
  const isDeclaredElsewhere = Object.keys(plugin.mcp).length || (!target.direct && referenceFields(plugin).mcpServers);
  const isSame = !isDeclaredElsewhere && JSON.stringify(mcpServers) === JSON.stringify(mcpServersOf(plugin, host));
  if (isSame && target.direct) return files;
  const others = files.filter((file) => file.path !== MCP_FILE);
  const hasFile = Object.keys(mcpServers).length && !conversion.servers?.noFile;
  return hasFile ? [...others, jsonFile(MCP_FILE, { mcpServers })] : others;
}

/** By name, the settings of each server that the host can use. */
export function serversFor(target: Target): JsonObject {
  const usable = convertServers(target).filter(({ settings }) => settings);
  return Object.fromEntries(usable.map(({ name, settings }) => [name, settings]));
}

export function convertServers(target: Target): ConvertedServer[] {
  const { plugin, host, direct } = target;
  const servers = Object.entries(mcpServersOf(plugin, host)).map(([name, given]) => {
    const { settings, findings } = convertServer(asObject(given), target);
    return { name, settings, findings: [...undeclaredOptions(JSON.stringify(given), plugin), ...findings] };
  });
  const bundles = namedPaths(plugin, 'mcpServers').filter((path) => /\.(mcpb|dxt)$/.test(path));
  const unpacked = direct ? [] : [unsupported('only Claude Code unpacks an MCP bundle')];
  return [...servers, ...bundles.map((name) => ({ name, findings: unpacked }))];
}

/** A copy of some settings, with each text in them changed. */
export function mapTexts(settings: JsonObject, change: (text: string) => string): JsonObject {
  return JSON.parse(JSON.stringify(settings), (_, value) => (typeof value === 'string' ? change(value) : value));
}

function convertServer(given: JsonObject, target: Target): Omit<ConvertedServer, 'name'> {
  const { plugin, title, direct, components, conversion } = target;
  const form = conversion.servers ?? {};
  const type = asText(given.type) ?? 'stdio';
  if (!given.command && !given.url) return { findings: [unsupported('it has neither a `command` nor a `url`')] };
  // Every other host takes an address alone to be HTTP, and Claude would pass over the server.
  const typed = given.url && !given.type ? { type: 'http', ...given } : given;
  if (direct) return { settings: mapTexts(typed, (text) => withDirectOptions(text, plugin)), findings: [] };
  if (!components.mcp) return { findings: [] };
  if (form.lacksTransports?.includes(type)) return { findings: [unsupported(`${title} has no \`${type}\` transport`)] };

  const findings = lostParts(given, form);
  const withOptions = withOptionVariables(typed, target, findings);
  const own = mapTexts(withOptions, (text) => text.replace(/\$\{\w+\}/g, (each) => form.placeholders?.[each] ?? each));
  const written = form.write?.(own, target) ?? { settings: own };
  return { settings: written.settings, findings: [...findings, ...(written.findings ?? [])] };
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

/** Puts each option's variable in place of its placeholder. A host that asks for options sets that variable itself. */
function withOptionVariables(settings: JsonObject, { plugin, optionsBeside }: Target, findings: Finding[]): JsonObject {
  return mapTexts(settings, (text) =>
    replaceOptions(text, plugin, (name, option) => {
      if (option.locked) return defaultText(option);
      const variable = optionVariable(name);
      if (!optionsBeside)
        findings.push(degraded(`it gets option \`${name}\` only from the variable ${variable}, not from config.json`));
      return `\${${variable}:-${defaultText(option)}}`;
    }),
  );
}
