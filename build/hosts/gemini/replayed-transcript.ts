import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { Replay } from '../../adapter/harness/replay/types.ts';

/** The lines of Gemini's chat file. A message is written again, under the same id, each time that its call moves on. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id: sessionId }) => {
  const { uuid, timestamp } = note;
  const user = (part: object) => ({ id: uuid, timestamp, type: 'user', content: [part] });
  if (note.kind === 'start') {
    const header = { sessionId, startTime: timestamp, lastUpdated: timestamp, kind: 'main' };
    return [header, user({ text: '<session_context>\nThis is the Gemini CLI.\n</session_context>' })];
  }
  if (note.kind === 'answer') return [{ id: uuid, timestamp, type: 'gemini', content: note.text }];
  if (note.kind !== 'call' && note.kind !== 'result') return [user({ text: note.text })];

  const { name, input } = note.call;
  const id = `${name}__${note.id}`;
  const mcp = mcpToolOf(note.asClaude.name);
  const displayName = mcp ? `${mcp.tool} (${mcp.server} MCP Server)` : name;
  const message = (state: object) => {
    const toolCalls = [{ id, name, args: input, timestamp, displayName, ...state }];
    return { id: note.id, timestamp, type: 'gemini', content: '', toolCalls };
  };
  if (note.kind === 'call') return [message({ status: 'scheduled' })];
  // A command that ran is a success whatever its exit code, unless a hook has replaced its output.
  const { text, original, failed } = note;
  const isError = original === undefined || !text.includes(original) || (failed && name !== 'run_shell_command');
  const reply = { functionResponse: { id, name, response: { [isError ? 'error' : 'output']: text } } };
  return [message({ status: isError ? 'error' : 'success', result: [reply] }), user(reply)];
};
