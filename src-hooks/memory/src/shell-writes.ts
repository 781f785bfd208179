import { existsSync, statSync } from 'node:fs';
import type { HookContext } from 'hookwright';
import { paths } from 'hookwright/guard';

/**
 * The files that the session's shell commands wrote, as with `sed -i` or a redirect, since the last call of this.
 * They are read from the transcript at the end, so that no hook has to slow each command.
 */
export function takeShellWrites(cwd: string, ctx: HookContext): string[] {
  const entries = [...ctx.transcript()];
  const started = Date.parse(entries.find(({ timestamp }) => timestamp)?.timestamp ?? '') || 0;
  // A resumed session keeps its transcript, and must not report the same writes again.
  const since = ctx.state.get<number>('shellWritesUntil') ?? started;
  ctx.state.update('shellWritesUntil', () => Date.now());

  const named = entries
    .flatMap((entry) => (entry.type === 'tool' && entry.tool_name === 'Bash' ? paths({ ...entry, cwd }) : []))
    .filter(({ access }) => access === 'write')
    .map(({ path }) => path);
  // A command may have been refused, or run in another folder, so only a file that really changed counts.
  return [...new Set(named)].filter((path) => {
    const stats = existsSync(path) ? statSync(path) : undefined;
    return stats?.isFile() && stats.mtimeMs >= since;
  });
}
