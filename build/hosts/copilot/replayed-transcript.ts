import type { Json, Replay, TranscriptNote } from '../../adapter/harness/replay/types.ts';

/** The events of Copilot's session log that hold the conversation. */
export const transcriptLines: Replay['transcriptLines'] = (note, { id, cwd }) => {
  const { uuid, parentUuid, timestamp } = note;
  const events: [string, Json][] =
    note.kind === 'start' ? [['session.start', { sessionId: id, version: 1, context: { cwd } }]] : eventsOf(note);
  return events.map(([type, data]) => ({ type, data, id: uuid, timestamp, parentId: parentUuid }));
};

function eventsOf(note: Exclude<TranscriptNote, { kind: 'start' }>): [string, Json][] {
  switch (note.kind) {
    case 'prompt':
      return [['user.message', { content: note.text, delivery: 'idle' }]];
    case 'feedback':
      return [['user.message', { content: note.text, delivery: 'queued' }]];
    case 'answer':
      return [['assistant.message', { content: note.text, toolRequests: [] }]];
    case 'call': {
      const { name, input } = note.call;
      const request = { toolCallId: note.id, name, arguments: input, type: 'function' };
      return [
        ['assistant.message', { content: '', toolRequests: [request] }],
        ['tool.execution_start', { toolCallId: note.id, toolName: name, arguments: input }],
      ];
    }
    case 'result':
      return [['tool.execution_complete', { toolCallId: note.id, ...outcomeOf(note) }]];
  }
}

/** A shell command counts as a success whatever its exit code. The log keeps output that a hook has replaced. */
function outcomeOf({ call, text, original, failed }: TranscriptNote & { kind: 'result' }): Json {
  if (original === undefined) return { success: false, error: { message: text, code: 'denied' } };
  if (call.name !== 'bash')
    return failed
      ? { success: false, error: { message: original, code: 'failure' } }
      : { success: true, result: { content: original } };
  const exitCode = Number(failed);
  return { shellExecution: { exitCode }, success: true, result: { content: shellOutput(original, exitCode) } };
}

export const shellOutput = (output: string, exitCode: number): string =>
  `${output}\n<shellId: 0 completed with exit code ${exitCode}>`;
