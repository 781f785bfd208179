import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readStart } from 'lib/text/files.ts';
import { clip, oneLine } from 'lib/text/text.ts';
import type { VaultProject } from './identity.ts';
import { idsOf } from './project.ts';
import { JOURNAL, writeRecord } from './vault.ts';

export interface JournalEntry {
  branch?: string;
  host: string;
  files: string[];
}

const ENTRY_NAME = /^(\d{4}-\d\d-\d\d)T(\d\d)(\d\d).*\.md$/;
const SHOWN = 5;
const SEARCHED = 50;

/** Each entry is a file of its own, so neither two sessions nor two machines ever write the same one. */
export function appendEntry(vault: string, project: VaultProject, { branch, host, files }: JournalEntry): void {
  const ended = new Date().toISOString();
  const fields = Object.entries({ ended, project: project.id, branch, host }).filter(([, value]) => value);
  const lines = [
    '---',
    ...fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
    '---',
    ...(files.length > 0 ? ['Files touched:', ...files.map((file) => `- ${code(file)}`)] : ['No files touched.']),
  ];
  const name = `${ended.replace(/[:.]/g, '')}-${randomBytes(4).toString('hex')}.md`;
  writeRecord(vault, `${JOURNAL}/${project.id}/${name}`, `${lines.join('\n')}\n`);
}

/** The last session, and before it those that touched files, one to a line. Empty when there are none. */
export function latestEntries(vault: string, project: VaultProject): string {
  const lines = idsOf(project)
    .map((id) => join(vault, JOURNAL, id))
    .flatMap(entriesIn)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .slice(-SEARCHED)
    .reverse()
    .map(({ name, folder }) => ({ name, text: readStart(join(folder, name), 4000) }))
    .filter(({ text }, age) => age === 0 || !text.trimEnd().endsWith('No files touched.'))
    .slice(0, SHOWN)
    .map(({ name, text }) => {
      const branch = /^branch: "?(.*?)"?$/m.exec(text)?.[1];
      const body = oneLine(text.replace(/^---\n.*?\n---\n/s, '').replaceAll('\n- ', ' '));
      return clip(`- ${name.replace(ENTRY_NAME, '$1 $2:$3 UTC')}${branch ? `, ${branch}` : ''}. ${body}`, 400);
    });
  return lines.length > 0 ? `Latest sessions in this project:\n${lines.join('\n')}` : '';
}

function entriesIn(folder: string): { folder: string; name: string }[] {
  const files = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return files.filter((file) => file.isFile() && ENTRY_NAME.test(file.name)).map(({ name }) => ({ folder, name }));
}

/** As a code span, a path such as `[[id]].tsx` is no link. */
function code(path: string): string {
  return `\`${oneLine(path).replaceAll('`', "'")}\``;
}
