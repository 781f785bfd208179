import type { ANSWERS, AnswerValues } from './answers.ts';
import type { EVENTS, EventName } from './events.ts';
import type { RESULTS } from './results.ts';
import type { ToolCall } from './tools.ts';
import type { Transcript } from './transcript.ts';

export type JsonObject = Record<string, unknown>;

export interface CommonInput<Event extends EventName = EventName> {
  hook_event_name: Event;
  /** Inside a subagent this is still the main session's id. */
  session_id: string;
  cwd: string;
  /** In the host's own format. `ctx.transcript()` reads it. */
  transcript_path?: string;
  permission_mode?: string;
  agent_id?: string;
  agent_type?: string;
}

type IdentifiedCall = ToolCall & { tool_use_id?: string };
type FinishedCall = IdentifiedCall & {
  /** The text that the model is about to get. */
  output: string;
};
type Stopping = { stop_hook_active: boolean; last_assistant_message?: string };
type Value<Event extends EventName> = (typeof EVENTS)[Event] extends { values: readonly (infer V)[] } ? V : string;

interface EventFields {
  SessionStart: { source: Value<'SessionStart'> };
  Setup: { trigger: Value<'Setup'> };
  UserPromptSubmit: { prompt: string };
  UserPromptExpansion: { prompt: string; command_name: string; command_args: string };
  PreToolUse: IdentifiedCall;
  PermissionRequest: ToolCall;
  PermissionDenied: IdentifiedCall;
  PostToolUse: FinishedCall & { tool_response: unknown };
  PostToolUseFailure: FinishedCall & { error: string };
  PostToolBatch: { tool_calls: (IdentifiedCall & { tool_response: unknown })[] };
  Notification: { notification_type: Value<'Notification'>; message: string; title?: string };
  SubagentStart: { agent_id: string; agent_type: string };
  SubagentStop: Stopping & { agent_id: string; agent_type: string };
  Stop: Stopping;
  StopFailure: { error: string; last_assistant_message?: string };
  PreCompact: { trigger: Value<'PreCompact'>; custom_instructions?: string | null };
  PostCompact: { trigger: Value<'PostCompact'>; compact_summary?: string };
  SessionEnd: { reason: Value<'SessionEnd'> };
}

/** What a hook is given: Claude's payload for the event, on every host. */
export type HookInput<Event extends EventName = EventName> = Event extends EventName
  ? CommonInput<Event> & (Event extends keyof EventFields ? EventFields[Event] : JsonObject)
  : never;

interface ResultValues {
  string: string;
  boolean: boolean;
  object: JsonObject;
}

/** Every result key, whatever the event. */
export type AnyResult = { -readonly [Key in keyof typeof RESULTS]?: ResultValues[(typeof RESULTS)[Key]['type']] };

type FieldsOf<Kinds> = { -readonly [Field in keyof Kinds]?: AnswerValues[Kinds[Field] & keyof AnswerValues] };

/** The two keys whose values the table of results cannot say exactly. */
type ResultOn<Event extends EventName> = Omit<AnyResult, 'env' | 'answer'> & {
  env?: Record<string, string>;
  answer?: Event extends keyof typeof ANSWERS ? FieldsOf<(typeof ANSWERS)[Event]> : never;
};

/** Keys that the event cannot carry are `never`, so they are refused even beside valid ones. */
export type HookResult<Event extends EventName = EventName> = {
  [Key in keyof AnyResult]?: Key extends (typeof EVENTS)[Event]['results'][number] ? ResultOn<Event>[Key] : never;
};

/** JSON values, kept per plugin and session for 30 days. */
export interface HookState {
  get<T = unknown>(key: string): T | undefined;
  /** Stores what the synchronous `change` returns, atomically across processes. `undefined` removes the key. */
  update<T>(key: string, change: (current: T | undefined) => T): T;
}

export interface HookContext<Config = JsonObject> {
  /** `claude`, `copilot`, `codex`, `gemini`, `pi`, `opencode`, `cursor`, `droid` or `qwen`. */
  host: string;
  /** The host's own payload. */
  raw: JsonObject;
  /** The git root, or the worktree that the session has entered; else the folder that it was launched in. */
  projectDir: string;
  /** The installed plugin. Never write there: some hosts then disable it. */
  pluginRoot: string;
  /** A private folder that survives updates. It exists once this property is read. */
  dataDir: string;
  /** The checked `options`, and the registry's `config` under the user's `$XDG_CONFIG_HOME/<plugin>/config.json`. */
  config: Config;
  state: HookState;
  log(text: string): void;
  /** The session so far, in one shape on every host. */
  transcript(): Transcript;
  /** Aborted at the hook's timeout. */
  signal: AbortSignal;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only observes has no return statement
type Returned<Event extends EventName> = HookResult<Event> | undefined | void;

/**
 * The default export of a handler module.
 *
 * @example
 * const guard: Hook<'PreToolUse'> = (input) => {
 *   if (input.tool_name === 'Bash' && input.tool_input.command.includes('--force')) return { deny: 'No force.' };
 * };
 */
export type Hook<Event extends EventName = EventName, Config = JsonObject> = (
  input: HookInput<Event>,
  ctx: HookContext<Config>,
) => Returned<Event> | Promise<Returned<Event>>;
