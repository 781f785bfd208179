export const rows = {
  'skill calls': { native: 'skill', input: { skill: 'acme:greet' } },
  'a refusal ends the turn': true,
  // Under `--acp`, each of the two processes also ends a session of its own that never started.
  'ends in a life': 5,
  timeouts: { timeout: 35 },
  'calls of an MCP tool': (input) => ({ tool_name: 'mcp__a__b', tool_input: input }),
  faults: {
    'a wrong output shape': ['hookwright/dispatch.cjs', /\b(permissionDecision|continue):/g, 'my$1:'],
    rewrite: ['hookwright/dispatch.cjs', /deny: offer\b/g, 'refusal: offer'],
  },
  'sample payloads': {
    start: 'SessionStart',
    prompt: 'UserPromptSubmit',
    bash: 'PreToolUse.shell',
    read: 'PreToolUse.read_file',
    ran: 'PostToolUse.shell',
    permission: 'PermissionRequest',
    stop: 'Stop',
    compact: 'PreCompact',
    notify: 'Notification.permission_prompt',
    end: 'SessionEnd',
  },
};
