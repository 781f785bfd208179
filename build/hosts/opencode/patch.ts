import type { PatchDialect } from '../../adapter/protocol/patch.ts';

const BEGIN = '*** Begin Patch';
const END = '*** End Patch';
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;

export const PATCH_DIALECT: PatchDialect = { trim: (line) => line.trim(), path: (text) => text.trim(), linesRead };

/** OpenCode passes over each line that it does not expect, where the other hosts refuse the patch. */
function linesRead(lines: string[]): (string | undefined)[] {
  const [begin, end] = [BEGIN, END].map((mark) => lines.findIndex((line) => line.trim() === mark)) as [number, number];
  if (begin < 0 || end < begin) return [];
  const read: (string | undefined)[] = [...Array(begin), BEGIN];
  /** The lines that belong to the file which is open. */
  let body: RegExp | undefined;
  for (let index = begin + 1; index < lines.length; index++) {
    const line = lines[index] as string;
    if (!line.startsWith('***')) {
      const isRead = body?.test(line);
      if (isRead && line.startsWith('@@')) body = /^(@@|[ +-])/;
      read.push(isRead ? line : undefined);
      continue;
    }
    // A file's body can run on past an indented end mark, but no header is read there.
    if (index >= end) break;
    const [, kind, file = ''] = HEADER.exec(line) ?? [];
    const followsUpdate = read.at(-1)?.startsWith('*** Update File:');
    const isHeader = kind === 'Move to' ? followsUpdate : kind !== undefined && file.trim() !== '';
    read.push(isHeader && file.trim() ? `*** ${kind}: ${file}` : undefined);
    if (!isHeader || kind === 'Delete File') body = undefined;
    else body = kind === 'Add File' ? /^\+/ : /^@@/;
  }
  return [...read, END];
}
