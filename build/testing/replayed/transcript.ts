import { randomUUID } from 'node:crypto';
import path from 'node:path';
import fs from 'fs-extra';
import type { Happening, Replay } from '../../adapter/harness/replay/types.ts';

/** Returns a function that adds what has happened to a session's transcript, in the host's own format. */
export function openTranscripts(replay: Replay, home: string, cwd: string): (id: string, happening: Happening) => void {
  const lastLine = new Map<string, string>();
  return function note(id, happening) {
    const isFirst = !lastLine.has(id);
    // A file has one header, however often its session is resumed.
    if (happening.kind === 'start' && !isFirst) return;
    if (happening.kind !== 'start' && isFirst) note(id, { kind: 'start' });
    const stamp = { uuid: randomUUID(), parentUuid: lastLine.get(id) || null, timestamp: new Date().toISOString() };
    const lines = replay.transcriptLines?.({ ...happening, ...stamp }, { id, cwd }) ?? [];
    lastLine.set(id, lines.length ? stamp.uuid : (stamp.parentUuid ?? ''));
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    fs.outputFileSync(path.join(home, replay.transcript(id)), text, { flag: 'a' });
  };
}
