import type { ToolInputs } from '../../../model/tools.ts';
import type {
  CommonTool,
  HostReport,
  McpTool,
  ProcessResult,
  ScriptedSession,
  ScriptedStep,
  UserStep,
} from './session.ts';

export type * from './session.ts';

// biome-ignore lint/suspicious/noExplicitAny: a host's own JSON, of which drivers read a few fields
export type Json = any;

/** Runs one real host headless. */
export interface Driver {
  name: string;
  package: string;
  /** The version that the adapter was measured on. */
  version: string;
  executable: string;
  /** The oldest Node that the host runs on, if that is newer than ours may be. It is installed with the pinned host. */
  node?: string;
  /** A script in the package without which it does not run. No other install script is run. */
  postinstall?: string;
  /** The program itself, from node_modules, where the package's own command is a stub until an install script has run. */
  binary?: string;
  /** The API that the host calls the scripted model by. */
  api: ModelApi;
  /** A missing entry means that the host has no such tool. */
  tools: NativeTools;
  /** For a host whose models differ in how they call tools: the calls that fit the tools which a request offers. */
  toolsFor?(offered: string[]): NativeTools;
  /** What cannot be done headless on this host, with the reason. */
  lacks?: Partial<Record<'compact' | 'clear' | 'ask', string>>;
  /** It changes only a file that the model has read, and the driver has no way to mark one as read. */
  needsRead?: true;
  /** More of Claude's tools that are safe to call headless, by the same name and with the same arguments. */
  plainTools?: string[];
  /** Why these steps cannot share a session, although each would work alone. */
  conflict?(steps: ScriptedStep[]): string | undefined;
  /** Writes first-run settings into a fresh HOME, and returns the variables that every command needs. */
  configure(place: Place): Promise<Record<string, string>>;
  install?(run: Run): Promise<void>;
  /** Starts the host for `actions`, which are then passed to `act` one by one. */
  connect(run: Run, actions: UserAction[], resume: boolean): Promise<Connection>;
  /** Completes the report once the host has ended. `body` is the main agent's first request, if it made one. */
  inspect?(run: Run, body: Json): Promise<void>;
}

export type UserAction = Exclude<UserStep, { resume: true }>;

export interface Connection {
  /** Settles when the host is ready for the next action, or has ended. */
  act(action: UserAction): Promise<void>;
  /** Awaited before the model makes each call. */
  beforeCall?(call: NativeCall): Promise<void>;
  close(): Promise<unknown>;
}

export interface Place {
  project: string;
  home: string;
  /** Kept between runs. Writable while the host prints its version, and read-only from then on. */
  cache: string;
  modelUrl: string;
}

export interface Run
  extends Place,
    Pick<ScriptedSession, 'tap' | 'lingers' | 'watchesEnd' | 'defaultModel' | 'returning'>,
    Required<Pick<ScriptedSession, 'steps' | 'plugins' | 'trustProject' | 'permissions' | 'cwd'>> {
  /** When the session began, in epoch milliseconds. */
  began: number;
  report: HostReport;
  /** Starts the host's executable, isolated. */
  start(args: string[], env?: Record<string, string>, options?: { terminal?: boolean }): HostProcess;
}

export interface HostProcess {
  /** Writes one line of JSON to stdin. */
  send(message: unknown): void;
  /** Writes text to stdin as it is: keys, for a terminal. */
  type(text: string): void;
  /** Stdout so far. */
  output(): string;
  /** Polls until the test passes. False if the process ends first. */
  waitFor(test: () => boolean): Promise<boolean>;
  /** Calls back with each line of stdout that is a JSON object. */
  listen(listener: (message: Json) => void): void;
  /** The first message from now on that passes the test, or undefined if the process ends first. */
  until(test: (message: Json) => boolean): Promise<Json>;
  /** Closes stdin and waits for the exit. */
  finish(input?: string): Promise<ProcessResult>;
  /** Ends the whole process group. */
  kill(): void;
}

export interface NativeCall {
  name: string;
  /** A string for a free-form tool. */
  input: unknown;
  namespace?: string;
  /** Takes off what the host puts around the tool's own result. */
  unwrap?(result: string): string;
  /** A second call that completes this one, such as waiting for the subagent that it started. */
  followUp?(result: string): NativeCall | undefined;
  /** Where the subagent that this call starts must hand in its answer through a tool. */
  answer?(text: string): NativeCall;
}

export type NativeTools = { [Name in CommonTool | 'Agent']?: (input: ToolInputs[Name]) => NativeCall } & {
  mcp?(tool: McpTool, input: unknown): NativeCall;
  patch?(text: string): NativeCall;
};

/** One model API. */
export interface ModelApi {
  /** Undefined for anything but a request for a completion. */
  read(path: string, body: Json): ApiRequest | undefined;
  write(reply: ModelReply, body: Json, path: string): ApiResponse;
}

export interface ApiRequest {
  /** System, user and tool text, in order. */
  texts: string[];
  results: { id: string; text: string }[];
  tools: string[];
  /** Set when the host asks for its own purposes, so that no step is spent on it. */
  side: boolean;
}

export type ModelReply = { id: string; tokens: number } & ({ text: string } | { call: NativeCall });

/** A JSON document, or server-sent events. An event's `type`, if it has one, is also its name. */
export type ApiResponse = { json: unknown } | { events: Json[] };
