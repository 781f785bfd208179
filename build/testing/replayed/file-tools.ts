import path from 'node:path';
import fs from 'fs-extra';
import type { JsonObject } from '../../model/hook.ts';
import { asText } from '../../model/json.ts';
import { isInside } from '../../util/paths.ts';
import type { Played } from '../types.ts';

export interface FileToolResult extends Pick<Played, 'wrote'> {
  /** What a Read gives. */
  output?: string;
  /** What the file held before a Write or Edit. */
  originalFile?: string;
  /** Why the file was left alone. */
  clue?: string;
}

/** Carries out a Read, Write or Edit. Only files in the scratch folder are touched, as nothing isolates a replay. */
export function useFileTool(tool: string, input: JsonObject, scratch: string): FileToolResult {
  const named = asText(input.file_path);
  if (!named || !['Read', 'Write', 'Edit'].includes(tool)) return {};
  try {
    const file = followLinks(named);
    if (!isInside(scratch, file)) return { clue: `${named} is outside the case's folders, so \`test\` left it alone.` };
    const originalFile = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
    if (tool === 'Read') return { output: originalFile };
    const text = tool === 'Write' ? asText(input.content) : edited(originalFile, input);
    if (text === undefined) return { originalFile, clue: `${named} lacks the Edit's old_string, so it is unchanged.` };
    fs.outputFileSync(file, text);
    return { originalFile, wrote: { file, text } };
  } catch (cause) {
    return { clue: `The ${tool} could not be carried out: ${(cause as Error).message}` };
  }
}

function edited(text: string | undefined, { old_string, new_string, replace_all }: JsonObject): string | undefined {
  const [from, to] = [String(old_string), String(new_string)];
  if (!text) return from ? undefined : to;
  return from && text.includes(from) ? text[replace_all ? 'replaceAll' : 'replace'](from, () => to) : undefined;
}

/** The real path of a file that may not exist yet. It throws for a link that leads nowhere. */
function followLinks(file: string): string {
  if (fs.lstatSync(file, { throwIfNoEntry: false })) return fs.realpathSync(file);
  return path.join(followLinks(path.dirname(file)), path.basename(file));
}
