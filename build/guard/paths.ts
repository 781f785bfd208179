import path from 'node:path';
import { invocations, languageOf } from './commands.ts';
import { type Disk, followLinks, isFolder, joinAsWritten, matchGlob, openDisk } from './disk.ts';
import { cmdletOperands, type Operand, operandsOf } from './operands.ts';
import { powerShellPath } from './powershell.ts';
import type { Invocation } from './reading.ts';
import { absolutePath, homeFolder } from './scope.ts';
import { forGuards, IS_WINDOWS, resolvePath } from './spelling.ts';
import type { Access, GuardInput, PathAccess } from './types.ts';
import { known, type Word } from './word.ts';

/** Takes a path as it was named, which may be relative to `folder`. */
type Add = (folder: string, name: string, access: Access) => void;

/** Streams, and the marks that stand for one or for a file to come. */
const NOT_FILES = /^(-|\{\}|[<>]\(.*|\/dev\/(null|stdin|stdout|stderr|tty|fd\/\d+)|[a-z]{2,}:\/\/.*|)$/s;

/**
 * Each path that the call names, and what the call does to it. A link gives two: its own path, and its target's.
 * So does a name in another case than the file's own, where the file system ignores case. Slashes are always forward.
 *
 * @example
 * if (paths(input).some(({ path }) => path.endsWith('/.env'))) return { deny: 'Secrets stay out of the session.' };
 */
export function paths(input: GuardInput): PathAccess[] {
  return pathsOf(input, () => true);
}

/** What the call deletes or moves with all that it holds. `find` and `git clean` take only some files of a folder. */
export function removedWhole(input: GuardInput): string[] {
  const takesAll = ({ program, args }: Invocation) =>
    program !== 'find' && !(program === 'git' && args.some(({ text }) => text === 'clean'));
  return pathsOf(input, takesAll).flatMap((each) => (each.access === 'delete' ? each.path : []));
}

/** Of a shell call, only the commands for which `counts` holds are looked at. */
function pathsOf(input: GuardInput, counts: (command: Invocation) => boolean): PathAccess[] {
  const cwd = resolvePath(input.cwd ?? '.');
  const disk = openDisk();
  const found: PathAccess[] = [];
  const seen = { read: new Set<string>(), write: new Set<string>(), delete: new Set<string>() };
  const add: Add = (folder, name, access) => {
    const named = absolutePath(folder, name);
    // Windows takes each `..` off the text before it follows any link.
    const goesUp = !IS_WINDOWS && name.includes('..');
    if (seen[access].has(named) && !goesUp) return;
    for (const file of [named, followLinks(disk, goesUp ? joinAsWritten(folder, name) : named)]) {
      if (!seen[access].has(file)) found.push({ path: forGuards(file), access });
      seen[access].add(file);
    }
  };
  if (languageOf(input)) addShellPaths(input, counts, disk, add);
  else if (input.tool_name) addToolPaths(input, cwd, disk, add);
  else if (input.hook_event_name === 'UserPromptSubmit') addMentions(input.prompt ?? '', cwd, add);
  return found;
}

function addToolPaths({ tool_name, tool_input }: GuardInput, cwd: string, disk: Disk, add: Add): void {
  const fields = (tool_input ?? {}) as Record<string, unknown>;
  const texts = (...keys: string[]) =>
    keys.flatMap((key) => fields[key]).filter((value): value is string => typeof value === 'string' && value !== '');
  const addFiles = (access: Access) => {
    for (const file of texts('file_path', 'notebook_path')) add(cwd, expandHome(file), access);
  };
  switch (tool_name) {
    case 'Read':
      addFiles('read');
      break;
    case 'Write':
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
      addFiles(fields.deleted ? 'delete' : 'write');
      break;
    case 'Grep':
    case 'Glob': {
      const folders = texts('path', 'paths').map(expandHome);
      for (const folder of folders.length ? folders : [cwd]) {
        add(cwd, folder, 'read');
        // The filter can single out a file, as `.env` does, or lead out of the folder.
        for (const glob of texts(tool_name === 'Grep' ? 'glob' : 'pattern').filter((each) => each[0] !== '!')) {
          const text = expandHome(glob);
          const word = { ...known(text), glob: text.replaceAll('**/', '') };
          for (const name of namesOf(word, resolvePath(cwd, folder), disk)) add(resolvePath(cwd, folder), name, 'read');
        }
      }
    }
  }
}

function addShellPaths(input: GuardInput, counts: (command: Invocation) => boolean, disk: Disk, add: Add): void {
  const isPowerShell = languageOf(input) === 'powershell';
  for (const { program, args, cwd, redirects } of invocations(input).filter(counts)) {
    for (const { operator, target, cwd: folder } of redirects) {
      for (const name of namesOf(target, folder, disk)) {
        if (operator.includes('<')) add(folder, name, 'read');
        if (operator.includes('>')) add(folder, name, 'write');
      }
    }
    const isCmdlet = isPowerShell || /^[A-Z]\w+-/.test(program);
    const words = isCmdlet ? args.map((arg) => powerShellPath(arg, homeFolder())) : args;
    const operands = (isCmdlet && cmdletOperands(program, words)) || operandsOf(program, words);
    for (const operand of operands) addOperand(operand, cwd, disk, add);
  }
}

function addOperand({ word, access, folder, receives }: Operand, cwd: string, disk: Disk, add: Add): void {
  const base = folder ? resolvePath(cwd, folder) : cwd;
  for (const name of namesOf(word, base, disk)) add(base, name, access);
  if (!receives) return;
  const target = absolutePath(base, word.text);
  if (!word.text.endsWith('/') && receives.length < 2 && !isFolder(target)) return;
  for (const source of receives)
    for (const name of namesOf(source, base, disk)) add(target, path.basename(name), access);
}

/** A glob counts as it is written too, since an earlier command of the line may make a file that it matches. */
function namesOf({ text, glob }: Word, cwd: string, disk: Disk): string[] {
  if (NOT_FILES.test(text) || (IS_WINDOWS && text.toUpperCase() === 'NUL')) return [];
  return glob === undefined ? [text] : [text, ...matchGlob(disk, cwd, glob)];
}

function addMentions(prompt: string, cwd: string, add: Add): void {
  for (const [, quoted, bare = ''] of prompt.matchAll(/(?<![^\s([])@(?:"([^"\n]+)"|((?:\\ |\S){1,4096}))/g)) {
    // A mention can end a sentence, or name some lines, as `@a.ts#L1-5` does.
    const name = quoted ?? bare.replace(/(#L\d+(-L?\d+)?)?[.,;:!?)\]]{0,9}$/, '').replaceAll('\\ ', ' ');
    if (name) add(cwd, expandHome(name), 'read');
  }
}

const expandHome = (file: string): string => file.replace(/^~(?=$|[\\/])/, () => homeFolder() ?? '~');
