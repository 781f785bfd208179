import { defineHost } from '../../adapter/define/define-host.ts';
import {
  AS_FEEDBACK,
  CANCELS_REFUSAL,
  degraded,
  emulated,
  ONLY_REFUSES,
  REFUSES_PROMPT,
  TO_TTY,
} from '../../adapter/differences.ts';
import { HOOKS_PATH } from '../../adapter/manifest.ts';
import type { ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { borrows } from './borrows.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { wholeNameMatcher } from './matcher.ts';
import { POOL_IN_SHELL } from './prompt-pool.ts';
import { PATCH_TOOL, protocol } from './quirks.ts';
import { rollout } from './rollout.ts';

const STOP_HOOK_ACTIVE = { from: 'stop_hook_active', otherwise: false };
const AFTER_TOOL = { context: true, deny: AS_FEEDBACK } as const;
const AFTER_TOOL_CAP = 10_240;

export default defineHost({
  name: 'copilot',
  title: 'Copilot CLI',
  protocol,
  variables: { launchDir: 'COPILOT_PROJECT_DIR', dataDir: 'COPILOT_PLUGIN_DATA' },
  fields: {
    session_id: 'sessionId',
    cwd: 'cwd',
    agent_id: 'agentId',
    agent_type: 'agentType',
    tool_name: 'toolName',
    tool_input: 'toolArgs',
  },
  hasDialect: true,
  resendsStopReason: true,
  stopLimit: 8,
  // Its users' allow and deny rules still match a command behind `export`.
  envPrefixOn: 'preToolUse',
  tools: {
    bash: { as: 'Bash' },
    powershell: { as: 'Bash', shell: 'powershell' },
    create: { as: 'Write', keys: { path: 'file_path', file_text: 'content' } },
    edit: { as: 'Edit', keys: { path: 'file_path', old_str: 'old_string', new_str: 'new_string' } },
    view: { as: 'Read', keys: { path: 'file_path' } },
    grep: { as: 'Grep', keys: { paths: 'path' } },
    rg: { as: 'Grep', keys: { paths: 'path' } },
    glob: { as: 'Glob', keys: { paths: 'path' } },
    task: { as: 'Agent', keys: { agent_type: 'subagent_type' } },
    skill: { as: 'Skill' },
    web_fetch: { as: 'WebFetch' },
    web_search: { as: 'WebSearch' },
    [PATCH_TOOL]: { as: ['Write', 'Edit'] },
  },
  unreplaced: [{ what: 'the error of any tool but the shell' }],
  notices: { message: emulated('shown as a progress line'), terminal: TO_TTY },
  events: {
    SessionStart: {
      carriers: [
        { native: 'sessionStart', only: ['startup', 'resume'] },
        { native: 'preCompact', only: ['compact'], deferred: 'record' },
        { native: 'userPromptSubmitted', only: ['compact'], deferred: 'deliver' },
      ],
      fields: { source: { from: 'source', values: { new: 'startup', resume: 'resume' }, otherwise: 'startup' } },
      results: { context: true, env: emulated('exported in front of each shell command') },
      values: {
        startup: true,
        resume: true,
        clear: { ...emulated('/clear arrives as startup'), as: 'startup' },
        compact: emulated('compact arrives with the first prompt after a compaction'),
      },
    },
    UserPromptSubmit: {
      native: 'userPromptSubmitted',
      mainAgentOnly: true,
      fields: { prompt: 'prompt' },
      results: { context: true, deny: true, halt: REFUSES_PROMPT },
      answerMark: '"type":"assistant.message"',
      transcript: { inSh: '${COPILOT_HOME:-$HOME/.copilot}/session-state/$hw_id/events.jsonl' },
      printReply: POOL_IN_SHELL,
    },
    PreToolUse: {
      native: 'preToolUse',
      matcher: wholeNameMatcher(PATCH_TOOL),
      results: { context: true, deny: true, ask: true, allow: true, input: true, halt: ONLY_REFUSES },
    },
    PermissionRequest: {
      native: 'permissionRequest',
      matcher: wholeNameMatcher('edit'),
      fields: { tool_input: 'toolInput' },
      results: { deny: true, ask: true, allow: true, halt: true },
      difference: degraded('also fires for calls that are already approved, and never for reads'),
    },
    PostToolUse: {
      results: { ...AFTER_TOOL, output: true },
      contextCap: AFTER_TOOL_CAP,
      native: 'postToolUse',
      matcher: wholeNameMatcher(PATCH_TOOL),
      // Only the result's text tells a failed shell call from a good one.
      unsure: [...'-123456789'].map((digit) => [`with exit code ${digit}`]),
    },
    PostToolUseFailure: {
      results: { ...AFTER_TOOL, output: degraded("replaces only a shell command's output, and no other tool's error") },
      contextCap: AFTER_TOOL_CAP,
      carriers: [{ native: 'postToolUseFailure' }, { native: 'postToolUse', only: ['Bash'] }],
      // Copilot ignores a matcher on this event.
      matcher: () => undefined,
      fields: { error: 'error', is_interrupt: { otherwise: false } },
    },
    Notification: {
      native: 'notification',
      fields: {
        notification_type: { from: 'notification_type', values: { agent_idle: 'agent_completed' } },
        message: 'message',
        title: 'title',
      },
      values: {
        permission_prompt: true,
        agent_completed: true,
        elicitation_dialog: true,
        agent_needs_input: emulated('agent_needs_input is a dialog that asks for input'),
        shell_completed: true,
      },
    },
    SubagentStart: { native: 'subagentStart', results: { context: true } },
    SubagentStop: {
      native: 'subagentStop',
      fields: { stop_hook_active: STOP_HOOK_ACTIVE, last_assistant_message: 'response' },
      results: { deny: true },
    },
    Stop: {
      native: 'agentStop',
      mainAgentOnly: true,
      fields: { stop_hook_active: STOP_HOOK_ACTIVE },
      results: { deny: true, halt: CANCELS_REFUSAL },
      answerInTranscript: true,
    },
    StopFailure: {
      native: 'errorOccurred',
      when: { errorContext: 'model_call' },
      mainAgentOnly: true,
      difference: degraded(
        'fires for each failed model call, also one that is tried again, and `error` is always unknown',
      ),
    },
    PreCompact: {
      native: 'preCompact',
      fields: { trigger: 'trigger', custom_instructions: 'customInstructions' },
      // A subagent's compaction owes the main agent no SessionStart.
      falseEvents: [['"agentId":"']],
    },
    SessionEnd: {
      native: 'sessionEnd',
      fields: { reason: { from: 'reason', values: { user_exit: 'prompt_input_exit' }, otherwise: 'other' } },
      values: {
        other: true,
        prompt_input_exit: true,
        clear: { ...emulated('/clear arrives as prompt_input_exit'), as: 'prompt_input_exit' },
      },
    },
  },
  limits,
  ...componentFacts,
  manifest: {
    path: 'plugin.json',
    otherPaths: [
      '.plugin/plugin.json',
      '.github/plugin/plugin.json',
      'hooks.json',
      'com.github.copilot/hooks/hooks.json',
    ],
    fields: ({ meta }) => ({ ...meta, hooks: HOOKS_PATH }),
  },
  // VS Code sets this variable too, and not COPILOT_PLUGIN_ROOT.
  hooks: { root: { variable: 'PLUGIN_ROOT' }, header: { version: 1 }, entry: hookEntry },
  marketplace: { path: '.github/plugin/marketplace.json' },
  // The cloud agent names no project folder, but each entry's `cwd` starts the hook there.
  project: { path: '.github/hooks/hookwright.json', dir: 'cwd' },
  borrows,
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

function hookEntry({ matcher, command, timeoutMs, fields }: ManifestEntry): JsonObject {
  const line = typeof command === 'object' && {
    type: 'command',
    bash: command.posix(),
    powershell: command.powershell(),
    // The default folder is the plugin's own, and once that is removed Copilot would deny every call.
    cwd: '.',
  };
  return { ...line, matcher, timeoutSec: timeoutMs && Math.ceil(timeoutMs / 1000), ...fields };
}
