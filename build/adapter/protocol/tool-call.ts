import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';
import type { AnyInput, DecodeContext, DecodedEvent, Decoding, ToolMapping } from '../../model/protocol.ts';
import { pathKeyOf, type Shell } from '../../model/tools.ts';

/** One call of a host's tool as Claude would send it, with the way back for a rewrite. */
export function decodeToolCall(
  base: AnyInput,
  { as, keys = {}, implied = {}, named, shell, cwdKey }: ToolMapping,
  args: JsonObject,
  absolute: (path: string) => string,
  aliases?: string[],
): DecodedEvent {
  const name = typeof as === 'string' ? as : as[0];
  const fromOwn = (own: JsonObject) => renameKeys(own, keys);
  const toOwn = (toolInput: JsonObject) => {
    const own = ownArguments(toolInput, keys);
    for (const key in implied) {
      if (own[key] !== implied[key]) throw new Error(`${named ?? name} has no ${key} to change`);
      delete own[key];
    }
    return own;
  };

  const toolInput = { ...fromOwn(args), ...implied };
  const pathKey = pathKeyOf(name);
  if (pathKey && typeof toolInput[pathKey] === 'string') toolInput[pathKey] = absolute(toolInput[pathKey]);
  const input: AnyInput = { ...base, tool_name: name, tool_input: toolInput };
  if (name === 'Bash') input.shell = languageOf(shell);
  const folder = cwdKey && args[cwdKey];
  if (folder && typeof folder === 'string') input.cwd = path.resolve(base.cwd, folder);
  return {
    event: base.hook_event_name,
    parts: [{ input, aliases, named: named ? { name: named, toOwn, fromOwn } : undefined }],
    toNative: ([changed = toolInput]) => toOwn(changed),
  };
}

function languageOf(shell: ToolMapping['shell'] = 'posix'): Shell {
  if (shell !== 'system') return shell;
  return process.platform === 'win32' ? 'powershell' : 'posix';
}

/** A call with several targets, as one part for each. It takes no rewrite unless the caller adds a way back. */
export const oneForEach = ({ hook_event_name }: AnyInput, calls: DecodedEvent[]): DecodedEvent => ({
  event: hook_event_name,
  parts: calls.flatMap(({ parts }) => parts),
});

/** Resolves a path for a host that takes a leading `~` for the home folder. */
export function resolveWithHome(cwd: string, file: string): string {
  const home = () => process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] ?? '~';
  return path.resolve(cwd, file.replace(/^~(?=[\\/]|$)/, home));
}

/** For each of the plugin's own MCP servers, how Claude starts its tools' names, and how any other server's would start. */
export const ownMcpPrefixes = ({ plugin, mcpServers }: Pick<DecodeContext, 'plugin' | 'mcpServers'>) =>
  mcpServers
    .map((server) => server.replace(/[^\w-]/g, '_'))
    .map((server) => ({ full: `mcp__plugin_${plugin}_${server}__`, short: `mcp__${server}__` }));

/** Claude's names for a server's tool: as one of the plugin's own servers, if it is one, and as anyone's. */
export function claudeMcpNames(
  server: string,
  tool: string,
  context: Pick<DecodeContext, 'plugin' | 'mcpServers'>,
): string[] {
  const name = `mcp__${server}__${tool}`.replace(/[^\w-]/g, '_');
  const own = ownMcpPrefixes(context).find(({ short }) => name.startsWith(short));
  return own ? [name.replace(own.short, own.full), name] : [name];
}

/** The arguments with which a script rewrites this call, renamed from the host's keys to Claude's. */
export function claudeArguments(args: unknown, { tool_name }: AnyInput, tools: Decoding['tools'] = {}): unknown {
  const keys = Object.values(tools).find(({ as }) => as === tool_name)?.keys ?? {};
  return isObject(args) ? renameKeys(args, keys) : args;
}

/** The other way: Claude's keys as the host's. */
export const ownArguments = (toolInput: JsonObject, keys: ToolMapping['keys'] = {}): JsonObject =>
  renameKeys(toolInput, Object.fromEntries(Object.entries(keys).map(([from, to]) => [to, from])));

/** A renamed key wins over one that already has the new name, so a decoy cannot hide the real argument. */
function renameKeys(object: JsonObject, names: Record<string, string>): JsonObject {
  const renamed = { ...object };
  for (const from in names) {
    if (!(from in object)) continue;
    delete renamed[from];
    renamed[names[from] as string] = object[from];
  }
  return renamed;
}

/** Claude's input keys after a shell call, for a host that merges the two streams. A non-zero exit is a failure. */
export const shellResult = (output: string, exitCode?: number): JsonObject =>
  exitCode
    ? toolFailure(`Exit code ${exitCode}\n${output}`)
    : { tool_response: { stdout: output, stderr: '', interrupted: false } };

/** Claude's input keys after a call that failed, whichever of the host's events brought it. */
export const toolFailure = (error: unknown): JsonObject => ({
  hook_event_name: 'PostToolUseFailure',
  error,
  is_interrupt: false,
});

/** The key comes from a payload, so it may be `constructor`. */
export const ownValue = <T>(table: Record<string, T> | undefined, key: string): T | undefined =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;
