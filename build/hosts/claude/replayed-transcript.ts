import type { Json, Replay, TranscriptNote } from '../../adapter/harness/replay/types.ts';

/** The lines of Claude's transcript that hold the conversation. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id, cwd }) => {
  const { uuid, parentUuid, timestamp } = note;
  const line = lineOf(note);
  return line ? [{ parentUuid, isSidechain: false, ...line, uuid, timestamp, cwd, sessionId: id }] : [];
};

function lineOf(note: TranscriptNote): Json {
  const user = (content: unknown) => ({ type: 'user', message: { role: 'user', content } });
  const assistant = (block: Json, stop_reason: string) => ({
    type: 'assistant',
    message: { id: `msg_${note.uuid}`, type: 'message', role: 'assistant', content: [block], stop_reason },
  });
  switch (note.kind) {
    case 'start':
      return undefined;
    case 'prompt':
      return user(note.text);
    case 'feedback':
      return { ...user(`Stop hook feedback:\n${note.text}`), isMeta: true };
    case 'answer':
      return assistant({ type: 'text', text: note.text }, 'end_turn');
    case 'call':
      return assistant({ type: 'tool_use', id: note.id, ...note.call }, 'tool_use');
    case 'result':
      return user([{ tool_use_id: note.id, type: 'tool_result', content: note.text, is_error: note.failed }]);
  }
}
