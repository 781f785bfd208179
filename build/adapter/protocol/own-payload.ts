import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import type { AnyInput, Decoding, FieldSource } from '../../model/protocol.ts';
import { ownArguments } from './tool-call.ts';

/**
 * Runs a host's decoding backwards: what its event `native` would hold for this input. `mcpName` spells an MCP tool.
 * Keys that only the host's quirks read are left to its dialect.
 */
export function ownPayload(
  { fields, natives, tools = {} }: Decoding,
  native: string,
  input: AnyInput,
  mcpName: (server: string, tool: string) => string,
): JsonObject {
  const values: JsonObject = { ...input };
  if (typeof input.tool_name === 'string') {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(input.tool_name) ?? [];
    const equals = Object.entries(tools).filter(([, { as }]) => as === input.tool_name);
    const [name, mapping] = equals.find(([, { shell }]) => shell && shell === input.shell) ?? equals[0] ?? [];
    values.tool_name = server && tool ? mcpName(server, tool) : (name ?? input.tool_name);
    values.tool_input = ownArguments(asObject(input.tool_input), mapping?.keys);
  }

  const payload: JsonObject = { ...natives?.[native]?.when };
  const sources: Record<string, FieldSource> = { ...fields, ...natives?.[native]?.fields };
  for (const [key, source] of Object.entries(sources)) {
    const { from, values: words = {} } = typeof source === 'string' ? { from: source } : source;
    const value = Object.keys(words).find((word) => words[word] === values[key]) ?? values[key];
    if (from && value !== undefined) payload[from] = value;
  }
  return payload;
}

/** The host's own name for one of Claude's events. */
export const nativeFor = ({ natives = {} }: Decoding, event: string): string =>
  Object.keys(natives).find((native) => natives[native]?.event === event) ?? event;
