import type { JsonObject } from '../../model/hook.ts';

// The part of pi's API that the extension uses. pi's own types are not imported, as they come with all of pi.

interface Message {
  role: string;
  content?: unknown;
  errorMessage?: string;
}

interface BranchEntry {
  type: string;
  message?: Message;
  customType?: string;
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  ui: { confirm(title: string, text: string): Promise<boolean>; notify(text: string, level: 'warning'): void };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined; getBranch(): BranchEntry[] };
  isIdle(): boolean;
  abort(): void;
}

export interface Events {
  session_start: { reason: string };
  input: { source: string };
  before_agent_start: object;
  tool_call: { toolName: string; input: JsonObject };
  tool_result: { isError: boolean; content: unknown[] };
  agent_before_settle: { type: string; outcome: 'completed' | 'aborted' | 'error'; entries: object[] };
  session_before_compact: { type: string; reason: string; customInstructions?: string };
  session_compact: { type: string; reason: string; compactionEntry: { summary: string } };
  session_shutdown: { reason: string };
}

export type Handler<Name extends keyof Events> = (event: Events[Name], ctx: Context) => Promise<unknown>;

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): void;
  sendMessage(message: object, options?: { deliverAs?: 'steer'; triggerTurn?: boolean }): void;
  /** Absent before pi 1.0. */
  registerMcpServer?(name: string, config: JsonObject): void;
}
