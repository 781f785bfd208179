import fs from 'node:fs';
import path from 'node:path';
import { PYTHON_PROOF } from '../../model/data-folder.ts';
import type { Action } from '../../model/plugin.ts';
import { isPython, PLACEHOLDER, takingArguments } from '../../model/script.ts';
import { childProcess } from '../../util/builtins.ts';
import { psQuote } from '../../util/quote.ts';
import { findOnWindows, spawnable } from '../../util/windows-programs.ts';

export type Folders = Record<'CLAUDE_PLUGIN_ROOT' | 'CLAUDE_PLUGIN_DATA' | 'CLAUDE_PROJECT_DIR', string>;
type Variables = Folders & NodeJS.ProcessEnv;

const windows = process.platform === 'win32';
/** PowerShell would otherwise read the payload and write its answer in the console's code page. */
const IN_UTF8 = '$OutputEncoding = [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()\n';

/** Fills in the placeholders of an argument or a variable's value. */
export const withValues = (text: string, variables: Variables): string =>
  text.replace(PLACEHOLDER, (_, name: string) => variables[name] ?? '');

/** The program and arguments for a script or shell line. Throws if the install or the machine lacks a piece. */
export function commandLine(action: Action, variables: Variables): string[] {
  if (action.kind !== 'script' && action.kind !== 'command') throw new Error('it is not a script');
  const args = action.args?.map((arg) => withValues(arg, variables)) ?? [];
  if (action.kind === 'script') {
    const file = path.join(variables.CLAUDE_PLUGIN_ROOT, action.file);
    if (!fs.existsSync(file)) throw new Error(`${action.file} is missing; reinstall the plugin`);
    // A shell script finds its own folder by cutting at the last forward slash.
    return [...need(action.interpreters, variables), file.replaceAll(path.sep, '/'), ...args];
  }
  if (windows && action.windows) {
    const line = [action.windows.trimEnd(), ...args.map(psQuote)].join(' ');
    return [...need([['pwsh'], ['powershell']], variables), '-NoProfile', '-Command', IN_UTF8 + keepingExit(line)];
  }
  if (!action.posix) throw new Error('it has no command for this system');
  const shell = need([[windows ? 'bash' : '/bin/sh']], variables);
  return args.length
    ? [...shell, '-c', takingArguments(action.posix), '/bin/sh', ...args]
    : [...shell, '-c', action.posix];
}

/** PowerShell turns a program's exit code 2 into 1, which would lose a deny. */
export const keepingExit = (line: string): string =>
  `${line}\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }`;

function need(candidates: string[][], variables: Variables): string[] {
  for (const [name = '', ...args] of candidates) {
    const program = name === 'node' ? process.execPath : findProgram(name);
    if (program && (!isPython(name) || isRealPython(program, variables.CLAUDE_PLUGIN_DATA))) return [program, ...args];
  }
  const name = path.basename(candidates[0]?.[0] ?? '');
  const comesWithGit = windows && /^(ba)?sh$/.test(name);
  throw new Error(`${name} is not installed, or not on PATH${comesWithGit ? '; it comes with Git for Windows' : ''}`);
}

/** Only absolute PATH entries count, so that a cloned repository cannot supply the interpreter. */
export function findProgram(name: string): string | undefined {
  if (windows) return findOnWindows(name);
  const dirs = (process.env.PATH ?? '').split(path.delimiter).filter((dir) => path.isAbsolute(dir));
  return (path.isAbsolute(name) ? [name] : dirs.map((dir) => path.join(dir, name))).find(isProgram);
}

// Not statSync, whose first call costs more than the whole search.
function isProgram(file: string): boolean {
  if (!fs.existsSync(file) || fs.existsSync(`${file}/`)) return false;
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Windows and macOS put a stub on PATH that only offers to install Python. */
function isRealPython(program: string, dataDir: string): boolean {
  const proof = path.join(dataDir, PYTHON_PROOF);
  if (fs.existsSync(proof) && fs.readFileSync(proof, 'utf8') === `${program}\n`) return true;
  const trial = spawnable(program, ['-c', ''], process.env);
  const options = { ...trial.options, stdio: 'ignore', timeout: 10_000, windowsHide: true } as const;
  if (childProcess().spawnSync(trial.program, trial.args, options).status !== 0) return false;
  try {
    fs.writeFileSync(proof, `${program}\n`);
  } catch {
    // It is proved again next time.
  }
  return true;
}
