import { claudeLike } from '../../adapter/define/claude-like.ts';
import { defineHost } from '../../adapter/define/define-host.ts';
import { valueMatcher } from '../../adapter/define/matchers.ts';
import { AS_FEEDBACK, CANCELS_REFUSAL, degraded, emulated, FILE_MENTION, TO_TTY } from '../../adapter/differences.ts';
import type { Carrier, ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { borrows } from './borrows.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { AFTER_TOOL, BEFORE_TOOL, ON_PROMPT, WITH_MESSAGE } from './pass-on.ts';
import { PATCH_TOOL, protocol } from './quirks.ts';
import { rollout } from './rollout.ts';

/** The events that we wire. */
const EVENTS = 'SessionStart UserPromptSubmit PreToolUse PostToolUse Notification Stop PreCompact SessionEnd'.split(
  ' ',
);
const POOLED = emulated("pooled among hookwright's plugins, as Droid takes only the first hook's");
/** Droid announces no compaction of its own, so the next prompt looks for one in the transcript. */
const afterCompaction = (value: string): Carrier => ({
  native: 'UserPromptSubmit',
  only: [value],
  deferred: 'deliver',
});

export default defineHost({
  name: 'droid',
  title: 'Droid',
  extends: claudeLike,
  protocol,
  variables: { launchDir: 'FACTORY_PROJECT_DIR' },
  // No prompt hook fires for it, but the transcript has it as a prompt.
  resendsStopReason: true,
  fields: {
    session_id: 'session_id',
    transcript_path: 'transcript_path',
    cwd: 'cwd',
    permission_mode: 'permission_mode',
    tool_name: 'tool_name',
    tool_input: 'tool_input',
  },
  tools: {
    Execute: { as: 'Bash', shell: 'system', keys: { summary: 'description', fireAndForget: 'run_in_background' } },
    Create: { as: 'Write' },
    Edit: { as: 'Edit', keys: { old_str: 'old_string', new_str: 'new_string', change_all: 'replace_all' } },
    Read: { as: 'Read' },
    Glob: { as: 'Glob', keys: { patterns: 'pattern', folder: 'path' } },
    Grep: { as: 'Grep', keys: { glob_pattern: 'glob' } },
    FetchUrl: { as: 'WebFetch' },
    WebSearch: { as: 'WebSearch' },
    Task: { as: 'Agent' },
    Skill: { as: 'Skill' },
    TodoWrite: { as: 'TodoWrite' },
    [PATCH_TOOL]: { as: ['Write', 'Edit'] },
  },
  // An MCP tool is called `<server>___<tool>`.
  mcpPrefix: '.*___',
  unseen: [FILE_MENTION],
  notices: { message: emulated("shown as the hook's own output, in its row"), terminal: TO_TTY },
  events: {
    SessionStart: {
      // Only a compaction that the user asks for starts a new session.
      carriers: [{ native: 'SessionStart' }, afterCompaction('compact')],
      matcher: valueMatcher,
      results: { context: true, env: true },
      values: {
        startup: true,
        resume: degraded('resume also fires just before a compaction that the user asks for'),
        clear: { ...emulated('/clear arrives as startup'), as: 'startup' },
        compact: emulated('after an automatic compaction, compact arrives with the next prompt'),
      },
      aroundReply: WITH_MESSAGE,
    },
    UserPromptSubmit: {
      results: { context: POOLED, deny: true, halt: true },
      difference: degraded('does not fire for `droid exec PROMPT`, or for a prompt of more than 128 kB'),
      answerMark: '"role":"assistant"',
      // Only the summary of an automatic compaction has an anchor.
      compactionMark: '"anchorMessage":{',
      aroundReply: ON_PROMPT,
    },
    PreToolUse: {
      results: {
        deny: true,
        ask: { ...degraded('denies with the reason, since Droid would run the tool'), as: 'deny' },
        allow: true,
        input: true,
        halt: true,
      },
      aroundReply: BEFORE_TOOL,
    },
    PostToolUse: {
      results: { context: POOLED, deny: AS_FEEDBACK, halt: true },
      difference: degraded('does not fire for output that holds a NUL byte'),
      aroundReply: AFTER_TOOL,
    },
    Notification: {
      values: { permission_prompt: true, idle_prompt: true, elicitation_dialog: true },
      aroundReply: WITH_MESSAGE,
    },
    Stop: { results: { deny: true, halt: CANCELS_REFUSAL }, answerInTranscript: true, aroundReply: WITH_MESSAGE },
    PreCompact: {
      carriers: [{ native: 'PreCompact', only: ['manual'] }, afterCompaction('auto')],
      // Droid fires it only for a compaction that the user asks for, and calls one with no instructions `auto`.
      fields: { trigger: { otherwise: 'manual' } },
      values: { manual: true, auto: degraded('auto arrives after the compaction, with the next prompt') },
    },
    SessionEnd: { values: { clear: true, logout: true, other: true } },
  },
  limits,
  ...componentFacts,
  manifest: { path: '.factory-plugin/plugin.json', otherPaths: ['hooks.json'] },
  hooks: { root: { variable: 'hw_dir', pasted: '${DROID_PLUGIN_ROOT}' }, entry: hookEntry },
  marketplace: { path: '.factory-plugin/marketplace.json' },
  project: {
    path: '.factory/hooks.json',
    // Droid's variable holds the folder that it was started in, which may be below the project.
    dir: 'ancestor',
    // The events stand at the top of this file. Each is named, so that a build removes entries that it no longer has.
    settings: ({ hooks }) => Object.fromEntries(EVENTS.map((event) => [event, hooks[event]])),
  },
  borrows,
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

function hookEntry({ matcher, command, timeoutMs, fields }: ManifestEntry): JsonObject {
  const line = typeof command === 'object' && { type: 'command', command: command.posix() };
  return { matcher, hooks: [{ ...line, timeout: timeoutMs && Math.ceil(timeoutMs / 1000), ...fields }] };
}
