export const rows = {
  'skill calls': { native: 'Skill', input: { skill: 'greet' } },
  // Droid loads the session again before a compaction that the user asks for.
  'starts in a life': ['startup', 'resume', 'compact', 'compact', 'startup', 'resume'],
  timeouts: { timeout: 35 },
  'calls of an MCP tool': (input) => ({ tool_name: 'a___b', tool_input: input }),
  // A deny, and a message beside a tool call.
  'exit codes': [0, 2, 4],
  'sample payloads': {
    start: 'SessionStart.startup',
    prompt: 'UserPromptSubmit',
    bash: 'PreToolUse.Execute',
    write: 'PreToolUse.Create',
    read: 'PreToolUse.Read',
    ran: 'PostToolUse.Execute',
    stop: 'Stop',
    compact: 'PreCompact',
    notify: 'Notification.permission_prompt',
    end: 'SessionEnd',
  },
};
