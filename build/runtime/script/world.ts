import fs from 'node:fs';
import { type Dialect, dialectFile } from '../../model/dialect.ts';
import type { Program } from '../../model/plugin.ts';
import type { HookCall } from '../dispatch/outcome.ts';
import type { DispatchSession } from '../dispatch/session.ts';
import { withTranscript } from '../dispatch/transcript.ts';
import { RUN_MARK } from './kill.ts';
import { type Folders, withValues } from './launch.ts';

/** What a script is given: all as Claude would, or else as the host that it was written for. */
export interface World {
  payload: string;
  env: NodeJS.ProcessEnv & Folders;
  dialect?: Dialect;
  /** Where the host has no CLAUDE_ENV_FILE of its own: ours, to read once the script has ended. */
  envFile?: string;
}

export function worldOf(session: DispatchSession, call: HookCall, mark: string): World {
  const { hook } = call;
  const input = withTranscript(session, call);
  const { table, protocol } = session;
  const program = hook.action as Program;
  const dialect = program.dialect ? (session.loader.share(dialectFile(program.dialect)) as Dialect) : undefined;
  const folders: Folders = {
    CLAUDE_PLUGIN_ROOT: session.pluginRoot,
    CLAUDE_PLUGIN_DATA: session.dataDir(),
    CLAUDE_PROJECT_DIR: session.launchDir,
  };

  const needsFile = !protocol.variables.envFile && table.delivery[hook.event]?.env;
  const envFile = needsFile ? emptyFile(`${folders.CLAUDE_PLUGIN_DATA}/env-${mark}`) : undefined;
  const env = {
    // Python would write its cache into the plugin, which some hosts take for tampering.
    PYTHONPYCACHEPREFIX: `${folders.CLAUDE_PLUGIN_DATA}/pycache`,
    // On Windows it would read the payload in the system's code page.
    ...(process.platform === 'win32' && { PYTHONIOENCODING: 'utf-8' }),
    ...process.env,
    ...folders,
    ...dialect?.variables(folders, input),
    CLAUDE_ENV_FILE: protocol.variables.envFile ? process.env[protocol.variables.envFile] : envFile,
  };
  const own = Object.entries(program.env ?? {}).map(([name, value]) => [name, withValues(value, env)]);

  // Claude sends no `output`, so a script must not come to rely on it.
  const { output, ...asClaudeSends } = input;
  const payload = dialect?.payload(input, program.dialect === table.host ? session.raw : {}) ?? asClaudeSends;
  return {
    payload: `${JSON.stringify(payload)}\n`,
    env: { ...env, ...Object.fromEntries(own), [RUN_MARK]: mark },
    dialect,
    envFile,
  };
}

function emptyFile(file: string): string | undefined {
  try {
    fs.writeFileSync(file, '', { mode: 0o600 });
    return file;
  } catch {
    // On a read-only disk the script still runs, as on a host that has no such file.
    return undefined;
  }
}
