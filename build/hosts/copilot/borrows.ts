import type { Borrowing } from '../../adapter/borrowing.ts';

const PROGRESS_LINE = { '*': { type: 'progress', message: '%s' } };

/** VS Code's Local harness loads Copilot's and Claude's files, but has payloads and tool names of its own. */
const VS_CODE = {
  program: { title: 'the Local harness of VS Code', advice: 'Choose another harness for the session.' },
  // A CLI that an extension starts inherits this variable.
  variables: ['VSCODE_CWD'],
  replies: { '*': { systemMessage: '%s' } },
};

export const borrows: Borrowing[] = [
  // The cloud agent sets only the second variable.
  {
    from: 'claude',
    copies: ['project'],
    variables: ['COPILOT_PROJECT_DIR', 'COPILOT_AGENT_PROMPT'],
    replies: PROGRESS_LINE,
  },
  // It takes Claude's refusals of a tool call, but not most context, nor the matchers of a start or an MCP tool.
  { from: 'claude', copies: ['plugin'], variables: ['COPILOT_PLUGIN_ROOT'], replies: PROGRESS_LINE, partlyWorks: true },
  { ...VS_CODE, from: 'claude', copies: ['plugin'], unless: 'CLAUDE_PLUGIN_DATA', mark: '"timestamp":' },
  {
    ...VS_CODE,
    from: 'copilot',
    copies: ['plugin', 'project'],
    unless: 'COPILOT_CLI',
    mark: '"hook_event_name":',
  },
];
