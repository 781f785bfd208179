export type { EventName, ResultKey } from './model/events.ts';
export type { Hook, HookContext, HookInput, HookResult, HookState } from './model/hook.ts';
export type { ToolCall, ToolInputs } from './model/tools.ts';
