import { type Outcome, run } from './run.ts';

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
};

/** Runs git in `dir` with no prompt, none of the repository's hooks and no lock that it can do without. */
export function git(dir: string, args: string[], limitMs?: number): Promise<Outcome> {
  return run('git', ['-C', dir, ...UNATTENDED_CONFIG, ...args], {
    limitMs,
    env: { ...process.env, ...UNATTENDED_ENV },
  });
}

/** What git printed, or nothing if it failed. */
export async function askGit(dir: string, ...args: string[]): Promise<string | undefined> {
  const { status, stdout } = await git(dir, args);
  return status === 'ok' ? stdout.trimEnd() : undefined;
}

/** The branch, or `detached at <commit>`; nothing outside a repository. */
export async function describeHead(dir: string): Promise<string | undefined> {
  const branch = await askGit(dir, 'branch', '--show-current');
  return branch === '' ? `detached at ${await askGit(dir, 'rev-parse', '--short', 'HEAD')}` : branch;
}
