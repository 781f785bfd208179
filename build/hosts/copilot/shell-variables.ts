import fs from 'node:fs';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, parseObject } from '../../model/json.ts';
import { psQuote, shQuote } from '../../util/quote.ts';
import { sessionDir } from './prompt-pool.ts';

// Copilot has no way to set a variable for later commands. So result `env` is kept in the session's folder, for all
// plugins together, and a last entry on each shell call puts it in front of the command.

const fileOf = (sessionId: string) => `${sessionDir(sessionId)}/hookwright-env.json`;

const stored = (sessionId: string): JsonObject =>
  (fs.existsSync(fileOf(sessionId)) && parseObject(fs.readFileSync(fileOf(sessionId), 'utf8'))) || {};

export function storeVariables(sessionId: string, env: JsonObject): void {
  fs.mkdirSync(sessionDir(sessionId), { recursive: true, mode: 0o700 });
  fs.writeFileSync(fileOf(sessionId), JSON.stringify({ ...stored(sessionId), ...env }), { mode: 0o600 });
}

function prefixFor(sessionId: string, tool: unknown): string {
  const assign = ([name, value]: [string, unknown]) =>
    tool === 'powershell' ? `$env:${name}=${psQuote(String(value))}; ` : `export ${name}=${shQuote(String(value))}; `;
  return Object.entries(stored(sessionId)).map(assign).join('');
}

/** A shell call's arguments with the variables in front. Undefined if there are none, or they are there already. */
export function withVariables(sessionId: string, tool: unknown, args: unknown): JsonObject | undefined {
  const { command } = asObject(args);
  const prefix = prefixFor(sessionId, tool);
  return typeof command === 'string' && !command.startsWith(prefix)
    ? { ...asObject(args), command: prefix + command }
    : undefined;
}

/** The arguments as the model gave them, for the hooks that follow the call. */
export function withoutVariables(sessionId: string, tool: unknown, args: unknown): unknown {
  const { command } = asObject(args);
  if (typeof command !== 'string' || !/^(export |\$env:)/.test(command)) return args;
  const prefix = prefixFor(sessionId, tool);
  return command.startsWith(prefix) ? { ...asObject(args), command: command.slice(prefix.length) } : args;
}
