import { verify } from '../../testing/verify.ts';
import type { CommandResult } from '../command.ts';
import { plain } from '../print.ts';
import { caseLine, formatSuite, type SuiteFlags, suiteFindings, suiteOptions } from '../report.ts';

export async function run(flags: SuiteFlags & { install?: boolean }, filters: string[]): Promise<CommandResult> {
  const progress = (line: string) => flags.json || process.stderr.write(`${line}\n`);
  const result = await verify({
    ...suiteOptions(flags, filters),
    install: flags.install,
    onInstall: (host, folder) => progress(`Installing ${host} into ${plain(folder)}`),
    onResult: (each) => progress(caseLine(each, `${each.host}, ${(each.ms / 1000).toFixed(1)} s`)),
  });
  const headings = Object.entries(result.versions).map(([host, version]) => [host, `${host} ${version ?? 'ABSENT'}`]);
  const text = () => `\n${formatSuite(result, Object.fromEntries(headings))}`;
  return { data: result, diagnostics: result.diagnostics, ok: result.ok, text, findings: () => suiteFindings(result) };
}
