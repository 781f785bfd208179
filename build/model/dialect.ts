import type { JsonObject } from './hook.ts';
import type { AnyInput, Protocol } from './protocol.ts';

/** How a script ended. */
export interface Exit {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A host's protocol from the script's side, so that a script which was written for that host runs on any. It ships. */
export interface Dialect extends Pick<Protocol, 'fromDialect' | 'undeliverable' | 'tools'> {
  /** What the host would send for this input. `raw` is its real payload where it is the running host, and else empty. */
  payload(input: AnyInput, raw: JsonObject): JsonObject;
  /** The host's own variables, from Claude's. */
  variables(
    folders: Record<'CLAUDE_PLUGIN_ROOT' | 'CLAUDE_PLUGIN_DATA' | 'CLAUDE_PROJECT_DIR', string>,
    input: AnyInput,
  ): Record<string, string>;
  /** An ending that means to Claude what this one means to the host. The keys of a JSON answer are left to `fromDialect`. */
  asClaudeExit(exit: Exit, input: AnyInput): Exit;
}

/** Beside the dispatcher. Only a plugin that has such a script ships it. */
export const dialectFile = (host: string): string => `${host}-dialect.cjs`;
