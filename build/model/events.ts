import type { ResultKey } from './results.ts';

/** gate: the first deny ends the run. gate_all: every hook runs and any deny holds. observe: nothing blocks. */
export type Mode = 'gate' | 'gate_all' | 'observe';

export interface EventInfo {
  mode: Mode;
  /** What a result can carry. Each host's spec says how much of this it delivers. */
  results: readonly ResultKey[];
  /** The input key that a matcher is tried against. Without one, the event takes no matcher. */
  subject?: string;
  /** Every value of the subject, where the set is closed. */
  values?: readonly string[];
}

const NOTICE = ['message', 'terminal'] as const;
const CONTEXT = ['context', ...NOTICE] as const;
const REFUSABLE = { mode: 'gate_all', results: [...NOTICE, 'deny'] } as const;
const TRIGGERS = ['manual', 'auto'] as const;

/** Claude Code's events, which are the vocabulary on every host. */
export const EVENTS = {
  SessionStart: {
    mode: 'observe',
    results: [...CONTEXT, 'env', 'answer'],
    subject: 'source',
    values: ['startup', 'resume', 'fork', 'clear', 'compact'],
  },
  Setup: { mode: 'observe', results: CONTEXT, subject: 'trigger', values: ['init', 'maintenance'] },
  InstructionsLoaded: {
    mode: 'observe',
    results: [],
    subject: 'load_reason',
    values: ['session_start', 'nested_traversal', 'path_glob_match', 'include', 'compact'],
  },
  UserPromptSubmit: { mode: 'gate_all', results: [...CONTEXT, 'deny', 'halt', 'answer'] },
  UserPromptExpansion: { mode: 'gate_all', results: [...CONTEXT, 'deny', 'answer'], subject: 'command_name' },
  PreToolUse: {
    mode: 'gate',
    results: ['context', 'message', 'deny', 'ask', 'allow', 'input', 'halt', 'terminal'],
    subject: 'tool_name',
  },
  PermissionRequest: {
    mode: 'gate',
    results: [...NOTICE, 'deny', 'ask', 'allow', 'input', 'halt', 'answer'],
    subject: 'tool_name',
  },
  PermissionDenied: { mode: 'observe', results: [...NOTICE, 'answer'], subject: 'tool_name' },
  PostToolUse: { mode: 'observe', results: [...CONTEXT, 'deny', 'output', 'halt', 'answer'], subject: 'tool_name' },
  PostToolUseFailure: { mode: 'observe', results: [...CONTEXT, 'deny', 'output'], subject: 'tool_name' },
  PostToolBatch: { mode: 'observe', results: [...CONTEXT, 'halt'] },
  PreSkillShellCommand: REFUSABLE,
  Notification: {
    mode: 'observe',
    results: NOTICE,
    subject: 'notification_type',
    values: [
      'permission_prompt',
      'idle_prompt',
      'auth_success',
      'agent_needs_input',
      'agent_completed',
      'elicitation_dialog',
      'elicitation_url_dialog',
      'elicitation_complete',
      'elicitation_response',
    ],
  },
  SubagentStart: { mode: 'observe', results: CONTEXT, subject: 'agent_type' },
  SubagentStop: { mode: 'gate_all', results: [...NOTICE, 'deny'], subject: 'agent_type' },
  MessageDisplay: { mode: 'observe', results: ['answer'] },
  Stop: { mode: 'gate_all', results: [...NOTICE, 'deny', 'halt'] },
  StopFailure: { mode: 'observe', results: [], subject: 'error' },
  Interrupt: { mode: 'observe', results: [] },
  // Whatever a compaction hook prints, even valid JSON, ends up in front of the model, unless it refuses.
  PreCompact: { mode: 'gate_all', results: ['deny'], subject: 'trigger', values: TRIGGERS },
  PostCompact: { mode: 'observe', results: [], subject: 'trigger', values: TRIGGERS },
  PreModelSwitch: { mode: 'gate_all', results: [...NOTICE, 'deny', 'ask', 'allow'], subject: 'to_model' },
  PostModelSwitch: { mode: 'observe', results: CONTEXT, subject: 'to_model' },
  TeammateIdle: { mode: 'gate_all', results: [...NOTICE, 'deny', 'halt'] },
  TaskCreated: REFUSABLE,
  TaskCompleted: REFUSABLE,
  Elicitation: { mode: 'observe', results: ['answer'], subject: 'mcp_server_name' },
  ElicitationResult: { mode: 'observe', results: ['answer'], subject: 'mcp_server_name' },
  ConfigChange: {
    ...REFUSABLE,
    subject: 'source',
    values: ['user_settings', 'project_settings', 'local_settings', 'policy_settings', 'skills'],
  },
  WorktreeCreate: { mode: 'observe', results: ['answer'] },
  WorktreeRemove: { mode: 'observe', results: [] },
  CwdChanged: { mode: 'observe', results: [...NOTICE, 'answer'] },
  FileChanged: { mode: 'observe', results: [...NOTICE, 'answer'], subject: 'file_path' },
  DirectoryAdded: { mode: 'observe', results: NOTICE },
  SessionEnd: {
    mode: 'observe',
    results: [],
    subject: 'reason',
    values: ['clear', 'resume', 'logout', 'prompt_input_exit', 'other'],
  },
} as const satisfies Record<string, EventInfo>;

export type EventName = keyof typeof EVENTS;
export const EVENT_NAMES = Object.keys(EVENTS) as EventName[];

export const eventInfo = (event: EventName): EventInfo => EVENTS[event];
export const isToolEvent = (event: EventName): boolean => eventInfo(event).subject === 'tool_name';
export const isStopEvent = (event: EventName): boolean => event === 'Stop' || event === 'SubagentStop';
/** The events whose hooks get, and can replace, a tool's output. */
export const isAfterTool = (event: EventName): boolean => eventInfo(event).results.includes('output');

/** Whether a hook on this event can keep something, such as a tool call or a prompt, from going ahead. */
export const canRefuseAction = (event: EventName): boolean =>
  eventInfo(event).mode !== 'observe' && !isStopEvent(event);
