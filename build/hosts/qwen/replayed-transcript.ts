import type { Json, Replay, TranscriptNote } from '../../adapter/harness/replay/types.ts';

/** The lines of Qwen Code's chat file that hold the conversation. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id, cwd }) => {
  const { uuid, parentUuid, timestamp } = note;
  const line = lineOf(note);
  return line ? [{ uuid, parentUuid, sessionId: id, timestamp, cwd, ...line }] : [];
};

function lineOf(note: TranscriptNote): Json {
  const line = (type: string, provenance: string, part: Json) => ({
    type,
    provenance,
    message: { role: type === 'assistant' ? 'model' : 'user', parts: [part] },
  });
  switch (note.kind) {
    // The reason for a refused stop is not written down.
    case 'start':
    case 'feedback':
      return undefined;
    case 'prompt':
      return line('user', 'real_user', { text: note.text });
    case 'answer':
      return line('assistant', 'assistant_output', { text: note.text });
    case 'call':
      return line('assistant', 'assistant_output', {
        functionCall: { id: note.id, name: note.call.name, args: note.call.input },
      });
    case 'result': {
      const response = { [note.failed ? 'error' : 'output']: note.text };
      return line('tool_result', 'tool_result', { functionResponse: { id: note.id, name: note.call.name, response } });
    }
  }
}
