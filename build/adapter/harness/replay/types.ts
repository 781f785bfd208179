import type { EventName } from '../../../model/events.ts';
import type { Json, ProcessResult } from '../real/types.ts';

export type { Json };

/**
 * A model of a real host, written from its measured behaviour. It never imports the host's definition or quirks:
 * reading our output with our own decoder would prove nothing.
 */
export interface Replay {
  /** Whether a payload is in the host's own shape, as opposed to Claude's. */
  owns(payload: Json): boolean;
  /** How a tool's result tells the model that a hook refused the call. */
  refusal?: RegExp;
  /** How a tool's result tells the model that the user refused the call. */
  declined?: RegExp;
  /** How a tool's result tells the model that the host, for a reason of its own, did not make the call. */
  ownRefusal?: RegExp;
  /** How a tool's result tells the model that there is no such tool. */
  unknownTool?: RegExp;
  /** The real host's complaints while loading after which the plugin works all the same. */
  mereWarning?: RegExp;
  /** By tool: the program without which it fails on the real host. */
  toolPrograms?: Record<string, string>;
  /** Adds servers to the real host's settings in a scratch HOME. */
  addMcpServers?(home: string, servers: Record<string, { command: string; args: string[] }>): void;
  /** For a host that asks the user for a plugin's options: stores the answers in a scratch HOME, as it would. */
  setOptions?(home: string, plugin: string, values: Json): void;
  /** The JSON files of a built plugin that may list servers under `mcpServers`. */
  serverFiles?: string[];
  /** The user's approval covers the plugin's whole folder, so any change there turns its hooks off. */
  approvesFolder?: boolean;
  /** A session's transcript, from HOME. */
  transcript(sessionId: string): string;
  /** The lines that the transcript gains, in the host's own format. */
  transcriptLines?(note: TranscriptNote, session: { id: string; cwd: string }): Json[];
  /** Loads the plugin as the host would. */
  open(stage: Stage): Player;
  /** The rules behind `open`, if the host runs its hooks as commands. */
  commands?: CommandHost;
}

/** A tool call under the host's own name and keys. */
export interface HostCall {
  name: string;
  input: Json;
}

interface NotedCall {
  id: string;
  call: HostCall;
  /** The same call under Claude's name and keys. */
  asClaude: HostCall;
}

/** Something that happened in a session. `feedback` is the reason for a refused stop. */
export type Happening =
  | { kind: 'start' }
  | { kind: 'prompt' | 'answer' | 'feedback'; text: string }
  | ({ kind: 'call' } & NotedCall)
  /** `text` is what the model got. `original` is what the tool printed, and is absent if the call was refused. */
  | ({ kind: 'result'; text: string; original?: string; failed: boolean } & NotedCall);

export type TranscriptNote = Happening & { uuid: string; parentUuid: string | null; timestamp: string };

/** How a host starts an MCP server. `env` is added to the session's variables, unless it is `isolated`. */
export type ServerLaunch = { url: string } | { argv: string[]; cwd?: string; env: HookLaunch['env']; isolated?: true };

export interface Stage {
  /** The installed plugin; absent if only the project's wiring is on. */
  root?: string;
  plugin: string;
  project: string;
  home: string;
  env: Record<string, string>;
  /** Whether tools need permission. */
  asks: boolean;
  /** Commands to leave out. */
  omit?: unknown[];
  /** Takes what the host would complain of while loading. */
  problem(text: string): void;
  /** Takes each hook command once it has ended. */
  ran(exchange: Exchange): void;
}

export interface Exchange extends ProcessResult {
  command: string;
  payload: Json;
}

export interface Player {
  /**
   * Fires what the host has for this Claude event, with `fields` under Claude's keys. Undefined if it has nothing.
   * `own` overrides the fields of the host's own payload.
   */
  fire(event: EventName, fields: Json, own?: Json): Promise<Effects | undefined>;
  /** The host's own call for a Claude tool. Undefined if it has no such tool. */
  call(tool: string, input: Json): HostCall | undefined;
  /** The plugin's MCP servers, by name. */
  servers?(): Promise<Record<string, ServerLaunch>>;
  close?(): Promise<unknown>;
}

/** What the host made of its hooks' answers. */
export interface Effects {
  model: string[];
  user: string[];
  terminal: string[];
  /** The call, prompt or stop did not go ahead. */
  refused?: boolean;
  asked?: boolean;
  allowed?: boolean;
  halted?: boolean;
  /** The host's own arguments, if they were replaced. */
  input?: Json;
  /** The text that the model gets from the tool. */
  output?: string;
  /** After a start: the variables that the agent's shell commands get on top of the session's. */
  env?: Record<string, string>;
}

/**
 * What a host takes from one hook's answer. A key that it ignores on that event is left out.
 * `deny`, `ask` and `halt` hold the reason, or `true` if none was given.
 */
