import type { JsonObject } from '../../model/hook.ts';

// The part of pi's API that the extension uses. pi's own types are not imported, as its package is being renamed.

export interface Message {
  role: string;
  customType?: string;
  content?: unknown;
  stopReason?: string;
  errorMessage?: string;
}

interface BranchEntry {
  type: string;
  message?: Message;
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  model?: { contextWindow: number };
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
  agent_end: { type: string; messages: Message[] };
  session_before_compact: {
    type: string;
    preparation: { tokensBefore: number; settings: { reserveTokens: number } };
    branchEntries: BranchEntry[];
    customInstructions?: string;
  };
  session_compact: { type: string; compactionEntry: { summary: string } };
  session_shutdown: { reason: string };
}

export type Handler<Name extends keyof Events> = (event: Events[Name], ctx: Context) => Promise<unknown>;

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): void;
  sendMessage(message: object, options?: { deliverAs?: 'steer' | 'followUp'; triggerTurn?: boolean }): void;
}
