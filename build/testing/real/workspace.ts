import { realpath } from 'node:fs/promises';
import type { Driver, PlayedSession, ProcessResult, ScriptedSession } from '../../adapter/harness/real/types.ts';
import { launchOf, newerNodeFor } from './executable.ts';
import { playSession } from './play.ts';
import { type CommandOptions, openSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';

export interface InstalledHost {
  driver: Driver;
  executable: string;
  version: string;
  /** What the host unpacks once and every workspace shares. */
  cache: string;
}

/** One host with a scratch HOME and project. Commands and sessions share both, one session at a time. */
export interface Workspace extends Pick<Sandbox, 'root' | 'home' | 'project' | 'close'> {
  /** Runs a subcommand of the host, such as `['plugin', 'install', 'p@m']`. */
  run(args: string[], options?: CommandOptions & { input?: string }): Promise<ProcessResult>;
  /** Runs any other program in the same isolation. */
  exec(command: string[], options?: CommandOptions & { input?: string }): Promise<ProcessResult>;
  /** Throws if `obstacles` finds any. Plugins must be in the scratch folder or in a `readable` one. */
  session(session: ScriptedSession): Promise<PlayedSession>;
}

export async function openWorkspace(host: Omit<InstalledHost, 'version'>, options: SandboxOptions = {}) {
  const node = newerNodeFor(host.executable, host.driver.node);
  const { command, files } = launchOf(host.executable, node);
  const cache = await realpath(host.cache);
  const readable = [files, cache, ...(node ? [node] : []), ...(options.readable ?? [])];
  const sandbox = await openSandbox({ ...options, readable });
  const { root, home, project, close } = sandbox;
  const place = { home, project, cache, modelUrl: sandbox.url };
  const env = await host.driver.configure(place).catch(async (error) => {
    await close();
    throw error;
  });
  const startAny: Sandbox['start'] = (words, more) => sandbox.start(words, { ...more, env: { ...env, ...more?.env } });
  const start: Sandbox['start'] = (args, more) => startAny([...command, ...args], more);
  const workspace: Workspace = {
    root,
    home,
    project,
    close,
    run: (args, more) => start(args, more).finish(more?.input),
    exec: (words, more) => startAny(words, more).finish(more?.input),
    session: (session) => playSession(host.driver, { ...sandbox, start }, place, session),
  };
  return workspace;
}

/** One session in a workspace of its own. `before` can fill the project, and `after` look at what became of it. */
export async function runSession(
  host: InstalledHost,
  session: ScriptedSession & SandboxOptions,
  { before, after }: Partial<Record<'before' | 'after', (workspace: Workspace) => unknown>> = {},
): Promise<PlayedSession> {
  const readable = [...(session.plugins ?? []), ...(session.readable ?? [])];
  const workspace = await openWorkspace(host, { ...session, readable });
  try {
    await before?.(workspace);
    const transcript = await workspace.session(session);
    await after?.(workspace);
    return transcript;
  } finally {
    await workspace.close();
  }
}
