import { type CheckResult, check } from '../../project/check.ts';
import type { Options, Outcome } from '../command.ts';
import { colors, count, plain } from '../print.ts';

export async function run({ dir, strict }: Options<{ strict?: boolean }>): Promise<Outcome> {
  const result = await check({ dir, strict });
  return { data: result, diagnostics: result.diagnostics, ok: result.ok, text: () => report(result) };
}

function report({ ok, problems, diagnostics }: CheckResult): string {
  if (ok) return 'The output is up to date.';
  if (!problems.length)
    return `The output is up to date, but --strict fails on ${count(diagnostics.length, 'warning')}.`;
  const lines = problems.flatMap(({ path, state, detail, diff }) => [
    `${colors.red(state.padEnd(7))} ${colors.bold(plain(path))} ${detail}`,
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
    `${count(problems.length, 'problem')}. To fix, run:`,
    ...needed.map((fix) => `  ${plain(fix)}`),
  ].join('\n');
}
