import fs from 'node:fs';
import { childProcess } from '../../util/builtins.ts';
import { failed, type HookOutcome } from '../dispatch/outcome.ts';
import { findProgram } from './launch.ts';

/** The shell sets these for itself. */
const SHELL_OWN = ['_', 'SHLVL', 'PWD', 'OLDPWD'];
const LIMIT_MS = 5000;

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
    const shell = findProgram('bash') ?? '/bin/sh';
    const options = { env, encoding: 'utf8', timeout: LIMIT_MS, windowsHide: true } as const;
    const { stdout } = childProcess().spawnSync(shell, ['-c', SOURCE_AND_LIST, 'sh', file, process.execPath], options);
    const [before, after] = stdout.trim().split('\n');
    const former: Record<string, string> = JSON.parse(before as string);
    const changed = Object.entries<string>(JSON.parse(after as string)).filter(
      ([name, value]) => former[name] !== value && /^\w+$/.test(name) && !SHELL_OWN.includes(name),
    );
    return changed.length ? { ...outcome, result: { ...outcome.result, env: Object.fromEntries(changed) } } : outcome;
  } catch {
    return { ...outcome, ...failed('what it wrote to CLAUDE_ENV_FILE could not be run by a shell', outcome.result) };
  } finally {
    fs.rmSync(file, { force: true });
  }
}
