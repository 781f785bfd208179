import { execFile } from 'node:child_process';

/** Git's output, or undefined if it fails, as it does outside a repository or where it is not installed. */
export function git(cwd: string, args: string[], input = ''): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = execFile('git', args, { cwd, maxBuffer: 1 << 30 }, (failure, stdout) =>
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
