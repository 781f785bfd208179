import { claudeLike } from '../../adapter/define/claude-like.ts';
import { defineHost } from '../../adapter/define/define-host.ts';
import type { EntryOwner } from '../../adapter/define/definition.ts';
import { valueMatcher } from '../../adapter/define/matchers.ts';
import {
  AS_FEEDBACK,
  CANCELS_REFUSAL,
  degraded,
  FILE_MENTION,
  ONLY_REFUSES,
  REFUSES_PROMPT,
  TO_TTY,
} from '../../adapter/differences.ts';
import { EXTENSION_PATH, EXTENSION_ROOT } from '../../adapter/extensions/config.ts';
import type { ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { borrows } from './borrows.ts';
import { componentFacts } from './components.ts';
import { FORMAT, SETTINGS_HEADER } from './config.ts';
import { limits } from './limits.ts';
import { protocol } from './quirks.ts';
import { rollout } from './rollout.ts';

/** Qwen Code reads a longer timeout as milliseconds. */
const MAX_SECONDS = 999;

export default defineHost({
  name: 'qwen',
  title: 'Qwen Code',
  extends: claudeLike,
  protocol,
  variables: { launchDir: 'QWEN_PROJECT_DIR' },
  resendsStopReason: true,
  // It ends the turn at the eighth refusal, which it does not follow.
  stopLimit: 7,
  tools: {
    run_shell_command: {
      as: 'Bash',
      shell: 'system',
      cwdKey: 'directory',
      keys: { is_background: 'run_in_background' },
    },
    monitor: { as: 'Bash', named: 'Monitor', shell: 'system', cwdKey: 'directory' },
    write_file: { as: 'Write' },
    edit: { as: 'Edit' },
    notebook_edit: {
      as: 'Edit',
      named: 'NotebookEdit',
      keys: { notebook_path: 'file_path', new_source: 'new_string' },
      implied: { old_string: '' },
    },
    read_file: { as: 'Read' },
    zoom_image: { as: 'Read', partial: true },
    glob: { as: 'Glob' },
    grep_search: { as: 'Grep' },
    web_fetch: { as: 'WebFetch' },
    web_search: { as: 'WebSearch' },
    agent: { as: 'Agent' },
    skill: { as: 'Skill' },
    todo_write: { as: 'TodoWrite' },
    ask_user_question: { as: 'AskUserQuestion' },
    enter_plan_mode: { as: 'EnterPlanMode' },
    exit_plan_mode: { as: 'ExitPlanMode' },
  },
  unseen: [FILE_MENTION],
  unreplaced: [{ what: 'the output of a call that failed' }],
  warnsOnlyOn: 'Stop',
  notices: { terminal: TO_TTY },
  events: {
    SessionStart: {
      results: { context: true },
      matcher: valueMatcher,
      values: { startup: true, resume: true, clear: true, compact: true },
    },
    UserPromptSubmit: {
      results: { context: true, deny: true, halt: REFUSES_PROMPT },
      // It also fires with no text after each round of tool calls.
      falseEvents: [['"prompt":""']],
      oftenFalse: true,
    },
    UserPromptExpansion: { results: { context: true } },
    PreToolUse: {
      // It ignores a rewrite, so `input` is delivered as a refusal.
      results: { deny: true, ask: true, halt: ONLY_REFUSES },
      difference: degraded('fires only after the user has approved the call'),
    },
    PermissionRequest: {
      results: { deny: true, ask: true, allow: true, input: true, halt: ONLY_REFUSES },
      lacks: ['tool_use_id'],
    },
    PostToolUse: {
      results: { context: true, deny: AS_FEEDBACK, output: degraded('the model gets the new text as an error') },
    },
    PostToolUseFailure: {
      results: { context: degraded('dropped in a session that an editor starts with `--acp`'), deny: AS_FEEDBACK },
    },
    // It also announces a login at each start.
    Notification: {
      values: { permission_prompt: true, idle_prompt: true },
      falseEvents: [['"notification_type":"auth_success"']],
      oftenFalse: true,
    },
    SubagentStart: {},
    SubagentStop: { results: { deny: true } },
    Stop: { results: { deny: true, halt: CANCELS_REFUSAL, message: true } },
    StopFailure: {},
    PreCompact: {},
    PostCompact: {},
    SessionEnd: {
      values: { clear: true, prompt_input_exit: true },
      difference: degraded('does not fire when `qwen -p` ends'),
    },
  },
  limits,
  ...componentFacts,
  manifest: {
    path: FORMAT.manifest,
    // It would load the plugin as one of that portable format, which has no hooks.
    otherPaths: ['plugin.json'],
    fields: ({ meta: { name, version, description } }) => ({ name, version, description }),
  },
  // Only in the manifest does Qwen Code fill in the extension's folder for a variable.
  hooks: { inManifest: true, root: EXTENSION_ROOT, entry: hookEntry },
  project: { path: FORMAT.settingsFile, initial: SETTINGS_HEADER, dir: 'cwd' },
  borrows,
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

function hookEntry(entry: ManifestEntry, owner: EntryOwner): JsonObject {
  const { key, title, matcher, command, timeoutMs, statusMessage, fields } = entry;
  const env = owner.copy === 'plugin' ? { [EXTENSION_ROOT.variable]: EXTENSION_PATH } : undefined;
  // On Windows it would otherwise give the line to cmd.exe.
  const line = typeof command === 'object' && { type: 'command', command: command.posix(), shell: 'bash' };
  const timeout = timeoutMs && Math.min(MAX_SECONDS, Math.ceil(timeoutMs / 1000));
  // It runs handlers with an equal name and command only once, across all extensions.
  const name = `${owner.id}/${key}`;
  return { matcher, hooks: [{ name, description: title, ...line, env, timeout, statusMessage, ...fields }] };
}
