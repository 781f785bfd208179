export { type Diagnostic, HookwrightError } from './model/diagnostic.ts';
export type { EventName, ResultKey } from './model/events.ts';
export type { Hook, HookContext, HookInput, HookResult, HookState } from './model/hook.ts';
export type { ToolCall, ToolInputs } from './model/tools.ts';
export { type CheckOptions, type CheckResult, check } from './project/check.ts';
export { type GenerateOptions, type GenerateResult, generate } from './project/generate.ts';
export type { Problem } from './project/problems.ts';
