// Not captures: these are written after the code in @cursor/sdk 1.5.3 that builds each payload.
export { default as beforeMCPExecution } from './beforeMCPExecution.json';
export { default as beforeSubmitPrompt } from './beforeSubmitPrompt.json';
export { default as postToolUse } from './postToolUse.json';
export { default as postToolUseFailure } from './postToolUseFailure.json';
export { default as preCompact } from './preCompact.json';
export { default as preToolUse } from './preToolUse.json';
export { default as sessionEnd } from './sessionEnd.json';
export { default as sessionStart } from './sessionStart.json';
export { default as stop } from './stop.json';
export { default as subagentStart } from './subagentStart.json';
export { default as subagentStop } from './subagentStop.json';
