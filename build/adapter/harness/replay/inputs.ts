// What a replayed host gives its hooks: a payload, and the tool call in it.
import { mcpToolOf } from '../real/steps.ts';
import type { Driver, NativeCall } from '../real/types.ts';
import type { Json, Player } from './types.ts';

/**
 * A copy of a captured payload, with its keys in the host's order and each holding its value from `values`.
 * A key with no new value keeps the captured one, and a path into the captured project leads into `values.cwd`.
 */
export function fillIn(captured: Json, values: Json): Json {
  const moved = (_key: string, value: unknown) =>
    typeof value === 'string' && captured.cwd && `${value}/`.startsWith(`${captured.cwd}/`)
      ? values.cwd + value.slice(captured.cwd.length)
      : value;
  const payload = JSON.parse(JSON.stringify(captured), moved);
  for (const key of Object.keys(payload)) if (values[key] !== undefined) payload[key] = values[key];
  return payload;
}

/** Names a Claude tool call as the host's model would. `more` has tools that no headless session can call. */
export function callsOf({ tools }: Driver, more: Record<string, (input: Json) => NativeCall> = {}): Player['call'] {
  const known: Record<string, ((input: Json) => NativeCall) | undefined> = { ...(tools as object), ...more };
  return (name, input) => {
    const mcp = mcpToolOf(name);
    if (mcp) return tools.mcp?.(mcp, input);
    // Claude's own tools start with a capital, so any other name is one of the host's.
    return /^[A-Z]/.test(name) ? known[name]?.(input) : { name, input };
  };
}
