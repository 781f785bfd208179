import type { Problem } from '../model/problem.ts';
import { colors, count, plain } from './print.ts';

/** Each problem with its diff, then the commands that fix them all. `how` leads up to those. */
export function formatProblems(problems: Problem[], how = 'run'): string {
  const lines = problems.flatMap(({ path, state, detail, diff }) => [
    `${colors.red(state.padEnd(7))} ${colors.bold(plain(path))} ${plain(detail)}`,
    ...(diff ? plain(diff).split('\n') : []).map(
      (line) => `        ${(line[0] === '+' ? colors.green : line[0] === '-' ? colors.red : colors.dim)(line)}`,
    ),
  ]);
  const fixes = [...new Set(problems.map((problem) => problem.fix))];
  // A forced build does all that a plain one does.
  const needed = fixes.filter((fix) => !fixes.includes(`${fix} --force`));
  return [
    ...lines,
    '',
    `${count(problems.length, 'problem')}. To fix, ${plain(how)}:`,
    ...needed.map((fix) => `  ${plain(fix)}`),
  ].join('\n');
}

/** The fix for a commit. A plain `check` also names output that git ignores, which no commit would pick up. */
export function formatCommitProblems(problems: Problem[], folder = '.'): string {
  const how = `check that commit out, run this${folder === '.' ? '' : ` in ${folder}`}, and commit the result`;
  const hint = problems.some(({ state }) => state === 'missing')
    ? '\nIf a file stays missing, `hookwright check` tells whether git ignores it.'
    : '';
  return formatProblems(problems, how) + hint;
}
