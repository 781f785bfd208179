import type { EventName } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { AnyInput, DecodeContext, DecodedEvent, Protocol } from '../../model/protocol.ts';

/** The part of a host's protocol that its definition's data cannot say. Only `encode` is required. */
export interface Quirks
  extends Pick<Protocol, 'encode' | 'takesOutput' | 'storeEnv' | 'prefixEnv' | 'fromDialect' | 'undeliverable'> {
  /** Whether this is an event that Claude would not have fired, where the definition's `when` cannot say so. */
  isFalse?(native: string, raw: JsonObject): boolean;
  /** Input keys for every event, which replace those that the definition's `fields` give. */
  common?(raw: JsonObject): JsonObject;
  /** The same for one event. `hook_event_name` turns it into another. `isShell` is true for a call of a Bash tool. */
  events?: Partial<Record<EventName, (raw: JsonObject, isShell: boolean) => JsonObject>>;
  /** Other matcher values that an event goes by. For tools, see `mcpNames`. */
  aliases?(input: AnyInput): string[] | undefined;
  /** For an MCP tool, each name that Claude might give it, the likeliest first. Empty for any other tool. */
  mcpNames?(tool: string, context: DecodeContext, raw: JsonObject): string[];
  /** The absolute path of the file that the host will open, where that is not `file` resolved against `cwd`. */
  toolPath?(cwd: string, file: string, raw: JsonObject): string;
  /** Decodes a call for which renaming the tool and its arguments is not enough. */
  toolCall?(call: NativeToolCall): DecodedEvent;
}

export interface NativeToolCall {
  /** The hook's input, so far without `tool_name` and `tool_input`. */
  base: AnyInput;
  /** The host's own name for the tool, and its arguments as they were sent. */
  tool: string;
  args: unknown;
  /** Resolves a path that the call names. */
  absolute(file: string): string;
  /** Decodes the call by the definition's `tools`, with these arguments. */
  byTable(args: unknown): DecodedEvent;
}
