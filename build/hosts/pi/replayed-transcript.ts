import type { Replay } from '../../adapter/harness/replay/types.ts';

/** The lines of pi's session file. Each entry names the one before it. */
export const transcriptLines: Replay['transcriptLines'] = (note, session) => {
  const { uuid: id, parentUuid: parentId, timestamp } = note;
  const entry = (type: string, fields: object) => ({ type, id, parentId, timestamp, ...fields });
  const message = (role: string, fields: object) => [entry('message', { message: { role, ...fields } })];
  const content = (text: string) => [{ type: 'text', text }];
  switch (note.kind) {
    case 'start':
      return [{ type: 'session', version: 3, ...session, timestamp }, ...message('system', { content: '' })];
    case 'prompt':
      return message('user', { content: content(note.text) });
    case 'answer':
      return message('assistant', { content: content(note.text), stopReason: 'stop' });
    case 'feedback':
      return [entry('custom_message', { customType: 'hookwright-stop', content: note.text, display: true })];
    case 'call': {
      const call = { type: 'toolCall', id: note.id, name: note.call.name, arguments: note.call.input };
      return message('assistant', { content: [call], stopReason: 'toolUse' });
    }
    case 'result': {
      const call = { toolCallId: note.id, toolName: note.call.name };
      return message('toolResult', { ...call, content: content(note.text), isError: note.failed });
    }
  }
};
