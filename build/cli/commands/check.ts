import { type CheckOptions, type CheckResult, check } from '../../project/check.ts';
import type { CommandResult, Finding, Options } from '../command.ts';
import { count, formatCommitProblems, formatProblems } from '../print.ts';

export async function run({ dir, strict, rev, since }: Options<CheckOptions>): Promise<CommandResult> {
  const result = await check({ dir, strict, rev, since });
  const text = () => report(result, rev);
  return {
    data: result,
    diagnostics: result.diagnostics,
    ok: result.ok,
    text,
    findings: () => findingsOf(result, text()),
  };
}

function findingsOf({ ok, problems }: CheckResult, summary: string): Finding[] {
  const group = 'check';
  if (!problems.length)
    return [{ group, name: 'the output', status: ok ? 'passed' : 'failed', notes: ok ? [] : [{ text: summary }] }];
  return problems.map(({ path: file, state, detail, diff, fix }) => {
    const text = [`${file} ${detail}`, diff, `To fix, run: ${fix}`].filter(Boolean).join('\n');
    return { group, name: `${file}: ${state}`, file, status: 'failed', notes: [{ file, text }] };
  });
}

function report({ ok, problems, diagnostics }: CheckResult, rev?: string): string {
  if (ok) return 'The output is up to date.';
  if (!problems.length)
    return `The output is up to date, but --strict fails on ${count(diagnostics.length, 'warning')}.`;
  return rev === undefined ? formatProblems(problems) : formatCommitProblems(problems);
}
