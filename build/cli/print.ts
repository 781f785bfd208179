import pc from 'picocolors';
import { type Diagnostic, type Problem, placeOf } from '../model/diagnostic.ts';

// picocolors would also colour a pipe under CI, which breaks tools that read it.
export const colors = pc.createColors(
  pc.isColorSupported && (process.stdout.isTTY === true || Boolean(process.env.FORCE_COLOR)),
);

/** Names and values come from files, and must not be able to drive the terminal. */
export const plain = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`);

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map((each) => {
      const label = (each.severity === 'error' ? colors.red : colors.yellow)(`${each.severity} ${each.code}`);
      return `${colors.bold(plain(placeOf(each)))}${label}: ${plain(each.message)}\n  ${plain(each.fix)}\n`;
    })
    .join('');
}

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
    ? '\nA new file needs `git add`, which `git commit -a` does not do. `hookwright check` tells whether git ignores it.'
    : '';
  return formatProblems(problems, how) + hint;
}
