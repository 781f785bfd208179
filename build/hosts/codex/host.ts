import { claudeLike } from '../../adapter/define/claude-like.ts';
import { defineHost } from '../../adapter/define/define-host.ts';
import { valueMatcher } from '../../adapter/define/matchers.ts';
import { AS_FEEDBACK, degraded, ONLY_REFUSES, TO_TTY } from '../../adapter/differences.ts';
import type { ManifestEntry } from '../../adapter/types.ts';
import { type EventName, eventInfo } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { PATCH_TOOL, protocol } from './quirks.ts';
import { rollout } from './rollout.ts';

const SPAWN_AGENT = { as: 'Agent', keys: { message: 'prompt', agent_type: 'subagent_type' } };

export default defineHost({
  name: 'codex',
  title: 'Codex',
  extends: claudeLike,
  protocol,
  variables: { dataDir: 'PLUGIN_DATA' },
  tools: {
    Bash: { as: 'Bash', shell: 'system' },
    spawn_agent: SPAWN_AGENT,
    collaborationspawn_agent: SPAWN_AGENT,
    view_image: { as: 'Read', keys: { path: 'file_path' }, partial: true },
    [PATCH_TOOL]: { as: ['Write', 'Edit'] },
  },
  unseen: [
    { tools: ['Bash'], what: 'text typed into a command that is already running, such as a shell (`write_stdin`)' },
    {
      tools: ['Read', 'Grep', 'Glob'],
      inShell: true,
      what: 'reads and searches, as Codex has no Read tool for text and uses the shell',
    },
    { tools: ['WebSearch', 'WebFetch'], what: "web searches, which run on the model's servers" },
  ],
  unreplaced: [
    { tools: ['Bash'], what: 'output from a command that is still running' },
    { what: 'the error of an MCP call' },
  ],
  notices: { message: true, terminal: TO_TTY },
  // A key that the event does not take voids the whole reply, a deny included.
  events: {
    SessionStart: { results: { context: true }, matcher: valueMatcher },
    UserPromptSubmit: { results: { context: true, deny: true, halt: true }, mainAgentOnly: true },
    PreToolUse: {
      results: {
        context: true,
        deny: true,
        ask: { ...degraded('denies with the reason, since Codex would run the tool'), as: 'deny' },
        input: true,
        halt: ONLY_REFUSES,
      },
    },
    PermissionRequest: { results: { deny: true, ask: true, allow: true, halt: ONLY_REFUSES }, lacks: ['tool_use_id'] },
    PostToolUse: {
      results: {
        context: true,
        deny: AS_FEEDBACK,
        output: degraded("sent as a block, which also ends the model's script in code mode"),
      },
      difference: {
        ...degraded('also fires for a shell command that failed, since Codex gives no exit code'),
        tool: 'Bash',
      },
    },
    SubagentStart: { results: { context: true } },
    SubagentStop: { results: { deny: true } },
    Stop: { results: { deny: true, halt: true } },
    Interrupt: { deadlineMs: 3000 },
    PreCompact: { lacks: ['custom_instructions'] },
    PostCompact: { lacks: ['compact_summary'] },
    SessionEnd: { values: { other: true }, deadlineMs: 3000 },
  },
  limits,
  ...componentFacts,
  manifest: { path: '.codex-plugin/plugin.json', otherPaths: ['plugin.json'] },
  hooks: { root: { variable: 'PLUGIN_ROOT' }, entry: hookEntry },
  marketplace: {
    path: '.agents/plugins/marketplace.json',
    header: ({ name }) => ({ name }),
    entry: ({ name }, path) => ({ name, source: { source: 'local', path } }),
  },
  // Codex names no project folder, and may start below it.
  project: { path: '.codex/hooks.json', dir: 'ancestor', fromMainCheckout: true },
  // Its approval covers a hash of the plugin's whole folder, the version included.
  packaging: {
    approvesGitFolder: true,
    afterUpdate: 'Codex users must approve the hooks again after this update. Until they do, the hooks do not run.',
  },
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
  trust: () => import('./trust.ts'),
});

function hookEntry(entry: ManifestEntry): JsonObject {
  const { title, native, matcher, command, timeoutMs, deadlineMs, statusMessage, fields } = entry;
  const line = typeof command === 'object' && {
    type: 'command',
    command: command.posix(),
    // Its list of hooks to trust has no other name for one.
    statusMessage: statusMessage ?? title,
    commandWindows: command.cmdOrPowershell(),
    // Without it, Codex cuts the middle out of anything over 10 kB.
    additionalContextLimit: eventInfo(native as EventName).results.includes('context') ? 0 : undefined,
  };
  // A fraction would make Codex reject the whole file.
  const timeout = timeoutMs && Math.ceil(Math.min(timeoutMs, deadlineMs ?? timeoutMs) / 1000);
  return { matcher, hooks: [{ statusMessage, ...line, timeout, ...fields }] };
}
