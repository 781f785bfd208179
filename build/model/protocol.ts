import type { EventName } from './events.ts';
import type { AnyResult, CommonInput, JsonObject } from './hook.ts';
import type { Options } from './options.ts';
import type { Action, Copy } from './plugin.ts';
import type { ResultKey } from './results.ts';
import type { Rule } from './rule.ts';
import type { Shell } from './tools.ts';

export type AnyInput = CommonInput & JsonObject;

/** One call as hooks see it. A patch has one part for each file. */
export interface Part {
  input: AnyInput;
  /** Other tool names that this call may go by. A hook sees the first that its matcher accepts. */
  aliases?: string[];
  /** For a call that stands in as a more common tool's, as PowerShell does for Bash: how a hook that names it sees it. */
  named?: NamedTool;
  /** The host may have cut the end off the tool's name, so a longer name in a matcher's list counts too. */
  cutShort?: true;
  /** For a host that changes MCP tools' names beyond recall: whether it would give this call's name to the named tool. */
  couldBe?(name: string): boolean;
  /** Throws if `toNative` would for this input, without the work for all the other parts. */
  checkRewrite?(toolInput: JsonObject): void;
}

/** A tool under its own name, and the way between its input and that of the tool which it stands in as. */
export interface NamedTool {
  name: string;
  /** Only a hook that does not match the more common tool gets it by this name. */
  isLastResort?: boolean;
  toOwn(toolInput: JsonObject): JsonObject;
  fromOwn(toolInput: JsonObject): JsonObject;
}

/** One Claude event that a native event stands for. */
export interface DecodedEvent {
  event: EventName;
  parts: Part[];
  /** Why the call could not be read. It becomes the error of each hook that matches a part. */
  error?: string;
  /** The host's own arguments for these tool inputs, one a part. Throws if they cannot be mapped back. */
  toNative?(toolInputs: JsonObject[]): unknown;
}

/** The merged result, holding only keys that the host can deliver. `input` is already in the host's own shape. */
export type Reply = Omit<AnyResult, 'input'> & { input?: unknown };

export interface DecodeContext extends Pick<Table, 'plugin' | 'mcpServers'> {
  /** Whether this prompt is nothing but the reasons with which hooks refused a stop in this session. */
  isStopFeedback(sessionId: string, prompt: string): boolean;
}

/** A host's tool under Claude's name. */
export interface ToolMapping {
  /** A list is for a tool whose calls can be any of several, as a patch is. The host's quirks then split the call. */
  as: string | readonly [string, ...string[]];
  /** Claude's name for each of the tool's arguments, where the two differ. */
  keys?: Record<string, string>;
  /** Values for the keys of Claude's tool that this one lacks. A hook cannot rewrite them. */
  implied?: JsonObject;
  /** Claude's own name for this very tool, where that is not `as`. A hook that names it gets the call by that name. */
  named?: string;
  /** For a Bash tool: its language. `system` is PowerShell on Windows. Absent: `posix`. */
  shell?: Shell | 'system';
  /** The argument that names the folder in which the call runs. */
  cwdKey?: string;
  /** It does only a small part of what Claude's tool does, so the host does not count as having that. */
  partial?: true;
}

/** One of Claude's tools that does what a more common one does, and so must reach that one's hooks. */
export interface Route extends Pick<ToolMapping, 'keys' | 'implied' | 'shell'> {
  as: string;
  /** A call that lacks this argument does something else, and keeps its own name. */
  needs?: string;
  /** The event on which the host itself sends the call to a matcher of `as`. */
  forwardedOn?: EventName;
}

/** Where one of Claude's input keys comes from. A string is the payload's own key for it. */
export type FieldSource =
  | string
  | {
      from?: string;
      /** Claude's word for each of the host's. */
      values?: Record<string, string>;
      /** Stands in for a value that is absent, or that `values` does not list. */
      otherwise?: string | boolean | null;
    };

/** The payload's own key for each of Claude's keys that all events, or all tool events, share. */
export interface CommonFields {
  session_id: string;
  cwd: string;
  tool_name: string;
  tool_input: string;
  transcript_path?: string;
  tool_use_id?: string;
  permission_mode?: string;
  agent_id?: string;
  agent_type?: string;
}

/** How to read one of the host's events. */
export interface EventDecoding {
  event: EventName;
  /** By Claude's input key. */
  fields?: Record<string, FieldSource>;
  /** The payload stands for the event only if it has these values. */
  when?: Record<string, string>;
  /** The host also sends it inside a subagent, where Claude does not. */
  mainAgentOnly?: true;
}

