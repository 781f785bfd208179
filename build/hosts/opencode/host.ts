import { npmPackage } from '../../adapter/bridge/npm-package.ts';
import { EXTENSION, PACKAGE_EXTENSION } from '../../adapter/bridge/paths.ts';
import { defineHost } from '../../adapter/define/define-host.ts';
import {
  AS_FEEDBACK,
  CANCELS_REFUSAL,
  degraded,
  emulated,
  FILE_MENTION,
  REFUSES_PROMPT,
  TO_TTY,
} from '../../adapter/differences.ts';
import type { ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Plugin } from '../../model/plugin.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { PATCH_TOOL, protocol } from './quirks.ts';
import { CONFIG_HEADER, rollout } from './rollout.ts';

const ANSWERS_QUESTION = degraded("answers OpenCode's question, which `opencode run` answers first");
const STOPPING = { stop_hook_active: 'afterRefusal', last_assistant_message: 'answer' };

/** OpenCode's hooks are functions, so the payloads are our own extension's. It gives each event Claude's name. */
export default defineHost({
  name: 'opencode',
  title: 'OpenCode',
  protocol,
  variables: {},
  fields: {
    session_id: 'sessionID',
    transcript_path: 'sessionFile',
    cwd: 'cwd',
    agent_id: 'subagentID',
    agent_type: 'subagent',
    tool_name: 'tool',
    tool_input: 'args',
    tool_use_id: 'callID',
  },
  tools: {
    bash: { as: 'Bash', shell: 'system', cwdKey: 'workdir' },
    write: { as: 'Write', keys: { filePath: 'file_path' } },
    edit: {
      as: 'Edit',
      keys: { filePath: 'file_path', oldString: 'old_string', newString: 'new_string', replaceAll: 'replace_all' },
    },
    [PATCH_TOOL]: { as: ['Edit', 'Write'] },
    read: { as: 'Read', keys: { filePath: 'file_path' } },
    glob: { as: 'Glob' },
    grep: { as: 'Grep', keys: { include: 'glob' } },
    task: { as: 'Agent' },
    skill: { as: 'Skill', keys: { name: 'skill' } },
    webfetch: { as: 'WebFetch' },
    websearch: { as: 'WebSearch' },
    todowrite: { as: 'TodoWrite' },
  },
  // OpenCode hands this tool each call that names no real one.
  ignoredTools: ['invalid'],
  // The extension spells an MCP tool this way for matchers, as OpenCode's own names have no prefix.
  mcpPrefix: 'mcp__',
  unseen: [FILE_MENTION],
  transcriptOnDemand: true,
  notices: { message: true, terminal: TO_TTY },
  events: {
    SessionStart: {
      fields: { source: 'source' },
      results: { context: true, env: true },
      values: {
        startup: true,
        resume: true,
        fork: true,
        clear: { ...emulated('/new arrives as startup'), as: 'startup' },
        compact: true,
      },
      difference: emulated("fires with the session's first prompt"),
    },
    UserPromptSubmit: { fields: { prompt: 'prompt' }, results: { context: true, deny: true, halt: REFUSES_PROMPT } },
    PreToolUse: {
      results: {
        context: true,
        deny: true,
        ask: { ...degraded('denies, since a plugin cannot make OpenCode ask'), as: 'deny' },
        allow: ANSWERS_QUESTION,
        input: true,
        halt: true,
      },
    },
    PermissionRequest: {
      results: { deny: true, ask: true, allow: true, halt: true },
      difference: ANSWERS_QUESTION,
    },
    PostToolUse: { results: { context: true, output: true, deny: AS_FEEDBACK, halt: true } },
    PostToolUseFailure: { results: { context: true, output: true, deny: AS_FEEDBACK } },
    Notification: {
      fields: { notification_type: { otherwise: 'permission_prompt' }, message: 'message' },
      values: { permission_prompt: true },
    },
    SubagentStart: { results: { context: true } },
    SubagentStop: { fields: { ...STOPPING, agent_transcript_path: 'subagentFile' }, results: { deny: true } },
    Stop: {
      fields: STOPPING,
      results: { deny: emulated('sent as a new message once the turn has ended'), halt: CANCELS_REFUSAL },
    },
    StopFailure: {
      fields: { error: { otherwise: 'unknown' }, last_assistant_message: 'errorMessage' },
      difference: degraded('`error` is always unknown'),
    },
    PreCompact: { fields: { trigger: 'trigger' }, lacks: ['custom_instructions'] },
    PostCompact: { fields: { trigger: 'trigger', compact_summary: 'summary' } },
    SessionEnd: {
      fields: { reason: { otherwise: 'other' } },
      values: { other: true },
      difference: emulated('fires when OpenCode exits, for each session that it has started'),
    },
  },
  limits,
  ...componentFacts,
  manifest: { path: 'package.json', fields: packageOf, absorbsSource: true },
  hooks: 'extension',
  project: {
    path: rollout.file,
    header: CONFIG_HEADER,
    settings: ({ dir }) => ({ plugin: [`./${dir}/${EXTENSION}`] }),
  },
  packaging: { npm: true },
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

/** A plugin is an npm package. OpenCode loads its `./server`, which in turn loads `./hooks` if there is one. */
function packageOf(plugin: Plugin, entries: ManifestEntry[]): JsonObject {
  const hooks = entries.some((entry) => entry.command) ? `./${EXTENSION}` : undefined;
  return {
    ...npmPackage(plugin, 'opencode'),
    keywords: [...new Set([...(plugin.meta.keywords ?? []), 'opencode-plugin'])],
    exports: { './server': `./${PACKAGE_EXTENSION}`, './hooks': hooks },
  };
}
