import fs from 'node:fs';
import { childProcess } from '../../util/builtins.ts';
import { spawnable } from '../../util/windows-programs.ts';
import { failed, type HookOutcome } from '../dispatch/outcome.ts';
import { findProgram } from './launch.ts';

/** The shell sets these for itself. */
const SHELL_OWN = ['_', 'SHLVL', 'PWD', 'OLDPWD'];
const LIMIT_MS = 5000;
/** A line whose value is the same in any shell: it is in single quotes, or has nothing to expand. */
const PLAIN_EXPORT = /^export (\w+)=(?:'([^']*)'|"([^"$`\\]*)"|([\w@%+=:,./-]*))$/;
const ASSIGNED_NAME = /(?<=^|[\s;])\w+(?==)/g;

// Claude runs the file before each command. The other hosts can only be given values, so here it is run once.
const SOURCE_AND_LIST = `
list() { "$1" -e 'console.log(JSON.stringify(process.env))'; }
list "$2"
. "$1" >/dev/null 2>&1
list "$2"`;

/** Adds to a script's outcome, as result `env`, what it wrote to CLAUDE_ENV_FILE. The file is removed. */
export function withEnvFile(outcome: HookOutcome, file: string, env: NodeJS.ProcessEnv): HookOutcome {
  if (!fs.existsSync(file)) return outcome;
  try {
    if (!fs.statSync(file).size) return outcome;
    const changed = (process.platform === 'win32' && plainExports(file)) || changedByShell(file, env);
    return changed.length ? { ...outcome, result: { ...outcome.result, env: Object.fromEntries(changed) } } : outcome;
  } catch {
    return { ...outcome, ...failed('what it wrote to CLAUDE_ENV_FILE could not be run by a shell', outcome.result) };
  } finally {
    fs.rmSync(file, { force: true });
  }
}

function changedByShell(file: string, env: NodeJS.ProcessEnv): [string, string][] {
  const words = ['-c', SOURCE_AND_LIST, 'sh', file, process.execPath];
  const { program, args, options } = spawnable(findProgram('bash') ?? '/bin/sh', words, env);
  const { stdout } = childProcess().spawnSync(program, args, {
    ...options,
    encoding: 'utf8',
    timeout: LIMIT_MS,
    windowsHide: true,
  });
  const [before, after] = stdout.trim().split('\n');
  const former: Record<string, string> = JSON.parse(before as string);
  // A script may pass on a variable of its own, such as CLAUDE_PLUGIN_DATA. It is unchanged here, but commands lack it.
  const named = new Set(fs.readFileSync(file, 'utf8').match(ASSIGNED_NAME));
  return Object.entries<string>(JSON.parse(after as string)).filter(
    ([name, value]) => (former[name] !== value || named.has(name)) && /^\w+$/.test(name) && !SHELL_OWN.includes(name),
  );
}

/** Windows may have no bash, so there the usual kind of file is read without one. Undefined for any other. */
function plainExports(file: string): [string, string][] | undefined {
  const bytes = fs.readFileSync(file);
  // The `>>` of Windows PowerShell writes UTF-16.
  const lines = bytes
    .toString(bytes.includes(0) ? 'utf16le' : 'utf8')
    .split('\n')
    .map((line) => line.trim());
  const found: [string, string][] = [];
  for (const line of lines.filter(Boolean)) {
    const [, name, inSingle, inDouble, bare = ''] = PLAIN_EXPORT.exec(line) ?? [];
    if (!name) return undefined;
    found.push([name, inSingle ?? inDouble ?? bare]);
  }
  return found;
}
