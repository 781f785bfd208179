import { test } from '../../testing/test.ts';
import type { CommandResult } from '../command.ts';
import { plain } from '../print.ts';
import { formatSuite, type SuiteFlags, suiteFindings, suiteOptions } from '../report.ts';

export async function run(flags: SuiteFlags & { update?: boolean }, filters: string[]): Promise<CommandResult> {
  const result = await test({ ...suiteOptions(flags, filters), update: flags.update });
  const text = () => [formatSuite(result), ...result.updated.map((file) => `Recorded ${plain(file)}.`)].join('\n');
  return { data: result, diagnostics: result.diagnostics, ok: result.ok, text, findings: () => suiteFindings(result) };
}
