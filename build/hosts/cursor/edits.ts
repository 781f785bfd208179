// Cursor sends every edit as a Write of the whole file, so a hook on Edit needs the change worked out.
import fs from 'node:fs';
import type { JsonObject } from '../../model/hook.ts';
import { asText } from '../../model/json.ts';
import type { NamedTool } from '../../model/protocol.ts';

/** How a hook on Edit sees a Write. Before the call, a file that does not exist is no edit. */
export function asEdit({ file_path }: JsonObject, isBefore: boolean): NamedTool | undefined {
  const file = asText(file_path) ?? '';
  if (isBefore && !isFile(file)) return undefined;
  let unchanged = { head: '', tail: '' };
  return {
    name: 'Edit',
    // Once the file is written, its old text is gone, and nothing tells an edit from a new file.
    isLastResort: !isBefore,
    toOwn({ content, ...rest }) {
      const { head, tail, ...change } = changedLines(isBefore ? textOf(file) : '', asText(content) ?? '');
      unchanged = { head, tail };
      return { ...rest, ...change };
    },
    fromOwn: ({ old_string, new_string, ...rest }) => ({
      ...rest,
      content: `${unchanged.head}${new_string}${unchanged.tail}`,
    }),
  };
}

/** The one stretch of whole lines that holds every change, and the text before and after it. */
function changedLines(before: string, after: string) {
  const [old, now] = [before, after].map((text) => text.split(/(?<=\n)/)) as [string[], string[]];
  const shorter = Math.min(old.length, now.length);
  let start = 0;
  while (start < shorter && old[start] === now[start]) start++;
  let end = 0;
  while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++;
  return {
    head: now.slice(0, start).join(''),
    old_string: old.slice(start, old.length - end).join(''),
    new_string: now.slice(start, now.length - end).join(''),
    tail: now.slice(now.length - end).join(''),
  };
}

function isFile(file: string): boolean {
  try {
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function textOf(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    // The hook then sees all of the new text as the change.
    return '';
  }
}
