import { REFERENCE_MANIFEST } from '../../adapter/components.ts';
import { claudeEntry, claudeLike } from '../../adapter/define/claude-like.ts';
import { defineHost } from '../../adapter/define/define-host.ts';
import type { EventDefinition, HostDefinition } from '../../adapter/define/definition.ts';
import { fileListMatcher } from '../../adapter/define/matchers.ts';
import { FILE_MENTION } from '../../adapter/differences.ts';
import { EVENT_NAMES, type EventName, eventInfo } from '../../model/events.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { protocol, TASK_NOTIFICATION } from './quirks.ts';
import { rollout } from './rollout.ts';

const PARTICULARS: HostDefinition['events'] = {
  SessionStart: { separate: true },
  UserPromptSubmit: { unsure: [[`"prompt":"${TASK_NOTIFICATION}`]] },
  PreToolUse: {
    carriers: [
      { native: 'PreToolUse' },
      { native: 'PreSkillShellCommand', only: ['Bash', 'PowerShell'], route: "a skill's inline command" },
    ],
  },
  PermissionRequest: { lacks: ['tool_use_id'] },
  // Neither `updatedToolOutput` nor a block replaces an error.
  PostToolUseFailure: { results: { context: true, message: true, terminal: true, deny: true } },
  // The matcher is tried on the model's canonical name, and a model that has none matches every hook.
  PreModelSwitch: { separate: true, matchesAlone: true },
  PostModelSwitch: { separate: true, matchesAlone: true },
  // Claude watches each name between a matcher's bars, so no matcher may be merged into a pattern.
  FileChanged: { separate: true, matchesAlone: true, matcher: fileListMatcher },
  SessionEnd: { deadlineMs: 1500 },
};

/** Claude is the reference, so it has every event and result key under its own name. */
const nativeEvent = (event: EventName): EventDefinition => ({
  results: Object.fromEntries(eventInfo(event).results.map((key) => [key, true])),
  contextCap: 10_000,
  ...PARTICULARS[event],
});

export default defineHost({
  name: 'claude',
  title: 'Claude Code',
  extends: claudeLike,
  protocol,
  direct: true,
  chainFields: ['if', 'once', 'statusMessage'],
  backgroundFields: ['async', 'asyncRewake'],
  stopLimit: 8,
  variables: {
    launchDir: 'CLAUDE_PROJECT_DIR',
    dataDir: 'CLAUDE_PLUGIN_DATA',
    envFile: 'CLAUDE_ENV_FILE',
    optionsBeside: ['.claude/settings.json', '.claude/settings.local.json'],
  },
  routes: {
    PowerShell: { as: 'Bash', shell: 'powershell' },
    Monitor: { as: 'Bash', needs: 'command', keys: { timeout_ms: 'timeout' }, forwardedOn: 'PreToolUse' },
    NotebookEdit: {
      as: 'Edit',
      keys: { notebook_path: 'file_path', new_source: 'new_string' },
      implied: { old_string: '' },
    },
  },
  unseen: [
    FILE_MENTION,
    {
      tools: ['Glob', 'Grep'],
      instead: 'Bash',
      what: 'searches, which use the shell unless the user turns Glob and Grep on with `--tools` or `--allowedTools`',
    },
  ],
  unreplaced: [{ what: 'the output of a call that failed' }, { tools: ['Read'], what: 'an image' }],
  events: Object.fromEntries(EVENT_NAMES.map((event) => [event, nativeEvent(event)])),
  limits,
  ...componentFacts,
  reservedNames: /^(claude|anthropics?|cc-plugin)-/,
  manifest: { path: REFERENCE_MANIFEST },
  hooks: { root: { variable: 'CLAUDE_PLUGIN_ROOT' }, entry: claudeEntry },
  marketplace: { path: '.claude-plugin/marketplace.json' },
  project: { path: '.claude/settings.json', dir: { variable: 'CLAUDE_PROJECT_DIR' } },
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});
