import type { JsonObject } from '../../../model/hook.ts';

// The part of OpenCode's plugin API that our extensions use. Its own types come with its whole SDK, and are not imported.

export interface PluginInput {
  client: Client;
  directory: string;
}

export interface Config {
  skills?: { paths?: string[] };
  agent?: JsonObject;
  command?: JsonObject;
  mcp?: JsonObject;
}

export interface SessionInfo {
  id: string;
  /** Set for a subagent's session. */
  parentID?: string;
  agent?: string;
}

export interface MessageInfo {
  id: string;
  sessionID: string;
  role: 'user' | 'assistant';
  time?: { created: number; completed?: number };
  agent?: string;
  /** For a reply: the user's message that it answers. */
  parentID?: string;
  providerID?: string;
  modelID?: string;
  variant?: string;
  /** Why the model ended its reply. */
  finish?: string;
  /** True for the reply that a compaction has produced. */
  summary?: unknown;
  error?: { name: string; data?: { message?: string } };
  tokens?: { input: number; output: number; cache: { read: number; write: number } };
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  /** The model gets such a text, and the user does not see it. */
  synthetic?: boolean;
  metadata?: JsonObject;
  /** For a compaction. */
  auto?: boolean;
  /** The rest is for a tool call. */
  tool?: string;
  callID?: string;
  state?: { status: string; input: JsonObject; output?: string; error?: string; metadata?: JsonObject };
}

export interface Message {
  info: MessageInfo;
  parts: Part[];
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

/** A built-in tool gives `output`. An MCP tool gives its server's own result, with `content`. */
export interface ToolResult {
  output?: string;
  metadata?: JsonObject;
  content?: unknown[];
  structuredContent?: unknown;
}

export interface PermissionQuestion {
  id: string;
  sessionID: string;
  permission: string;
  tool?: { callID: string };
}

export type BusEvent =
  | { type: 'session.created'; properties: { info: SessionInfo } }
  | { type: 'session.idle' | 'session.compacted' | 'message.removed'; properties: { sessionID: string } }
  | { type: 'permission.asked'; properties: PermissionQuestion };

/** A hook acts by changing its second argument, or by throwing. OpenCode awaits all but `event`. */
export interface Hooks {
  config?(config: Config): Promise<void>;
  event?(input: { event: BusEvent }): Promise<void>;
  dispose?(): Promise<void>;
  'command.execute.before'?(
    input: { sessionID: string; command: string; arguments: string },
    output: { parts: Part[] },
  ): Promise<void>;
  'chat.message'?(input: { sessionID: string }, output: { message: MessageInfo; parts: Part[] }): Promise<void>;
  'tool.execute.before'?(call: ToolCall, output: { args: JsonObject }): Promise<void>;
  'tool.execute.after'?(call: ToolCall & { args: JsonObject }, result: ToolResult | undefined): Promise<void>;
  'shell.env'?(input: { sessionID?: string }, output: { env: JsonObject }): Promise<void>;
  'experimental.session.compacting'?(input: { sessionID: string }): Promise<void>;
  /** Called with what the model is about to be sent. A change holds for that request alone. */
  'experimental.chat.messages.transform'?(input: object, output: { messages: Message[] }): Promise<void>;
}

export interface PluginModule {
  id: string;
  server(input: PluginInput): Promise<Hooks>;
}

/** A request that fails gives no `data`, and does not throw. */
type Request<Options, Data = unknown> = (options: Options) => Promise<{ data?: Data }>;
type InSession = { path: { id: string } };

export interface Client {
  session: {
    get: Request<InSession, SessionInfo>;
    /** Oldest first. With a limit, the newest so many. */
    messages: Request<InSession & { query: { limit?: number } }, Message[]>;
    /** Settles when the turn has ended, with the model's last reply. */
    prompt: Request<InSession & { body: object }, Message>;
    abort: Request<InSession>;
  };
  tui: { showToast: Request<{ body: { message: string; variant: 'warning' } }> };
  /** For the routes of OpenCode's server that this client has no method for. */
  _client: Record<'post' | 'patch', Request<{ url: string; body: object }>> & {
    get: Request<{ url: string }, unknown[]>;
  };
}
