import path from 'node:path';
import { isStopEvent } from '../../model/events.ts';
import { asText } from '../../model/json.ts';
import type { AnyInput } from '../../model/protocol.ts';
import { TRANSCRIPT_FILE, type Transcript, type TranscriptModule } from '../../model/transcript.ts';
import { removeExpired } from '../../util/expiry.ts';
import { privateDir } from '../store/folders.ts';
import { describe, type HookCall } from './outcome.ts';
import type { DispatchSession } from './session.ts';

// The readers ship apart from the dispatcher, and load only for a hook that asks for them.
const readers = ({ loader }: DispatchSession) => loader.share(TRANSCRIPT_FILE) as TranscriptModule;
const sourceOf = ({ raw, table }: DispatchSession, input: AnyInput) => ({ ...table, raw, input });

export const transcriptOf = (session: DispatchSession, input: AnyInput): Transcript =>
  readers(session).openTranscript(sourceOf(session, input));

/** A hook's input, with what Claude would have given it and this host keeps in its own transcript. */
export function withTranscript(session: DispatchSession, { hook, input }: HookCall): AnyInput {
  const { action } = hook;
  const filled = { ...input };
  try {
    if ('lastAnswer' in action && isStopEvent(hook.event))
      filled.last_assistant_message = transcriptOf(session, input).lastAnswer() ?? input.last_assistant_message;
    if (!('transcript' in action)) return filled;
    const dir = privateDir(path.join(session.dataDir(), 'transcripts'));
    removeExpired(dir);
    for (const key of ['transcript_path', 'agent_transcript_path']) {
      const own = { ...input, transcript_path: asText(input[key]) };
      if (own.transcript_path) filled[key] = readers(session).claudeTranscriptFile(sourceOf(session, own), dir);
    }
  } catch (cause) {
    session.log('broken', hook.id, `the transcript could not be read or converted: ${describe(cause)}`);
  }
  return filled;
}
