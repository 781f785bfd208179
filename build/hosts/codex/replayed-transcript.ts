import { pathToFileURL } from 'node:url';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { Json, Replay, TranscriptNote } from '../../adapter/harness/replay/types.ts';
import { markLines } from './model-calls.ts';

/** The lines of Codex's rollout that are alike for every model. It has no item for a call that was refused. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id, cwd }) => {
  const { uuid, timestamp } = note;
  if (note.kind === 'start') return [{ timestamp, type: 'session_meta', payload: { id, session_id: id, cwd } }];
  const item = itemOf(note, cwd);
  const payload = { type: 'item_completed', thread_id: id, item: { id: uuid, ...item } };
  return item ? [{ timestamp, type: 'event_msg', payload }] : [];
};

function itemOf(note: TranscriptNote, cwd: string): Json {
  if (note.kind === 'prompt') return { type: 'UserMessage', content: [{ type: 'text', text: note.text }] };
  if (note.kind === 'answer') return { type: 'AgentMessage', content: [{ type: 'Text', text: note.text }] };
  if (note.kind === 'feedback') return { type: 'HookPrompt', fragments: [{ text: note.text }] };
  if (note.kind !== 'result' || note.original === undefined) return undefined;

  // The rollout keeps output that a hook has replaced.
  const { id, call, asClaude, original, failed } = note;
  const common = { id, status: failed ? 'failed' : 'completed' };
  if (call.name === 'Bash') {
    const run = { command: ['/bin/bash', '-c', call.input.command], cwd: pathToFileURL(cwd).href };
    return { type: 'CommandExecution', ...common, ...run, aggregated_output: original, exit_code: Number(failed) };
  }
  if (call.name === 'apply_patch')
    return { type: 'FileChange', ...common, changes: changesOf(asClaude.input), stdout: original, stderr: '' };
  const { server, tool } = mcpToolOf(asClaude.name) ?? {};
  const result = { content: [{ type: 'text', text: original }], isError: failed || undefined };
  return tool && { type: 'McpToolCall', ...common, server, tool, arguments: call.input, result };
}

function changesOf({ file_path, content, old_string, new_string }: Json): Json {
  if (file_path === undefined) return {};
  if (content !== undefined) return { [file_path]: { type: 'add', content } };
  const unified_diff = `@@ -1 +1 @@\n${markLines('-', old_string)}\n${markLines('+', new_string)}\n`;
  return { [file_path]: { type: 'update', unified_diff, move_path: null } };
}
