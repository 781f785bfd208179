import type { Replay } from '../../adapter/harness/replay/types.ts';

/** OpenCode has no session file. These are the messages that its API would give, one on each line, for the stand-in. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id: sessionID }) => {
  const id = `msg_${note.uuid}`;
  const message = (info: object, part: object) => [
    {
      info: { id, sessionID, time: { created: Date.parse(note.timestamp) }, ...info },
      parts: [{ id: `prt_${note.uuid}`, sessionID, messageID: id, ...part }],
    },
  ];
  switch (note.kind) {
    case 'start':
      return [];
    case 'prompt':
      return message({ role: 'user' }, { type: 'text', text: note.text });
    case 'answer':
      return message({ role: 'assistant', finish: 'stop' }, { type: 'text', text: note.text });
    case 'feedback':
      return message({ role: 'user' }, { type: 'text', text: note.text, metadata: { hookwright: 'stop-feedback' } });
    default: {
      const { name: tool, input } = note.call;
      const state = { input, ...(note.kind === 'call' ? { status: 'running' } : resultState(note.text, note.failed)) };
      return message({ role: 'assistant', finish: 'tool-calls' }, { type: 'tool', tool, callID: note.id, state });
    }
  }
};

const resultState = (text: string, failed: boolean) =>
  failed ? { status: 'error', error: text } : { status: 'completed', output: text, metadata: { exit: 0 } };
