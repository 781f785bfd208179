import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import type { DecodeContext, DecodedEvent } from '../../model/protocol.ts';
import { sha256 } from '../../util/builtins.ts';

// pi calls an MCP tool `mcp__<server>__<tool>`, with `_` for all punctuation. A name that is too long or taken ends with
// a hash, and is cut to fit. Our extension can tell which server a call goes to, but only a result names the tool.

const MAX_NAME = 64;

/** Claude's names for the tool, the likeliest first. Empty for any other tool. */
export function mcpNames(native: string, context: DecodeContext, raw: JsonObject): string[] {
  if (!native.startsWith('mcp__')) return [];
  // A call in the session's file does not say which server it went to.
  const known = asObject(raw.mcpServer ?? ownServerOf(native, context));
  const name = asText(known.name) ?? partsOf(native).server;
  if (!name) return [];
  const server = inClaudeSpelling(asText(known.server) ?? name);
  const servers = known.plugin ? [`plugin_${known.plugin}_${server}`, server] : [server];
  const reported = asText(asObject(raw.details).tool);
  const spelled = native.slice(`mcp__${name}__`.length);
  const tools = reported ? [inClaudeSpelling(reported)] : [...new Set([spelled, spelled.replaceAll('_', '-')])];
  return servers.flatMap((each) => tools.map((tool) => `mcp__${each}__${tool}`));
}

/** Lets a matcher find the call by any full name of which pi would make `native`. */
export function withOtherSpellings(call: DecodedEvent, native: string): DecodedEvent {
  const parts = call.parts.map((part) => {
    const servers = [String(part.input.tool_name), ...(part.aliases ?? [])].map((name) => partsOf(name).server);
    const couldBe = (name: string) => {
      const { server, tool } = partsOf(name);
      return servers.includes(server) && servers.some((each) => isNamed(each, tool, native));
    };
    return { ...part, couldBe };
  });
  return { ...call, parts };
}

function ownServerOf(native: string, { plugin, mcpServers }: DecodeContext): JsonObject | undefined {
  const candidates = mcpServers.flatMap((server) =>
    [server, `plugin_${plugin}_${server}`].map((name) => ({ name, plugin, server })),
  );
  return candidates.find(({ name }) => native.startsWith(inPiSpelling(`mcp__${name}__`)));
}

function isNamed(server: string, tool: string, native: string): boolean {
  const plain = inPiSpelling(`mcp__${server}__${tool}`);
  if (native === plain) return true;
  if (!/_[0-9a-f]{8}$/.test(native)) return false;
  const ending = `_${sha256(`${server}\0${tool}`).slice(0, 8)}`;
  return native === plain.slice(0, MAX_NAME - ending.length) + ending;
}

function partsOf(name: string): { server: string; tool: string } {
  const [, server = '', tool = ''] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return { server, tool };
}

const inClaudeSpelling = (name: string) => name.replace(/[^\w-]/g, '_');
const inPiSpelling = (name: string) => name.replace(/\W/g, '_');
