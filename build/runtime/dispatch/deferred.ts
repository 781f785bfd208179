import fs from 'node:fs';
import path from 'node:path';
import { deferredDir, SEEN, SENT } from '../../model/data-folder.ts';
import type { EventName } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asText } from '../../model/json.ts';
import type { AnyInput, DecodedEvent, EntryRow } from '../../model/protocol.ts';
import { removeExpired } from '../../util/expiry.ts';
import { fileNameFor, privateDir } from '../store/folders.ts';
import type { DispatchSession } from './session.ts';

interface Sent {
  context: string;
  transcriptSize: number;
}

/** The events that an entry stands for. `record` notes one for later, and `deliver` gives those that are owed. */
export function deferEvents(session: DispatchSession, entry: EntryRow, events: DecodedEvent[]): DecodedEvent[] {
  const input = events[0]?.parts[0]?.input;
  if (entry.repeats && input && isRepeat(session, input)) return [];
  if (!entry.deferred) return events;
  if (!input || input.agent_id) return [];
  try {
    const marker = markerOf(session);
    if (entry.deferred === 'deliver') return owedEvents(input, take(marker), hasNewMark(input, entry, marker + SEEN));
    removeExpired(path.dirname(marker));
    const source = input.source ?? 'compact';
    if (source !== 'startup') fs.appendFileSync(marker, `${source}\n`);
  } catch (cause) {
    session.log('broken', undefined, `could not carry an event over: ${(cause as Error).message}`);
  }
  return [];
}

/**
 * The context for a `deliver` entry's reply. Any plugin may refuse the prompt that carries it, and the host then drops
 * it. So it goes again with each prompt, until the transcript shows that the model has answered.
 */
export function withUndelivered(
  session: DispatchSession,
  entry: EntryRow,
  input: AnyInput,
  fresh?: string,
): string | undefined {
  let context = fresh;
  try {
    const file = markerOf(session) + SENT;
    const transcript = input.transcript_path ?? '';
    if (fs.existsSync(file)) {
      const sent: Sent = JSON.parse(take(file).join(''));
      if (!hasAnswerSince(transcript, sent.transcriptSize, entry.answerMark) && !fresh?.includes(sent.context))
        context = fresh ? `${sent.context}\n\n${fresh}` : sent.context;
    }
    const transcriptSize = fs.existsSync(transcript) ? fs.statSync(transcript).size : 0;
    if (context) fs.writeFileSync(file, JSON.stringify({ context, transcriptSize } satisfies Sent), { mode: 0o600 });
  } catch (cause) {
    session.log('broken', undefined, `could not keep start context for the next prompt: ${(cause as Error).message}`);
  }
  return context;
}

/** True also where the transcript cannot tell, as context that came with every prompt would be worse. */
function hasAnswerSince(transcript: string, size: number, mark: string | undefined): boolean {
  if (!mark || !fs.existsSync(transcript)) return true;
  const bytes = fs.readFileSync(transcript);
  return bytes.length < size || bytes.includes(mark, size);
}

/** The launcher names this file by the id in the payload, which is not always the one that hooks are given. */
const markerOf = ({ dataDir, table, id, raw }: DispatchSession) =>
  path.join(privateDir(path.join(dataDir(), deferredDir(table.copy))), fileNameFor(asText(raw.session_id) ?? id));

function owedEvents({ session_id, cwd, transcript_path }: AnyInput, owed: string[], marked: boolean): DecodedEvent[] {
  const decoded = (event: EventName, fields: JsonObject): DecodedEvent => ({
    event,
    parts: [{ input: { hook_event_name: event, session_id, cwd, transcript_path, ...fields } }],
  });
  const starts = (sources: string[]) => sources.map((source) => decoded('SessionStart', { source }));
  if (owed.includes('compact')) return [decoded('PostCompact', { trigger: 'manual' }), ...starts(owed)];
  if (!marked) return starts(owed);
  const trigger = { trigger: 'auto' };
  return [decoded('PreCompact', trigger), decoded('PostCompact', trigger), ...starts([...owed, 'compact'])];
}

function take(marker: string): string[] {
  if (!fs.existsSync(marker)) return [];
  const lines = fs.readFileSync(marker, 'utf8').split('\n');
  fs.unlinkSync(marker);
  return [...new Set(lines.filter(Boolean))];
}

/** For a host that does not announce its own compactions: whether the transcript shows one more than last time. */
function hasNewMark({ transcript_path }: AnyInput, { compactionMark }: EntryRow, file: string): boolean {
  if (!compactionMark || !transcript_path || !fs.existsSync(transcript_path)) return false;
  const lines = fs.readFileSync(transcript_path, 'latin1').split('\n');
  const count = lines.filter((line) => line.includes(compactionMark)).length;
  const seen = fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0;
  if (count !== seen) fs.writeFileSync(file, `${count}\n`);
  return count > seen;
}

/** A resumed session ends again, but in another process. Where that is unknown, the minute has to do. */
function isRepeat({ state, table }: DispatchSession, { hook_event_name, reason }: AnyInput): boolean {
  const mine = `${reason} ${process.env.HOOKWRIGHT_HOST_PID ?? Math.floor(Date.now() / 60_000)}`;
  let repeat = false;
  try {
    state.update<string>(`hookwright:${hook_event_name}:${table.copy}:${process.argv[2]}`, (last) => {
      repeat = last === mine;
      return mine;
    });
  } catch {
    // Twice is better than never.
  }
  return repeat;
}
