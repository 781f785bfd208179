// Cursor needs an account, so none of this is measured. It is read from @cursor/sdk 1.5.3 and Cursor's documentation.
import { defineHost } from '../../adapter/define/define-host.ts';
import { toolMatcher } from '../../adapter/define/matchers.ts';
import {
  AS_FEEDBACK,
  CANCELS_REFUSAL,
  degraded,
  emulated,
  FILE_MENTION,
  ONLY_REFUSES,
  REFUSES_PROMPT,
  TO_TTY,
} from '../../adapter/differences.ts';
import type { ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { borrows } from './borrows.ts';
import { componentFacts } from './components.ts';
import { MANIFEST } from './config.ts';
import { limits } from './limits.ts';
import { BEFORE_MCP, MCP_PREFIX, protocol, REFUSED_CALL, TOOL_CONTEXT_CAP } from './quirks.ts';
import { rollout } from './rollout.ts';

/** Cursor shows no messages. After a tool this is not used, as a redactor's error may hold what it was to hide. */
const THROUGH_THE_MODEL = degraded('the model reads it, and is asked to pass it on');
const AFTER_TOOL = { context: true, deny: AS_FEEDBACK } as const;
const SUBAGENT = {
  agent_id: 'subagent_id',
  agent_type: { from: 'subagent_type', values: { generalPurpose: 'general-purpose', explore: 'Explore' } },
};

export default defineHost({
  name: 'cursor',
  title: 'Cursor',
  unverified: 'Cursor needs an account and takes no scripted model, so it has never been run with this build.',
  protocol,
  variables: { launchDir: 'CURSOR_PROJECT_DIR' },
  fields: {
    session_id: 'conversation_id',
    transcript_path: 'transcript_path',
    cwd: 'cwd',
    tool_name: 'tool_name',
    tool_input: 'tool_input',
    tool_use_id: 'tool_use_id',
  },
  resendsStopReason: true,
  tools: {
    Shell: { as: 'Bash', shell: 'system' },
    Write: { as: ['Write', 'Edit'] },
    Delete: { as: 'Write', implied: { content: '', deleted: true } },
    Read: { as: 'Read' },
    Grep: { as: 'Grep', keys: { file_path: 'path' } },
    List: { as: 'Glob', keys: { file_path: 'path' }, implied: { pattern: '*' }, partial: true },
    Fetch: { as: 'WebFetch' },
    WebFetch: { as: 'WebFetch' },
    WebSearch: { as: 'WebSearch' },
    Task: { as: 'Agent' },
  },
  mcpPrefix: MCP_PREFIX,
  unseen: [FILE_MENTION, { tools: ['Bash'], what: 'text typed into a command that is already running' }],
  unreplaced: [{ what: 'the output of any tool but an MCP tool' }],
  notices: { terminal: TO_TTY },
  events: {
    SessionStart: {
      carriers: [
        { native: 'sessionStart', only: ['startup'] },
        { native: 'preCompact', only: ['compact'], deferred: 'record' },
        { native: 'beforeSubmitPrompt', only: ['compact'], deferred: 'deliver' },
      ],
      fields: { source: { otherwise: 'startup' } },
      results: { context: true, message: THROUGH_THE_MODEL },
      values: {
        startup: true,
        resume: { ...degraded('a start has no source, so resume arrives as startup, if at all'), as: 'startup' },
        clear: { ...emulated('a new chat arrives as startup'), as: 'startup' },
        compact: emulated('compact arrives with the first prompt after a compaction'),
      },
    },
    UserPromptSubmit: {
      native: 'beforeSubmitPrompt',
      fields: { prompt: 'prompt' },
      results: { context: true, message: THROUGH_THE_MODEL, deny: true, halt: REFUSES_PROMPT },
      answerMark: '"role":"assistant"',
    },
    PreToolUse: {
      // Only the second of these names an MCP tool's server, so it brings those calls, and the first does not.
      carriers: [{ native: 'preToolUse' }, { native: BEFORE_MCP, onlyMcp: true, route: 'an MCP call' }],
      matcher: (hooks, tools) => toolMatcher(hooks, tools),
      contextCap: TOOL_CONTEXT_CAP,
      results: {
        context: true,
        message: THROUGH_THE_MODEL,
        deny: true,
        ask: { ...degraded('denies with the reason, since Cursor would run the tool'), as: 'deny' },
        input: degraded("changes a command, a path, a pattern or a URL, but no file's content and no MCP call"),
        halt: ONLY_REFUSES,
      },
    },
    PostToolUse: {
      native: 'postToolUse',
      contextCap: TOOL_CONTEXT_CAP,
      results: { ...AFTER_TOOL, output: degraded("replaces only an MCP tool's output") },
      unsure: [...'-123456789'].map((digit) => [`\\"exitCode\\":${digit}`]),
      difference: degraded("an MCP tool must be named in full, and only a command's or an MCP tool's output is given"),
    },
    PostToolUseFailure: {
      carriers: [{ native: 'postToolUseFailure' }, { native: 'postToolUse', only: ['Bash'], unsure: true }],
      contextCap: TOOL_CONTEXT_CAP,
      fields: { error: 'error_message', is_interrupt: { from: 'is_interrupt', otherwise: false } },
      falseEvents: [[`"failure_type":"${REFUSED_CALL}"`]],
      results: AFTER_TOOL,
    },
    SubagentStart: { native: 'subagentStart', fields: SUBAGENT, results: { context: true } },
    SubagentStop: {
      native: 'subagentStop',
      when: { status: 'completed' },
      fields: { ...SUBAGENT, last_assistant_message: 'summary', agent_transcript_path: 'agent_transcript_path' },
      results: { deny: true },
    },
    Stop: {
      native: 'stop',
      when: { status: 'completed' },
      results: { deny: true, halt: CANCELS_REFUSAL },
      answerInTranscript: true,
    },
    PreCompact: { native: 'preCompact', fields: { trigger: 'trigger' }, lacks: ['custom_instructions'] },
    SessionEnd: { native: 'sessionEnd', fields: { reason: { otherwise: 'other' } }, values: { other: true } },
  },
  limits,
  ...componentFacts,
  manifest: {
    path: MANIFEST,
    // Cursor's schema allows no other key in an author.
    fields: ({ meta }) => ({ ...meta, author: meta.author && { name: meta.author.name, email: meta.author.email } }),
  },
  hooks: { root: { variable: 'CURSOR_PLUGIN_ROOT' }, header: { version: 1 }, entry: hookEntry },
  marketplace: {
    path: '.cursor-plugin/marketplace.json',
    entry: ({ name, description }, source) => ({ name, source, description }),
  },
  project: { path: '.cursor/hooks.json', dir: 'cwd' },
  borrows,
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

function hookEntry({ native, matcher, command, timeoutMs, fields }: ManifestEntry): JsonObject {
  const line = typeof command === 'object' && {
    command: command.aroundPayload(),
    // Cursor would allow five refused stops. The dispatcher counts them by each hook's `maxStops`.
    loop_limit: native === 'stop' || native === 'subagentStop' ? null : undefined,
  };
  return { ...line, matcher, timeout: timeoutMs && Math.ceil(timeoutMs / 1000), ...fields };
}
