import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { VaultProject } from './identity.ts';
import { idsOf } from './project.ts';
import { JOURNAL, LOCAL, writeRecord } from './vault.ts';

/**
 * Tells the user, once, that this checkout's remote has changed and its notes are under the old id. They are not
 * carried over unasked, because the folder may now hold another client's project.
 */
export function reportMovedRemote(vault: string, project: VaultProject): string | undefined {
  if (!project.localId) return;
  const record = `${LOCAL}/checkouts/${project.localId}`;
  const before = existsSync(join(vault, record)) ? readFileSync(join(vault, record), 'utf8') : undefined;
  if (before !== project.id) writeRecord(vault, record, project.id);
  if (!before || idsOf(project).includes(before)) return;
  return (
    `memory: this checkout's remote has changed, so its project is now ${project.id}. If it is still the same ` +
    `project, put that id in place of ${before} in your notes, and move the entries of ` +
    `${join(vault, JOURNAL, before)} to the new id's folder.`
  );
}
