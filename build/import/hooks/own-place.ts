// A project's script may find the project by going up from its own path. From a built copy that leads somewhere else,
// and most such scripts then do nothing and say nothing.
import type { Code } from '../../source/lint/code.ts';

const OWN_FILE = /__file__|__filename|BASH_SOURCE|\$0\b|\$\{0\b|import\.meta\.(?:url|filename)/;
const OWN_FOLDER = /__dirname|import\.meta\.dirname|PSScriptRoot/;
/** Each goes up one folder, but for Python's `parents[n]`, which goes up n + 1. */
const STEP_UP =
  /\.parents\[(\d+)\]|\.parent\b|(?<![\w.])(?:[\w.]+\.)?dirname[ (]|%\/\*|new URL\(|(?<![\w.])\.\.(?![\w.])/g;
const STEP_DOWN = /["'`/][\w-][\w.-]*["'`/]|\/[\w-][\w.-]*$/;
const ASSIGNED = /^\s*(?:(?:export|const|let|var|local|readonly)\s+)*(\w+)\s*=/;
/** A longer line is minified code. */
const MAX_LINE_LENGTH = 400;

/** Whether a file works out, from its own path, a place above the plugin's root. */
export function climbsOutOfPlugin({ path, text }: Code): boolean {
  // Beside the variable, its own path is only a fallback.
  if (!path || text.includes('CLAUDE_PROJECT_DIR')) return false;
  const stepsToRoot = path.split('/').length;
  // How many steps above the file each variable is.
  const heights = new Map<string, number>();
  for (const line of text.split(/[\n;]/).filter(({ length }) => length < MAX_LINE_LENGTH)) {
    const [assignment = '', variable] = ASSIGNED.exec(line) ?? [];
    const value = line.slice(assignment.length);
    const start = startingHeight(value, heights);
    if (start === undefined) continue;
    const height = [...value.matchAll(STEP_UP)].reduce((sum, [, more = 0]) => sum + 1 + Number(more), start);
    if (height > stepsToRoot) return true;
    if (variable && !STEP_DOWN.test(value.replaceAll('/dev/null', ''))) heights.set(variable, height);
  }
  return false;
}

function startingHeight(expression: string, heights: Map<string, number>): number | undefined {
  if (OWN_FOLDER.test(expression)) return 1;
  if (OWN_FILE.test(expression)) return 0;
  return (expression.match(/\w+/g) ?? []).map((word) => heights.get(word)).find((height) => height !== undefined);
}
