export const rows = {
  'sample payloads': {
    start: 'sessionStart',
    prompt: 'beforeSubmitPrompt',
    bash: 'preToolUse',
    write: 'preToolUse.Write',
    read: 'preToolUse.Read',
    ran: 'postToolUse',
    stop: 'stop',
    compact: 'preCompact',
    end: 'sessionEnd',
  },
  timeouts: { timeout: 35 },
  // Cursor's own MCP calls have an event with no prefilter, so this stands for any other tool that passes the matcher.
  'calls of an MCP tool': (input) => ({ tool_name: 'mcp__a__b', tool_input: input }),
  faults: { 'a wrong output shape': ['hookwright/dispatch.cjs', /permission: "deny"/g, 'verdict: "deny"'] },
  'unverified claims': [[/./, 'Cursor needs an account, so the suite cannot run it']],
};
