import type { Json, Replay, TranscriptNote } from '../../adapter/harness/replay/types.ts';

/** The lines of Droid's session file that hold the conversation. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id, cwd }) => {
  if (note.kind === 'start') return [{ type: 'session_start', id, title: 'New Session', version: 2, cwd }];
  const { uuid, parentUuid, timestamp } = note;
  return [{ type: 'message', id: uuid, parentId: parentUuid ?? undefined, timestamp, message: messageOf(note) }];
};

function messageOf(note: Exclude<TranscriptNote, { kind: 'start' }>): Json {
  if (note.kind === 'call') return { role: 'assistant', content: [{ type: 'tool_use', id: note.id, ...note.call }] };
  if (note.kind === 'result') {
    const result = { type: 'tool_result', tool_use_id: note.id, is_error: note.failed, content: note.text };
    return { role: 'user', content: [result] };
  }
  return { role: note.kind === 'answer' ? 'assistant' : 'user', content: [{ type: 'text', text: note.text }] };
}
