import type { JsonObject } from '../../model/hook.ts';

// The part of pi's API that our extensions use. pi's own types are not imported, as they come with all of pi.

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

export interface Block {
  type: string;
  text?: string;
  /** Only in an MCP server's own result. */
  resource?: { text?: string };
}

export interface ToolCall {
  toolName: string;
  toolCallId: string;
  /** Set for a call that a code-mode script, or another tool, has made. */
  parentToolCallId?: string;
  input: JsonObject;
}

export interface ToolResult extends ToolCall {
  isError: boolean;
  content: Block[];
  structuredContent?: unknown;
  details?: unknown;
}

export interface Events {
  session_start: { reason: string };
  input: { source: string };
  before_agent_start: object;
  tool_call: ToolCall;
  tool_result: ToolResult;
  tool_execution_start: { toolName: string; toolCallId: string };
  tool_execution_end: { toolCallId: string };
  agent_before_settle: { type: string; outcome: 'completed' | 'aborted' | 'error'; entries: object[] };
  session_before_compact: { type: string; reason: string; customInstructions?: string };
  session_compact: { type: string; reason: string; willRetry: boolean; compactionEntry: { summary: string } };
  session_shutdown: { reason: string };
}

export type Handler<Name extends keyof Events> = (event: Events[Name], ctx: Context) => Promise<unknown>;

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): void;
  sendMessage(message: object, options?: { deliverAs?: 'steer'; triggerTurn?: boolean }): void;
  /** The first alias of an MCP tool's namespace is its server's name. */
  getAllTools(): { name: string; namespace?: { aliases?: string[] } }[];
  getMcpServers(): { name: string }[];
  /** Absent before pi 1.0. */
  registerMcpServer?(name: string, config: JsonObject): void;
}
