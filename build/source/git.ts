import { execFile } from 'node:child_process';
import path from 'node:path';

/** Git's output, or undefined if it fails, as it does outside a repository or where it is not installed. */
export function git(cwd: string, args: string[], input = ''): Promise<string | undefined> {
  // Git sets these for its hooks, and they would make it take a project in a subfolder for the top.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  if (GIT_INDEX_FILE && path.isAbsolute(GIT_INDEX_FILE)) env.GIT_INDEX_FILE = GIT_INDEX_FILE;
  return new Promise((resolve) => {
    const child = execFile('git', args, { cwd, env, maxBuffer: 1 << 30 }, (failure, stdout) =>
      resolve(failure ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Each tracked path below `dir`, and whether git has it as executable. */
export async function trackedFiles(dir: string): Promise<Map<string, boolean>> {
  const rows = (await git(dir, ['ls-files', '--stage', '-z']))?.split('\0').filter(Boolean) ?? [];
  return new Map(rows.map((row) => [row.slice(row.indexOf('\t') + 1), row.startsWith('100755')]));
}
