// Finding and starting programs on Windows, where a command may be a batch file and `bash` may be WSL's.
import fs from 'node:fs';
import path from 'node:path';
import { childProcess } from './builtins.ts';

type Variables = Record<string, string | undefined>;

/** What to give `spawn`. */
export interface Spawnable {
  program: string;
  args: string[];
  options: { env: Variables; argv0?: string; windowsVerbatimArguments?: boolean };
}

const SHELL = /(^|[\\/])(ba|da)?sh(\.exe)?$/i;
const POWERSHELL = /[\\/](pwsh|powershell)\.exe$/i;
const BATCH_FILE = /\.(cmd|bat)$/i;
/** The `bash.exe` in these folders starts WSL, which has other files and other programs. */
const WSL_FOLDER = /[\\/](System32|Sysnative|SysWOW64|WindowsApps)[\\/]*$/i;
const LINE_VARIABLE = 'HOOKWRIGHT_CMD_LINE';

/** Only absolute PATH entries count, so that a cloned repository cannot supply the program. */
export function findOnWindows(name: string, env: Variables = process.env): string | undefined {
  // A shebang's /bin/bash would be \bin\bash.exe, in a folder that any user of the machine may make.
  if (/^\/(?!\/)/.test(name)) return undefined;
  const listed = (variable(env, 'PATH') ?? '').replaceAll('"', '').split(';').filter(path.isAbsolute);
  const folders = SHELL.test(name)
    ? [...gitFolders(listed, env), ...listed.filter((each) => !WSL_FOLDER.test(each))]
    : listed;
  const stems = path.isAbsolute(name) ? [name] : folders.map((folder) => path.join(folder, name));
  const extensions = /\.(exe|com|cmd|bat)$/i.test(name) ? [''] : ['.exe', '.cmd', '.bat'];
  return stems.flatMap((stem) => extensions.map((extension) => stem + extension)).find(exists);
}

export function killTreeOnWindows(pid: number): void {
  childProcess().spawnSync(systemProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
}

/** By its whole path, as Windows looks for a bare name in the working folder first, which is the user's repository. */
const systemProgram = (file: string): string => path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', file);

/** Where Git for Windows may have its shells. Its installer puts only `git` on PATH, if anything. */
function gitFolders(listed: string[], env: Variables): string[] {
  const below = (name: string, folder: string) => {
    const base = variable(env, name);
    return base && path.isAbsolute(base) ? [path.join(base, folder)] : [];
  };
  const withGit = listed.filter((folder) => exists(path.join(folder, 'git.exe')));
  return [
    ...below('CLAUDE_CODE_GIT_BASH_PATH', '..'),
    ...withGit.map((folder) => path.join(folder.replace(/[\\/](cmd|(mingw64[\\/]|usr[\\/])?bin)[\\/]*$/i, ''), 'bin')),
    ...below('ProgramFiles', 'Git/bin'),
    ...below('ProgramFiles(x86)', 'Git/bin'),
    ...below('LOCALAPPDATA', 'Programs/Git/bin'),
    ...below('USERPROFILE', 'scoop/apps/git/current/bin'),
  ];
}

/** Not `existsSync`, which follows links: the Microsoft Store's programs are links that cannot be followed. */
function exists(file: string): boolean {
  try {
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** Names have no case on Windows, but they do in a copy of `process.env`. */
function variable(env: Variables, name: string): string | undefined {
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

/**
 * How to start a program so that each argument arrives as the text that it is. Other systems need no help with that.
 * Throws if a bare name is not found, and for the one thing that a batch file cannot be given, a line break.
 */
export function spawnable(name: string, args: string[], env: Variables): Spawnable {
  if (process.platform !== 'win32') return { program: name, args, options: { env } };
  const isPath = /[\\/]/.test(name);
  const program = isPath ? (findOnWindows(path.resolve(name)) ?? name) : findOnWindows(name, env);
  if (!program) throw Object.assign(new Error(`${name} is not installed, or not on PATH`), { code: 'ENOENT' });
  if (SHELL.test(program)) {
    const options = { env, argv0: `"${program}"`, windowsVerbatimArguments: true };
    return { program, args: args.map(quoteForMsys), options };
  }
  const hasLineBreak = args.some((arg) => /[\r\n]/.test(arg));
  const line = [path.normalize(program), ...args].map(quoteForCmd).join(' ');
  if (BATCH_FILE.test(program)) {
    if (!hasLineBreak) return inCmd(line, env);
    throw new Error(`${path.basename(program)} is a batch file, which cannot take an argument with a line break`);
  }
  // A PowerShell script reads and writes in its console's code page, and no option of PowerShell's makes that UTF-8.
  if (POWERSHELL.test(program) && args.includes('-File') && !hasLineBreak) {
    return inCmd(`"${systemProgram('chcp.com')}" 65001 <nul >nul & ${line}`, env);
  }
  return { program, args, options: { env } };
}

/** No quoting keeps cmd.exe from filling in %NAME%, but it does not look again at a value that it has filled in. */
const inCmd = (line: string, env: Variables): Spawnable => ({
  program: systemProgram('cmd.exe'),
  args: ['/d', '/v:off', '/s', '/c', `"%${LINE_VARIABLE}%"`],
  options: { env: { ...env, [LINE_VARIABLE]: line }, windowsVerbatimArguments: true },
});

/** A doubled quote keeps cmd.exe inside the quotes. A plain word gets none, as a batch file may compare `%1` to one. */
function quoteForCmd(arg: string): string {
  if (/^[\w@+./:-]+$/.test(arg)) return arg;
  return `"${arg.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
}

/**
 * Git's shells split their own command line, and would expand `*` and `{a,b}` in what Node leaves unquoted. Inside
 * quotes they take a backslash for an escape, unless the word starts with a drive, so a drive's letter stays outside.
 */
function quoteForMsys(arg: string): string {
  const escaped = arg.replace(/["\\]/g, '\\$&');
  return /^[a-z]:/i.test(arg) ? `${escaped[0]}"${escaped.slice(1)}"` : `"${escaped}"`;
}
