import fs from 'node:fs';
import path from 'node:path';
import type { EntryRow, Firing } from '../model/protocol.ts';
import { fileNameFor, privateDir, removeExpired } from './folders.ts';
import type { Session } from './session.ts';

/** In the data folder. The launcher looks here first, so a turn with no compaction before it starts no Node. */
export const RELAY_DIR = 'compacted';

/** Stands in for SessionStart(compact) on a host that lacks it: notes a compaction, or gives the event that is owed. */
export function relay(session: Session, entry: EntryRow, firings: Firing[]): Firing[] {
  const input = firings[0]?.parts[0]?.input;
  if (!entry.relay || !input || input.agent_id) return [];
  try {
    const dir = path.join(session.dataDir(), RELAY_DIR);
    const marker = path.join(dir, fileNameFor(session.id));
    if (entry.relay === 'arm') {
      removeExpired(privateDir(dir));
      fs.writeFileSync(marker, '');
      return [];
    }
    fs.unlinkSync(marker);
  } catch {
    // No marker, or another process took it first.
    return [];
  }
  const { session_id, cwd, transcript_path } = input;
  const start = { hook_event_name: 'SessionStart', session_id, cwd, transcript_path, source: 'compact' } as const;
  return [{ event: 'SessionStart', parts: [{ input: start }] }];
}
