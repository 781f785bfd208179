import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { Hook } from 'hookwright';
import { paths } from 'hookwright/guard';

const FORMATTERS: Record<string, [program: string, ...args: string[]]> = {
  '.go': ['gofmt', '-w'],
  '.py': ['ruff', 'format'],
  '.tf': ['terraform', 'fmt'],
};

/** Formats each file that the agent saves, and tells it of one that does not parse. */
const format: Hook<'PostToolUse'> = (input) => {
  const file = paths(input).find(({ access }) => access === 'write')?.path;
  const formatter = file && FORMATTERS[path.extname(file)];
  if (!formatter) return undefined;
  const [program, ...args] = formatter;
  // The status is null where the formatter is not installed.
  const { status, stderr } = spawnSync(program, [...args, file], { encoding: 'utf8' });
  return status ? { context: `${program} could not format ${file}:\n${stderr}` } : undefined;
};
export default format;
