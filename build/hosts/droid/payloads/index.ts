export { default as Notification } from './Notification.permission_prompt.json';
export { default as PostToolUse } from './PostToolUse.Execute.json';
export { default as PreCompact } from './PreCompact.json';
export { default as PreToolUse } from './PreToolUse.Execute.json';
export { default as SessionEnd } from './SessionEnd.json';
export { default as SessionStart } from './SessionStart.startup.json';
export { default as Stop } from './Stop.json';
export { default as UserPromptSubmit } from './UserPromptSubmit.json';
