import type { CopyReport } from '../../doctor/copies.ts';
import { type DoctorResult, doctor, type ExaminedHost } from '../../doctor/doctor.ts';
import type { DoctorFinding } from '../../doctor/types.ts';
import type { CommandResult, Options } from '../command.ts';
import { hostOption } from '../command.ts';
import { colors, count, formatDiagnostics, plain } from '../print.ts';

const STATES: Record<CopyReport['state'], string> = {
  current: 'same as the source',
  intact: 'intact',
  drifted: 'differs from the source',
  damaged: 'damaged',
  missing: 'gone',
};

export async function run({ dir, host }: Options<{ host?: string }>): Promise<CommandResult> {
  const result = await doctor(dir, hostOption(host));
  return { data: result, ok: result.ok, text: () => report(result) };
}

function report({ project, runtimes, hosts, findings }: DoctorResult): string {
  const about = (host?: string) => indented(findings.filter((finding) => finding.host === host));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const installed = hosts.some(({ copies }) => copies.length);
  return [
    ...runtimes.map(({ name, version, path }) => heading(name, version, path)),
    ...about(undefined),
    ...hosts.flatMap((host) => [
      hostHeading(host),
      ...host.copies.map(copyLine),
      // People use few of the hosts that a project builds for, so this is only for someone who has installed nothing yet.
      ...(installed ? [] : host.toInstall.map((how) => `  To install there: ${plain(how)}`)),
      ...about(host.name),
      ...host.unseen.map((what) => `  Not examined: ${plain(what)}.`),
    ]),
    '',
    ...(installed ? [] : ['No installed plugin that hookwright built was found.']),
    ...(installed && !project ? ['With no source at hand, copies were held only to their own lists of hooks.'] : []),
    "Not examined: an organisation's managed settings, and plugins that a command-line flag loads.",
    findings.length
      ? `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.`
      : 'No problem was found in what could be examined.',
  ].join('\n');
}

const heading = (name: string, version?: string, path?: string) =>
  `${colors.bold(plain([name, version].filter(Boolean).join(' ')))}  ${colors.dim(plain(path ?? 'not on PATH'))}`;

const hostHeading = ({ title, version, measured, path }: ExaminedHost) =>
  heading(
    measured ? title : `${title} (unverified)`,
    version && version === measured ? `${version} (as measured)` : version,
    path,
  );

function copyLine({ name, id, version, hooks, state, enabled, how, dir }: CopyReport): string {
  const facts = [count(hooks, 'hook'), STATES[state], ...(enabled ? [] : ['disabled'])].join(', ');
  const label = [id === dir ? name : id, version].filter(Boolean).join(' ');
  return `  ${plain(label)}: ${facts}  ${colors.dim(plain(`${how}, ${dir}`))}`;
}

const indented = (findings: DoctorFinding[]) =>
  formatDiagnostics(findings)
    .split('\n')
    .flatMap((line) => (line ? `  ${line}` : []));
