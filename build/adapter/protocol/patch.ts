import type { JsonObject } from '../../model/hook.ts';
import type { AnyInput, DecodedEvent } from '../../model/protocol.ts';

/** Where hosts read one patch differently. */
export interface PatchDialect {
  /** Removes what the host takes for white space around a header. */
  trim(line: string): string;
  /** The path, from a header's text after the colon and space. */
  path(text: string): string;
  /** For a host that passes over some lines: the lines as it reads them, with undefined in place of each of those. */
  linesRead?(lines: string[]): (string | undefined)[];
}

/** One file of an `apply_patch` text. Line numbers index the patch's lines. */
interface Section {
  kind: string;
  path: string;
  header: number;
  move?: { path: string; line: number };
  body: string[];
  /** The last line of the body. */
  last: number;
}

interface FileCall {
  name: 'Write' | 'Edit';
  input: JsonObject;
  aliases?: string[];
  section: Section;
  /** The line that names this call's file. */
  line: number;
}

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;
const NAMES_NO_FILE = /^\*\*\* (End Patch$|Environment ID: )/;

/** Splits a patch into one call for each file. `absolute` resolves a path against the call's folder. */
export function decodePatch(
  base: AnyInput,
  patch: string,
  absolute: (path: string) => string,
  dialect: PatchDialect,
): DecodedEvent {
  const event = base.hook_event_name;
  const lines = patch.split('\n');
  let calls: FileCall[];
  try {
    calls = parse(dialect.linesRead?.(lines) ?? lines, dialect).flatMap((section) => callsOf(section, absolute));
  } catch (cause) {
    const input = { ...base, tool_name: 'Edit', tool_input: {} };
    return { event, parts: [{ input, aliases: ['Write'] }], error: `unreadable patch: ${(cause as Error).message}` };
  }
  return {
    event,
    parts: calls.map((call) => ({
      input: { ...base, tool_name: call.name, tool_input: call.input },
      aliases: call.aliases,
      checkRewrite: (input) => rewrite([], call, input),
    })),
    toNative(inputs) {
      const changed: (string | undefined)[] = [...lines];
      for (const [index, call] of calls.entries()) rewrite(changed, call, inputs[index] ?? call.input);
      return changed.filter((line) => line !== undefined).join('\n');
    },
  };
}

// Strict on purpose: a line that a host might read as a header, and we would not, could hide a file from a guard.
function parse(lines: (string | undefined)[], dialect: PatchDialect): Section[] {
  const marks = lines.map((line) => (line?.includes('*** ') ? dialect.trim(line) : ''));
  const begin = marks.indexOf('*** Begin Patch');
  const end = marks.lastIndexOf('*** End Patch');
  if (begin < 0 || end < begin) throw new Error('it lacks "*** Begin Patch" or "*** End Patch"');
  const sections: Section[] = [];
  for (const [index, raw] of lines.entries()) {
    if (raw === undefined) continue;
    const line = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
    const mark = marks[index] as string;
    const [, kind, text = ''] = HEADER.exec(mark) ?? [];
    const open = sections.at(-1);
    const updating = open?.kind === 'Update File';
    const mayMove = updating && !open.move && !open.body.length;
    const bad = () => new Error(`line ${index + 1} is out of place`);
    const inBody = updating
      ? /^([ +-]|@@|\*\*\* End of File|$)/.test(line)
      : open?.kind === 'Add File' && line[0] === '+';
    if (index <= begin || index >= end) {
      if (kind) throw bad();
    } else if (open && inBody) {
      // In a hunk an indented header is a line of the file. Only on this one do hosts disagree.
      if (kind === 'Move to' && mayMove) throw bad();
      open.body.push(line);
      open.last = index;
    } else if (kind) {
      const path = dialect.path(text);
      if (kind !== 'Move to') sections.push({ kind, path, header: index, body: [], last: index });
      else if (mayMove) open.move = { path, line: index };
      else throw bad();
    } else if (line.trim() && !NAMES_NO_FILE.test(mark)) throw bad();
  }
  if (!sections.length) throw new Error('it names no file');
  return sections;
}

function callsOf(section: Section, absolute: (path: string) => string): FileCall[] {
  const { kind, body, move, header: line } = section;
  const file_path = absolute(section.path);
  const side = (sign: string) =>
    body.filter((row) => !row || row[0] === ' ' || row[0] === sign).map((row) => row.slice(1));
  const removal: FileCall = { name: 'Write', input: { file_path, content: '', deleted: true }, section, line };
  if (kind === 'Delete File') return [removal];
  if (kind === 'Add File') {
    const content = body.map((row) => `${row.slice(1)}\n`).join('');
    return [{ name: 'Write', input: { file_path, content }, section, line }];
  }
  const change = { old_string: side('-').join('\n'), new_string: side('+').join('\n') };
  if (!move) return [{ name: 'Edit', input: { file_path, ...change }, section, line }];
  // A move can change lines too, so a guard that only watches edits must see it as well.
  const input = { file_path: absolute(move.path), content: change.new_string, ...change };
  return [removal, { name: 'Write', input, aliases: ['Edit'], section, line: move.line }];
}

/** A path can change anywhere, and an added file's content. Hunks cannot be rebuilt from two strings. */
function rewrite(lines: (string | undefined)[], { input: before, section, line }: FileCall, after: JsonObject): void {
  // `file_path` comes first, and the content is then put after its line.
  for (const key of Object.keys({ ...before, ...after })) {
    const value = after[key];
    if (value === before[key]) continue;
    if (key === 'file_path' && typeof value === 'string' && /^[^\s\x85](.*[^\s\x85])?$/.test(value)) {
      lines[line] = `*** ${line === section.header ? section.kind : 'Move to'}: ${value}`;
    } else if (
      key === 'content' &&
      typeof value === 'string' &&
      section.kind === 'Add File' &&
      !/\r(?!\n)/.test(value)
    ) {
      const rows = value ? value.replace(/\n$/, '').split('\n') : [];
      lines.fill(undefined, line + 1, section.last + 1);
      lines[line] = [lines[line], ...rows.map((row) => `+${row}`)].join('\n');
    } else throw new Error(`a change of "${key}" cannot be mapped back onto the patch`);
  }
}
