import type { ToolInputs } from '../../../model/tools.ts';

export type CommonTool = 'Bash' | 'Write' | 'Edit' | 'Read' | 'Glob' | 'Grep';

/** A call by the model, under Claude's names and keys. A relative `file_path` is taken from the project. */
export type CallStep =
  | { [Name in CommonTool]: { tool: Name; input: ToolInputs[Name] } }[CommonTool]
  /** `steps` are the subagent's own. Its requests are known by its prompt, so make that distinctive. */
  | { tool: 'Agent'; input: ToolInputs['Agent']; steps?: ModelStep[] }
  /** `plugin` names the plugin that brings the server, as some hosts put it in the tool's name. */
  | { mcp: McpTool; input: Record<string, unknown> }
  /** Text from `*** Begin Patch` to `*** End Patch`. */
  | { patch: string }
  | { native: string; input: Record<string, unknown> | string; namespace?: string };

export interface McpTool {
  server: string;
  tool: string;
  plugin?: string;
}

/** One reply of the model. Out of steps, it says "done". A high `tokens` (reported usage) sets off auto-compaction. */
export type ModelStep = (CallStep | { say: string } | { apiError: true }) & { tokens?: number };

/** What the user does. `resume` ends the host and starts it again on the same conversation. */
export type UserStep = { prompt: string } | { compact: true } | { clear: true } | { resume: true };

/** Model steps answer the prompt before them. Where there is none, the prompt "go" is supplied. */
export type ScriptedStep = UserStep | ModelStep;

export interface ScriptedSession {
  steps: ScriptedStep[];
  /** Plugin folders built for this host. */
  plugins?: string[];
  /** Whether the project's own hook wiring is trusted. Default: false. Not every host asks: see its driver. */
  trustProject?: boolean;
  /** `ask` leaves tools to need permission, which the user then refuses. Default: `granted`. */
  permissions?: 'granted' | 'ask';
  /** Leaves the model to the host, where the driver would otherwise pick one that makes `native` calls simple. */
  defaultModel?: boolean;
  /** An earlier session of this workspace has installed and approved the plugins, so neither is done again. */
  returning?: boolean;
  /** Where the host starts, inside the scratch folder. Default: the project. */
  cwd?: string;
  /** Added last, so `PATH` here replaces the whole search path. */
  env?: Record<string, string>;
  /** Default: 60 s. */
  timeoutMs?: number;
  /** A program that a host which starts scripts itself is to hand each hook's shell line to. */
  tap?: string;
  /** The user leaves a question open until the host has sent its notification. */
  lingers?: boolean;
  /** The session's end matters, so a mode in which the host fires no SessionEnd will not do. */
  watchesEnd?: boolean;
  /** Awaited before each start of the host, and each action of the user. */
  beforeTurn?(): Promise<void>;
  /** Called with a step's index as it begins. */
  onStep?(index: number): void;
}

export interface ModelRequest {
  /** The index in `steps` of the step that this request followed; -1 for a supplied prompt. */
  after: number;
  /** `side` is the host's own use of the model, such as a summary or a title. */
  from: 'main' | 'subagent' | 'side';
  /** Everything that the model was sent, without its own earlier replies and the tool declarations. */
  text: string;
  /** The part of `text` that the conversation's previous request lacked. All of it after a clear or compaction. */
  added: string;
  /** Native names of the tools on offer. */
  tools: string[];
  body: unknown;
}

export interface CallRecord {
  /** The index in `steps`. A subagent's calls have the index of their Agent step. */
  step: number;
  from: 'main' | 'subagent';
  name: string;
  /** What the model was told. Absent if the turn ended first. */
  result?: string;
}

/** What a driver learns from the host itself. */
export interface HostReport {
  skills: string[];
  agents: string[];
  /** Text shown to the user, as far as a headless run lets us see it. */
  notices: string[];
  /** Why hooks' messages are not among the notices, if they are not. */
  hidesMessages?: string;
  /** Errors and warnings from loading plugins and hook files. */
  problems: string[];
}

export interface ProcessResult {
  /** Null if the process was killed. */
  exitCode: number | null;
  timedOut: boolean;
  ms: number;
  stdout: string;
  stderr: string;
}

export interface PlayedSession extends HostReport, ProcessResult {
  requests: ModelRequest[];
  /** The calls that the model got to make, in order. */
  calls: CallRecord[];
  /** Native names of the tools offered to the main agent. */
  tools: string[];
}
