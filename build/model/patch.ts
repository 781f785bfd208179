import type { JsonObject } from './hook.ts';
import type { AnyInput, Firing } from './protocol.ts';

/** One file of an `apply_patch` text. Line numbers index the patch's lines. */
interface Section {
  kind: string;
  path: string;
  header: number;
  move?: { path: string; line: number };
  body: string[];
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

/** Splits a patch into one call for each file. `absolute` resolves a path against the call's folder. */
export function patchFiring(base: AnyInput, patch: string, absolute: (path: string) => string): Firing {
  const event = base.hook_event_name;
  const lines = patch.split('\n');
  let calls: FileCall[];
  try {
    calls = parse(lines).flatMap((section) => callsOf(section, absolute));
  } catch (cause) {
    const input = { ...base, tool_name: 'Edit', tool_input: {} };
    return { event, parts: [{ input, aliases: ['Write'] }], error: `unreadable patch: ${(cause as Error).message}` };
  }
  return {
    event,
    parts: calls.map(({ name, input, aliases }) => ({
      input: { ...base, tool_name: name, tool_input: input },
      aliases,
    })),
    toNative: (inputs) => rewrite(lines, calls, inputs),
  };
}

// Strict on purpose: a line that a host might read as a header, and we would not, could hide a file from a guard.
function parse(lines: string[]): Section[] {
  const begin = lines.findIndex((line) => line.trim() === '*** Begin Patch');
  const end = lines.findLastIndex((line) => line.trim() === '*** End Patch');
  if (begin < 0 || end < begin) throw new Error('it lacks "*** Begin Patch" or "*** End Patch"');
  const sections: Section[] = [];
  for (const [index, raw] of lines.entries()) {
    const line = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
    const [, kind, path] = HEADER.exec(line.trim()) ?? [];
    const open = sections.at(-1);
    const updating = open?.kind === 'Update File';
    const bad = () => new Error(`line ${index + 1} is out of place`);
    if (index <= begin || index >= end) {
      if (kind) throw bad();
    } else if (kind && path) {
      if (updating && !line.startsWith('*')) throw bad();
      if (kind !== 'Move to') sections.push({ kind, path: path.trim(), header: index, body: [] });
      else if (updating && !open.move && !open.body.length) open.move = { path: path.trim(), line: index };
      else throw bad();
    } else if (
      updating ? /^([ +-]|@@|\*\*\* End of File|$)/.test(line) : open?.kind === 'Add File' && line[0] === '+'
    ) {
      open?.body.push(line);
    } else if (line.trim()) throw bad();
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
function rewrite(original: string[], calls: FileCall[], inputs: JsonObject[]): string {
  const lines: (string | undefined)[] = [...original];
  for (const [index, { input: before, section, line }] of calls.entries()) {
    const after = inputs[index] ?? before;
    for (const key of Object.keys({ ...before, ...after })
      .sort()
      .reverse()) {
      const value = after[key];
      if (value === before[key]) continue;
      if (key === 'file_path' && typeof value === 'string' && /^\S(.*\S)?$/.test(value)) {
        lines[line] = `*** ${line === section.header ? section.kind : 'Move to'}: ${value}`;
      } else if (key === 'content' && typeof value === 'string' && section.kind === 'Add File') {
        const rows = value ? value.replace(/\n$/, '').split('\n') : [];
        for (let next = line + 1; !original[next]?.trim().startsWith('***'); next++) lines[next] = undefined;
        lines[line] = [lines[line], ...rows.map((row) => `+${row}`)].join('\n');
      } else throw new Error(`a change of "${key}" cannot be mapped back onto the patch`);
    }
  }
  return lines.filter((line) => line !== undefined).join('\n');
}
