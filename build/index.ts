import type * as Check from './project/check.ts';
import type * as Generate from './project/generate.ts';

export { callHook, openTestSession } from './api/test-session.ts';
export type { TestInput, TestOptions, TestSession } from './api/types.ts';
export type { Problem } from './model/diagnostic.ts';
export { type Diagnostic, HookwrightError } from './model/diagnostic.ts';
export type { EventName } from './model/events.ts';
export type { Hook, HookContext, HookInput, HookResult, HookState } from './model/hook.ts';
export type { ResultKey } from './model/results.ts';
export type { ToolCall, ToolInputs } from './model/tools.ts';
export type {
  Transcript,
  TranscriptAnswer,
  TranscriptCall,
  TranscriptEntry,
  TranscriptPrompt,
  TranscriptTurn,
} from './model/transcript.ts';
export type { CheckOptions, CheckResult } from './project/check.ts';
export type { GenerateOptions, GenerateResult } from './project/generate.ts';

// The generator loads on first use, so that a test of a handler does not pay for it.

/** Builds every plugin. Bad source, or a refusal, throws a `HookwrightError` and changes nothing. */
export const generate: typeof Generate.generate = async (options) =>
  (await import('./project/generate.ts')).generate(options);

/** Compares the output with what the source would build, and writes nothing. Bad source throws a `HookwrightError`. */
export const check: typeof Check.check = async (options) => (await import('./project/check.ts')).check(options);

declare global {
  // For `ctx.signal` in a project that has neither Node's types nor the DOM's. With either, it merges.
  interface AbortSignal {
    readonly aborted: boolean;
  }
}
