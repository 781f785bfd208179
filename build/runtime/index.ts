// The only way into runtime/ from the rest of the code. It is for the parts whose job is to run what ships, so that
// they behave as the dispatcher does. A constant or helper that both sides need belongs in model/ or util/.
export { type HookCall, readResult, timedOut } from './dispatch/outcome.ts';
export { settle } from './dispatch/policy.ts';
export { activeHooks, inputFor } from './dispatch/select.ts';
export type { DispatchSession } from './dispatch/session.ts';
export { readAnswer } from './script/answer.ts';
export { commandLine } from './script/launch.ts';
export { openState } from './store/state.ts';
export { supervise } from './supervisor.ts';
