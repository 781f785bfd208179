import path from 'node:path';
import { isToolEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import type { AnyInput, DecodeContext, DecodedEvent, Decoding, FieldSource, Protocol } from '../../model/protocol.ts';
import type { Quirks } from './quirks.ts';
import { decodeToolCall, ownValue } from './tool-call.ts';

/** Joins a host's quirks to its data. The data comes later, since a built plugin holds only the part that it needs. */
export function protocolWith(quirks: Quirks): (decoding: Decoding) => Protocol {
  return (decoding) => ({ ...decoding, ...quirks, decode: (...args) => decode(decoding, quirks, ...args) });
}

function decode(
  decoding: Decoding,
  quirks: Quirks,
  native: string,
  raw: JsonObject,
  context: DecodeContext,
): DecodedEvent[] {
  const known = decoding.natives?.[native];
  if (!known) return [];
  const { event, when = {}, mainAgentOnly } = known;
  if (Object.entries(when).some(([key, value]) => raw[key] !== value) || quirks.isFalse?.(native, raw)) return [];

  const read = readFields({ ...decoding.fields, ...known.fields }, raw);
  const { tool_name, tool_input, ...fields } = decoding.keepsPayload ? { ...raw, ...read } : read;
  const tool = String(tool_name);
  const mapping = ownValue(decoding.tools, tool);
  const base: AnyInput = {
    ...fields,
    session_id: asText(fields.session_id) ?? '',
    transcript_path: asText(fields.transcript_path) || undefined,
    cwd: asText(fields.cwd) ?? '',
    hook_event_name: event,
    ...quirks.common?.(raw),
    ...quirks.events?.[event]?.(raw, mapping?.as === 'Bash'),
  };
  if (mainAgentOnly && base.agent_id !== undefined) return [];
  const mayBeFeedback = decoding.resendsStopReason && event === 'UserPromptSubmit';
  if (mayBeFeedback && context.isStopFeedback(base.session_id, asText(base.prompt) ?? '')) return [];
  if (!isToolEvent(event)) return [{ event, parts: [{ input: base, aliases: quirks.aliases?.(base) }] }];
  if (decoding.ignoredTools?.includes(tool)) return [];

  const absolute = (file: string) => quirks.toolPath?.(base.cwd, file, raw) ?? path.resolve(base.cwd, file);
  const byTable = (args: unknown) => {
    const [mcpName, ...aliases] = quirks.mcpNames?.(tool, context, raw) ?? [];
    const claudeTool = mcpName ? { as: mcpName } : (mapping ?? { as: tool });
    return decodeToolCall(base, claudeTool, asObject(args), absolute, aliases);
  };
  return [quirks.toolCall?.({ base, tool, args: tool_input, absolute, byTable }) ?? byTable(tool_input)];
}

/** The payload's values under Claude's keys. One that the payload lacks is left out. */
function readFields(sources: Record<string, FieldSource>, raw: JsonObject): JsonObject {
  const fields: JsonObject = {};
  for (const [key, source] of Object.entries(sources)) {
    const { from = '', values, otherwise } = typeof source === 'string' ? { from: source } : source;
    const given = raw[from];
    const value = values ? (ownValue(values, String(given)) ?? otherwise ?? given) : (given ?? otherwise);
    if (value !== undefined) fields[key] = value;
  }
  return fields;
}