/** The data of a host's definition that ships. A host that speaks Claude's protocol exactly has only `variables` and `routes`. */
export interface Decoding {
  variables: {
    /** The variable that holds the folder that the session was launched in. */
    launchDir?: string;
    /** The one that holds the host's data folder for the plugin. */
    dataDir?: string;
    /** The one that names a file of shell code, which the host runs before each of the agent's commands. */
    envFile?: string;
    /** For a host that asks for options and passes them in variables: the project's files that can set variables too. */
    optionsBeside?: readonly string[];
  };
  /** The host sends a refused stop's reason back as a prompt, so `encode` starts it with STOP_FEEDBACK. */
  resendsStopReason?: true;
  /** Its payloads use Claude's keys, so hooks also get every key that no field names. */
  keepsPayload?: true;
  fields?: Partial<CommonFields>;
  /** The host's tools that Claude has too, by the host's name. */
  tools?: Record<string, ToolMapping>;
  /** For a host that has Claude's own tools: those that stand in as another, by name. */
  routes?: Record<string, Route>;
  /** Tools that are the host's own plumbing, for which Claude would fire no hook. */
  ignoredTools?: readonly string[];
  /** By the host's own event name. */
  natives?: Record<string, EventDecoding>;
}

/** Turns a host's payloads into Claude's events, and a reply into the host's answer. It ships. */
export interface Protocol extends Pick<Decoding, 'variables' | 'resendsStopReason' | 'tools'> {
  /** Nothing, for an event that Claude would not have fired. */
  decode(native: string, raw: JsonObject, context: DecodeContext): DecodedEvent[];
  /** The exact text for the host, or '' for none. The build calls it too, with no payload, for fixed replies. */
  encode(native: string, reply: Reply, raw?: JsonObject): string;
  /** False for a call whose output the host cannot replace by this text, although its event takes `output`. */
  takesOutput?(raw: JsonObject, text: string): boolean;
  /** Keeps result `env` for the agent's later commands, where a reply cannot carry it. Throws if the disk refuses. */
  storeEnv?(env: JsonObject, sessionId: string): void;
  /** For a host that takes variables only in front of each command: this call's own arguments, with them in front. */
  prefixEnv?(raw: JsonObject, sessionId: string): unknown;
  /** Restates in Claude's shape a script's answer that uses this host's own keys. */
  fromDialect?(answer: JsonObject, input: AnyInput, tools: Decoding['tools']): JsonObject;
  /** The host's own answer keys that the dispatcher cannot pass on. A script that uses one fails. */
  undeliverable?: readonly string[];
}

/** How a result key is delivered: as itself, as another key, or straight to the terminal. */
export type Delivery = Partial<Record<ResultKey, ResultKey | 'tty'>>;

export interface HookRow {
  id: string;
  event: EventName;
  action: Exclude<Action, { kind: 'native' }>;
  timeoutMs: number;
  onError: 'continue' | 'deny';
  matcher?: string;
  contains?: string[];
  rules?: Rule[];
  required?: true;
  background?: true;
  observes?: true;
  mayRewrite?: true;
  mayRefuse?: true;
  replacesOutput?: true;
  maxStops?: number;
  /** The earlier hooks that run the very same program. It is left out of a call that one of them sees. */
  twins?: string[];
  /** Set on a hook that both the plugin and the project wire. The two copies share each call. */
  claim?: true;
  /** Set on a hook that another entry runs on the original input. Here it only judges a rewrite. */
  onlyRewritten?: true;
}

/** What one manifest entry runs. */
export interface EntryRow {
  native: string;
  /** The time for all hooks together. The manifest's timeout is a little longer. */
  budgetMs: number;
  contextCap?: number;
  /** For a start that the host does not fire, or whose context it drops: `record` notes it, and `deliver` makes up for it. */
  deferred?: 'record' | 'deliver';
  /** As in the host's spec. */
  compactionMark?: string;
  answerMark?: string;
  repeats?: boolean;
  /** It runs no hook, and puts result `env` in front of a command. */
  prefixesEnv?: true;
  hooks: HookRow[];
}

/** What places a plugin's data folder. `variable` names the one that the host gives it, if any. */
export interface DataHome {
  host: string;
  plugin: string;
  copy: Copy;
  variable?: string;
}

/** The data in a built plugin's dispatcher. */
export interface Table extends DataHome {
  /** A hash of the plugin's source, where it has hooks of both scopes. It tells whether the two copies are alike. */
  sourceHash?: string;
  config: JsonObject;
  options?: Options;
  mcpServers: string[];
  delivery: Partial<Record<EventName, Delivery>>;
  entries: Record<string, EntryRow>;
}

/** Starts the reason of a refused stop on a host that sends it back as a prompt, so that the launcher can spot it. */
export const STOP_FEEDBACK = '[Stop hook feedback] ';

export const DEFAULT_MAX_STOPS = 8;
export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
export const MAX_PAYLOAD_DEPTH = 200;
export const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
