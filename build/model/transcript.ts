import type { ToolCall } from './tools.ts';

/** The reader of a host's transcripts. It lies beside the dispatcher, in a plugin that may need it. */
export const TRANSCRIPT_FILE = 'transcript.cjs';

/** What the user asked. Text that a hook or the host sent in the user's name is left out. */
export interface TranscriptPrompt {
  type: 'prompt';
  text: string;
  timestamp?: string;
}

/** What the model said. A turn can have several, between its tool calls. */
export interface TranscriptAnswer {
  type: 'answer';
  text: string;
  timestamp?: string;
}

/** A tool call under Claude's names and keys, as a hook on PreToolUse gets it. */
export type TranscriptCall = ToolCall & {
  type: 'tool';
  tool_use_id?: string;
  /** Absent until the call has ended. `failed` also covers a refused call, and a command's non-zero exit. */
  result?: { output: string; failed: boolean };
  timestamp?: string;
};

export type TranscriptEntry = TranscriptPrompt | TranscriptAnswer | TranscriptCall;

/** A prompt and all that followed it. A refused stop does not begin a new turn. */
export interface TranscriptTurn {
  prompt?: string;
  /** The model's latest words in this turn. */
  answer?: string;
  calls: TranscriptCall[];
  /** The prompt, answers and calls, oldest first. */
  entries: TranscriptEntry[];
}

/**
 * The session so far. Iterating over it reads the whole file, and gives the oldest entry first. The methods read from
 * the file's end, and only as far as they must.
 *
 * @example
 * const edited = ctx.transcript().lastTurn().calls.some((call) => call.tool_name === 'Edit');
 */
export interface Transcript extends Iterable<TranscriptEntry> {
  lastTurn(): TranscriptTurn;
  /** The same as `lastTurn().answer`, without reading the rest of the turn. */
  lastAnswer(): string | undefined;
  newestFirst(): Iterable<TranscriptEntry>;
}

/** Which transcript to read, and what is needed to give its tool calls Claude's names. */
export interface TranscriptSource {
  /** The hook's input, with the host's own `transcript_path`. */
  input: { session_id: string; cwd: string; transcript_path?: string; tool_name?: unknown };
  /** The host's payload. */
  raw: Record<string, unknown>;
  plugin: string;
  mcpServers: string[];
}

/** What TRANSCRIPT_FILE exports. */
export interface TranscriptModule {
  openTranscript(source: TranscriptSource): Transcript;
  /** Brings a copy in Claude's format, kept under `dir`, up to date. Undefined if the host names no transcript. */
  claudeTranscriptFile(source: TranscriptSource, dir: string): string | undefined;
}
