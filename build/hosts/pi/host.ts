import { npmPackage } from '../../adapter/bridge/npm-package.ts';
import { EXTENSION, MCP_EXTENSION } from '../../adapter/bridge/paths.ts';
import { mcpServersOf } from '../../adapter/components.ts';
import { defineHost } from '../../adapter/define/define-host.ts';
import { type NativeMatcher, toolMatcher } from '../../adapter/define/matchers.ts';
import { AS_FEEDBACK, CANCELS_REFUSAL, degraded, REFUSES_PROMPT, TO_TTY } from '../../adapter/differences.ts';
import type { ManifestEntry } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Plugin } from '../../model/plugin.ts';
import { componentFacts } from './components.ts';
import { limits } from './limits.ts';
import { protocol } from './quirks.ts';
import { rollout } from './rollout.ts';

const TRIGGER = { from: 'reason', values: { manual: 'manual' }, otherwise: 'auto' };

/** A hook on an MCP tool must also get the calls of a tool whose name pi has ended with a hash. */
const matcher: NativeMatcher = (hooks, tools) => {
  const plain = toolMatcher(hooks, tools, 'mcp__');
  return plain?.includes('mcp__') ? `${plain}|^mcp__.*_[0-9a-f]{8}$` : plain;
};

/** The payloads are our own extension's: pi's event, with the session's details added. */
export default defineHost({
  name: 'pi',
  title: 'pi',
  protocol,
  variables: {},
  fields: {
    session_id: 'sessionId',
    transcript_path: 'sessionFile',
    cwd: 'cwd',
    tool_name: 'toolName',
    tool_input: 'input',
    tool_use_id: 'toolCallId',
  },
  tools: {
    bash: { as: 'Bash' },
    powershell: { as: 'Bash', shell: 'powershell', named: 'PowerShell' },
    write: { as: 'Write', keys: { path: 'file_path' } },
    edit: { as: 'Edit', keys: { path: 'file_path' } },
    read: { as: 'Read', keys: { path: 'file_path' } },
    find: { as: 'Glob' },
    grep: { as: 'Grep', keys: { ignoreCase: '-i', context: '-C', limit: 'head_limit' } },
  },
  notices: { message: true, terminal: TO_TTY },
  // The extension sends a failed `tool_result` or `agent_before_settle` under a name of its own, and a compaction as a start.
  events: {
    SessionStart: {
      native: 'session_start',
      fields: { source: { from: 'reason', values: { new: 'clear' } } },
      results: { context: true, env: true },
    },
    UserPromptSubmit: {
      native: 'input',
      fields: { prompt: 'text' },
      results: { context: true, deny: true, halt: REFUSES_PROMPT },
    },
    PreToolUse: {
      native: 'tool_call',
      matcher,
      results: { context: true, deny: true, ask: true, input: true, halt: true },
    },
    PostToolUse: {
      native: 'tool_result',
      matcher,
      results: { context: true, output: true, deny: AS_FEEDBACK, halt: true },
    },
    PostToolUseFailure: {
      native: 'tool_result_error',
      matcher,
      results: { context: true, output: true, deny: AS_FEEDBACK },
    },
    Stop: {
      native: 'agent_before_settle',
      fields: { stop_hook_active: { from: 'afterRefusal', otherwise: false } },
      results: { deny: true, halt: CANCELS_REFUSAL },
    },
    StopFailure: {
      native: 'agent_before_settle_error',
      fields: { error: { otherwise: 'unknown' }, last_assistant_message: 'errorMessage' },
      difference: degraded('`error` is always unknown'),
    },
    PreCompact: {
      native: 'session_before_compact',
      fields: { trigger: TRIGGER, custom_instructions: { from: 'customInstructions', otherwise: null } },
      results: { deny: true },
    },
    PostCompact: {
      native: 'session_compact',
      fields: { trigger: TRIGGER, compact_summary: 'summary' },
    },
    SessionEnd: {
      native: 'session_shutdown',
      fields: { reason: { from: 'reason', values: { new: 'clear', resume: 'resume' }, otherwise: 'other' } },
      values: { clear: true, resume: true, other: true },
    },
  },
  limits,
  ...componentFacts,
  manifest: { path: 'package.json', fields: packageOf, absorbsSource: true },
  hooks: 'extension',
  project: { path: '.pi/settings.json', settings: ({ dir }) => ({ extensions: [`../${dir}/${EXTENSION}`] }) },
  packaging: { npm: true },
  rollout,
  harness: () => import('./harness.ts'),
  installs: () => import('./installs.ts'),
});

/** A pi plugin is an npm package, and its package.json is the manifest. */
function packageOf(plugin: Plugin, entries: ManifestEntry[]): JsonObject {
  const extensions = [
    ...(entries.some((entry) => entry.command) ? [`./${EXTENSION}`] : []),
    ...(Object.keys(mcpServersOf(plugin, 'pi')).length ? [`./${MCP_EXTENSION}`] : []),
  ];
  return {
    ...npmPackage(plugin, 'pi'),
    keywords: [...new Set([...(plugin.meta.keywords ?? []), 'pi-package'])],
    pi: { extensions, skills: ['./skills'], prompts: ['./commands'] },
  };
}
