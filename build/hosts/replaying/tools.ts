import type { Driver, NativeCall } from '../driving/types.ts';
import type { Json, Player } from './types.ts';

/** Names a Claude tool call as the host's model would. `more` has tools that no headless session can call. */
export function callsOf({ tools }: Driver, more: Record<string, (input: Json) => NativeCall> = {}): Player['call'] {
  const known: Record<string, ((input: Json) => NativeCall) | undefined> = { ...(tools as object), ...more };
  return (name, input) => {
    const [, plugin, server, tool] = /^mcp__(?:plugin_([a-z0-9-]+)_)?(.+?)__(.+)$/.exec(name) ?? [];
    if (server && tool) return tools.mcp?.({ plugin, server, tool }, input);
    // Claude's own tools start with a capital, so any other name is one of the host's.
    return /^[A-Z]/.test(name) ? known[name]?.(input) : { name, input };
  };
}