export interface Reading {
  context?: string;
  message?: string;
  terminal?: string;
  deny?: string | boolean;
  ask?: string | boolean;
  halt?: string | boolean;
  allow?: boolean;
  /** The host's own arguments for the tool. */
  input?: Json;
  /** The text that the model gets in place of the tool's. */
  output?: string;
}

/** How a host that runs its hooks as commands loads, matches, starts and reads them. */
export interface CommandHost {
  /** The hooks file that the plugin's manifest leads to. Throws if the host would not load the plugin. */
  hooksFile(root: string): string;
  /** The project's own hooks file, from its root. */
  projectFile: string;
  /** The table of events in that file. Absent: its `hooks`. */
  projectHooks?(file: Json): Json;
  /** Throws what would make the host drop the whole file. */
  check?(file: Json, handlers: ManifestHandler[]): void;
  transcript: Replay['transcript'];
  /** The folder that the host gives a plugin for its data, from HOME. */
  dataDir?(plugin: string): string;
  /** The host creates that folder before it starts a hook. */
  createsDataDir?: boolean;
  call: Player['call'];
  /** A payload that the real host sent, by its own name for the event. An event without one gets only `added` fields. */
  captured: Record<string, Json>;
  /** Undefined if the host fires nothing. `fields` has Claude's keys, and `call` is the host's own tool call. */
  translate(event: EventName, fields: Json, stage: Stage): PayloadRecipe | undefined;
  matches(handler: ManifestHandler, payload: Json): boolean;
  /** Undefined for a handler that is no command. */
  launch(handler: ManifestHandler, session: HookSession): HookLaunch | undefined;
  /** `event` is the host's own. */
  read(event: string, exchange: Exchange, handler: ManifestHandler): Reading;
  /** The line that the transcript gains when the host starts an event's hooks. */
  hooksStartLine?(event: string, payload: Json): Json;
  /** The text that the model gets from a tool if no hook replaces it, out of the payload that follows the call. */
  toolOutput(payload: Json): string;
  /** On a host where a `deny` after a tool takes the place of its output: the text that the model then gets. */
  blockedOutput?(reason: string, event: string): string | undefined;
  /** The variables that start hooks have left for the agent's shell commands. */
  shellVariables?(stage: Stage): Promise<Record<string, string>>;
  /** `server` is an item of `mcpServers` that has a command. */
  launchServer?(server: Json, session: ServerSession): ServerLaunch;
  /** For a host that runs hooks side by side, and lets one's answer overrule another's: what is left of each. */
  heeded?(event: string, readings: Reading[]): Reading[];
  /** For a host that runs hooks one after another: adds the next hook's effects. `done` skips the rest. */
  inTurn?(event: string, before: Effects, next: Effects, payload: Json): Effects & { done?: boolean };
}

/** How a host that calls extensions in its own process finds them, and what it hands them. */
export interface ExtensionHost extends Pick<CommandHost, 'transcript' | 'call'> {
  /**
   * The program in templates/testing/ that stands in for the host. It loads the extensions named as arguments, and
   * answers each line of `{ session, events }` with a line of `{ did, problems }`.
   */
  standIn: string;
  projectList: ExtensionList;
  pluginList: ExtensionList;
  /** Whether a SessionStart with this source means that the host was started anew. */
  startsProcess(source: string): boolean;
  /**
   * The host's events for one of Claude's, or none. `wokenBy` is the message by which an extension started this turn,
   * if one did.
   */
  translate(event: EventName, fields: Json, wokenBy: Json): Json[];
}

/** A JSON file, from the root of the project or plugin, that names extensions by paths from its own folder. */
export interface ExtensionList {
  file: string;
  extensions(json: Json): string[] | undefined;
}

/** How to make a payload out of a captured one. */
export interface PayloadRecipe {
  /** The host's own name for the event. */
  native: string;
  /** New values for the capture's keys. One that it has no key for is left out, so a list can serve every event. */
  values: Json;
  /** Fields to send whether or not the capture has them. */
  added?: Json;
}

/** A handler of a hooks file, with its group's matcher. `root` is its plugin, and absent for a project's own hook. */
export type ManifestHandler = Json & { event: string; matcher?: string; root?: string };

/** What a host can tell a hook in its variables. */
export interface HookSession {
  id: string;
  home: string;
  project: string;
  /** The plugin's name, and its data folder. */
  plugin?: string;
  data?: string;
}

/** What a host can fill in in a server's settings. */
export interface ServerSession extends Pick<Stage, 'plugin' | 'home' | 'project' | 'env'> {
  root: string;
  data?: string;
}

export interface HookLaunch {
  argv: string[];
  /** On Windows, the line that the host gives to PowerShell in place of `argv`. */
  powershell?: string;
  /** Default: the project. */
  cwd?: string;
  env: Record<string, string | undefined>;
  timeoutMs: number;
}
