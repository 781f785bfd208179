import { defineHost } from '../../adapter/define/define-host.ts';
import type { EntryOwner } from '../../adapter/define/definition.ts';
import { AS_FEEDBACK, degraded, emulated, FILE_MENTION, TO_TTY } from '../../adapter/differences.ts';
import { EXTENSION_PATH, EXTENSION_ROOT } from '../../adapter/extensions/config.ts';
import type { Carrier, ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { protocol } from './quirks.ts';
import { rollout } from './rollout.ts';
import { RECORD_IN_SHELL } from './start-context.ts';

const later = (value: string) => emulated(`${value} arrives with the next prompt`);
const afterCompaction = (...only: string[]): Carrier[] => [
  { native: 'PreCompress', only, deferred: 'record' },
  { native: 'BeforeAgent', only, deferred: 'deliver' },
];

export default defineHost({
  name: 'gemini',
  title: 'Gemini CLI',
  protocol,
  variables: { launchDir: 'GEMINI_PROJECT_DIR', optionsBeside: ['.env', '.gemini/.env'] },
  fields: {
    session_id: 'session_id',
    transcript_path: 'transcript_path',
    cwd: 'cwd',
    tool_name: 'tool_name',
    tool_input: 'tool_input',
  },
  hasDialect: true,
  resendsStopReason: true,
  tools: {
    run_shell_command: {
      as: 'Bash',
      shell: 'system',
      cwdKey: 'dir_path',
      keys: { is_background: 'run_in_background' },
    },
    write_file: { as: 'Write' },
    replace: { as: 'Edit', keys: { allow_multiple: 'replace_all' } },
    read_file: { as: 'Read', keys: { start_line: 'offset' } },
    glob: { as: 'Glob', keys: { dir_path: 'path' } },
    grep_search: { as: 'Grep', keys: { dir_path: 'path', include_pattern: 'glob' } },
    web_fetch: { as: 'WebFetch' },
    google_web_search: { as: 'WebSearch' },
    invoke_agent: { as: 'Agent', keys: { agent_name: 'subagent_type' } },
    activate_skill: { as: 'Skill', keys: { name: 'skill' } },
    write_todos: { as: 'TodoWrite' },
  },
  // A subagent hands in its answer through this tool.
  ignoredTools: ['complete_task'],
  unseen: [FILE_MENTION, { what: 'any call in a session that an editor starts with `--acp`' }],
  mcpPrefix: 'mcp_',
  notices: { message: true, terminal: TO_TTY },
  events: {
    SessionStart: {
      carriers: [
        { native: 'SessionStart', only: ['startup'] },
        // The terminal UI throws away the context of these two.
        { native: 'SessionStart', only: ['resume', 'clear'], deferred: 'record' },
        { native: 'BeforeAgent', only: ['resume', 'clear'], deferred: 'deliver' },
        ...afterCompaction('compact'),
      ],
      // Gemini takes one exact string here. An entry with no hooks records a start for later, and must see them all.
      matcher: (hooks) => (hooks.length ? 'startup' : undefined),
      fields: { source: 'source' },
      results: { context: true },
      values: { startup: true, resume: later('resume'), clear: later('clear'), compact: later('compact') },
      printReply: RECORD_IN_SHELL,
    },
    UserPromptSubmit: {
      native: 'BeforeAgent',
      results: { context: true, deny: true, halt: true },
      answerMark: '"type":"gemini"',
      // The answer that Gemini puts in the model's mouth after each summary.
      compactionMark: '"text":"Got it. Thanks for the additional context!"',
    },
    PreToolUse: {
      native: 'BeforeTool',
      results: {
        deny: true,
        ask: { ...degraded('denies with the reason, since asking hangs a headless run'), as: 'deny' },
        input: true,
        halt: true,
      },
    },
    PostToolUse: {
      native: 'AfterTool',
      results: {
        context: true,
        deny: AS_FEEDBACK,
        output: degraded('the model gets the new text as an error'),
        halt: true,
      },
      unsure: [['"error":{'], ['\\nExit Code: ']],
    },
    PostToolUseFailure: {
      carriers: [{ native: 'AfterTool', unsure: true }],
      results: { context: true, deny: AS_FEEDBACK, output: true },
    },
    Notification: {
      when: { notification_type: 'ToolPermission' },
      fields: { notification_type: { otherwise: 'permission_prompt' }, message: 'message' },
      values: { permission_prompt: true },
    },
    Stop: {
      native: 'AfterAgent',
      // This holds all the text of the turn, so it only stands in where the transcript cannot be read.
      fields: { last_assistant_message: 'prompt_response' },
      answerInTranscript: true,
      results: { deny: true, halt: true },
    },
    PreCompact: {
      carriers: [{ native: 'PreCompress', only: ['manual'] }, ...afterCompaction('auto')],
      // `auto` fires before every request, whether or not anything is compacted.
      when: { trigger: 'manual' },
      matcher: () => 'manual',
      fields: { trigger: 'trigger' },
      values: { manual: true, auto: degraded('auto arrives after the compaction, with the next prompt') },
      lacks: ['custom_instructions'],
    },
    PostCompact: {
      carriers: afterCompaction('manual', 'auto'),
      difference: emulated('arrives with the next prompt'),
      lacks: ['compact_summary'],
    },
    SessionEnd: {
      fields: { reason: { from: 'reason', values: { clear: 'clear' }, otherwise: 'other' } },
      values: { clear: true, other: true },
      repeats: true,
    },
  },
  limits,
  ...componentFacts,
  manifest: {
    path: 'gemini-extension.json',
    fields(plugin) {
      const { name, version, description } = plugin.meta;
      return { name, version, description };
    },
  },
  hooks: { root: EXTENSION_ROOT, entry: hookEntry },
  // Hooks start in the project. Gemini pastes its project variables into the line unquoted, so they are of no use.
  project: { path: '.gemini/settings.json', dir: 'cwd' },
  // It takes an asset with any other name only if that is the release's sole asset.
  packaging: { aliases: (plugin) => ['darwin', 'linux', 'win32'].map((platform) => `${platform}.${plugin}.zip`) },
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

function hookEntry({ key, title, matcher, command, timeoutMs, fields }: ManifestEntry, owner: EntryOwner): JsonObject {
  const env = owner.copy === 'plugin' ? { [EXTENSION_ROOT.variable]: EXTENSION_PATH } : undefined;
  const text = typeof command === 'object' ? command.posixOrPowershell() : command;
  const line = text && { type: 'command', command: text, env };
  // Gemini runs handlers with an equal name and command only once, across all extensions.
  const name = `${owner.id}/${key}`;
  return { matcher, hooks: [{ name, description: title, ...line, timeout: timeoutMs, ...fields }] };
}
