import fs from 'node:fs';
import path from 'node:path';
import { PYTHON_PROOF } from '../../model/data-folder.ts';
import type { Action } from '../../model/plugin.ts';
import { isPython, PLACEHOLDER, takingArguments } from '../../model/script.ts';
import { childProcess } from '../../util/builtins.ts';
import { psQuote } from '../../util/quote.ts';

export type Folders = Record<'CLAUDE_PLUGIN_ROOT' | 'CLAUDE_PLUGIN_DATA' | 'CLAUDE_PROJECT_DIR', string>;
type Variables = Folders & NodeJS.ProcessEnv;

const windows = process.platform === 'win32';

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
    return [...need(action.interpreters, variables), file, ...args];
  }
  if (windows && action.windows) {
    const line = [action.windows.trimEnd(), ...args.map(psQuote)].join(' ');
    return [...need([['pwsh'], ['powershell']], variables), '-NoProfile', '-Command', keepingExit(line)];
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
  throw new Error(`${path.basename(candidates[0]?.[0] ?? '')} is not installed, or not on PATH`);
}

/** Only absolute PATH entries count, so that a cloned repository cannot supply the interpreter. */
export function findProgram(name: string): string | undefined {
  const dirs = (process.env.PATH ?? '').split(path.delimiter).filter((dir) => path.isAbsolute(dir));
  // Git for Windows keeps its shells off PATH, where `bash` would be WSL's.
  const gitShells = windows
    ? dirs.filter((dir) => /[\\/]git[\\/]cmd\\?$/i.test(dir)).map((dir) => `${dir}/../bin`)
    : [];
  const files = path.isAbsolute(name) ? [name] : [...gitShells, ...dirs].map((dir) => path.join(dir, name));
  return files.map((file) => (windows ? `${file}.exe` : file)).find(isProgram);
}

// Not statSync, whose first call costs more than the whole search.
function isProgram(file: string): boolean {
  if (!fs.existsSync(file) || (!windows && fs.existsSync(`${file}/`))) return false;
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
  if (childProcess().spawnSync(program, ['-c', ''], { stdio: 'ignore', timeout: 10_000 }).status !== 0) return false;
  try {
    fs.writeFileSync(proof, `${program}\n`);
  } catch {
    // It is proved again next time.
  }
  return true;
}
