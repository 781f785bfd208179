// What a replay needs, and what it cannot do, on Windows.
import path from 'node:path';
import { findOnWindows } from '../util/windows-programs.ts';
import type { Case } from './cases/types.ts';

const IS_WINDOWS = process.platform === 'win32';
/** Programs there do not start without these, or do not find Git Bash. None says anything about the user. */
const SYSTEM_VARIABLES = ['OS', 'SystemRoot', 'ComSpec', 'PATHEXT', 'ProgramFiles', 'ProgramFiles(x86)'];

/** The variables that a case's processes need beside HOME and TMPDIR. None on other systems. */
export function windowsVariables(home: string, temporary: string): Record<string, string> {
  if (!IS_WINDOWS) return {};
  const system = SYSTEM_VARIABLES.map((name) => [name, process.env[name]]).filter(([, value]) => value);
  return {
    ...Object.fromEntries(system),
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData/Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData/Local'),
    TEMP: temporary,
    TMP: temporary,
    // Git may be installed in the user's own folder, where a hook with a scratch HOME would not look.
    CLAUDE_CODE_GIT_BASH_PATH: findOnWindows('bash') ?? '',
  };
}

/** Why this case cannot be played on this system, if it cannot. */
export function windowsObstacle({ programs, setup, steps }: Case): string | undefined {
  if (!IS_WINDOWS) return undefined;
  if (programs) return 'on Windows a shell script cannot stand in for one of its `programs`';
  const needsBash = setup || steps.some(({ expect }) => expect?.env);
  return needsBash && !findOnWindows('bash') ? 'its `setup` or `env` check needs Git for Windows' : undefined;
}

/** Text with its absolute paths written as on other systems, so that one case file holds on all of them. */
export function withForwardSlashes(text: string): string {
  return IS_WINDOWS ? text.replace(/\b[A-Za-z]:[\\/][^\n"<>|:*?]*/g, (file) => file.replaceAll('\\', '/')) : text;
}
