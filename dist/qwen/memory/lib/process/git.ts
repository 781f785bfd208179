import { type Outcome, type RunOptions, run } from './run.ts';

export interface GitOptions extends Omit<RunOptions, 'shell'> {
  /** Lets git contact a remote. Only for a repository whose config can be trusted. */
  online?: boolean;
}

const UNATTENDED_CONFIG = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'credential.interactive=false',
  'protocol.ext.allow=never',
  'safe.bareRepository=explicit',
].flatMap((setting) => ['-c', setting]);

const UNATTENDED_ENV = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  LC_ALL: 'C',
  // An agent started from a git hook inherits these, and they would point every call at that repository.
  GIT_DIR: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  // With this set, `git config` would list other settings than the ones that git obeys.
  GIT_CONFIG: undefined,
};

// A partial clone fetches a missing object during any command, with the programs that its own config names.
const OFFLINE_ENV = { GIT_ALLOW_PROTOCOL: 'none' };

/** Runs git in `dir` with no prompt, none of the repository's hooks and no lock that it can do without. */
export function git(dir: string, args: string[], { online, env, ...options }: GitOptions = {}): Promise<Outcome> {
  return run('git', ['-C', dir, ...UNATTENDED_CONFIG, ...args], {
    ...options,
    env: { ...process.env, ...UNATTENDED_ENV, ...(online ? {} : OFFLINE_ENV), ...env },
  });
}

/** What git printed, or nothing if it failed. */
export async function askGit(dir: string, ...args: string[]): Promise<string | undefined> {
  return printed(await git(dir, args));
}

export function printed({ status, stdout }: Outcome): string | undefined {
  return status === 'ok' ? stdout.trimEnd() : undefined;
}

/** The branch, or `detached at <commit>`; nothing outside a repository. */
export async function describeHead(dir: string): Promise<string | undefined> {
  const branch = await askGit(dir, 'branch', '--show-current');
  return branch === '' ? `detached at ${await askGit(dir, 'rev-parse', '--short', 'HEAD')}` : branch;
}
