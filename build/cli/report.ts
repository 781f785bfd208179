import { labelOf } from '../hosts/index.ts';
import { error, HookwrightError, placeOf } from '../model/diagnostic.ts';
import type { HookStatus } from '../testing/coverage.ts';
import type { SuiteOptions, SuiteResult } from '../testing/suite.ts';
import type { CaseResult } from '../testing/types.ts';
import type { Finding, Options } from './command.ts';
import { hostOption } from './command.ts';
import { colors, plain } from './print.ts';

export type SuiteFlags = Options<{ host?: string; plugin?: string; jobs?: string }>;

const NOTHING_JUDGED = 'Nothing was judged.';

const PAINT = {
  passed: colors.green,
  fired: colors.green,
  partial: colors.yellow,
  skipped: colors.yellow,
  suspect: colors.red,
  failed: colors.red,
};

export const suiteOptions = ({ dir, host, plugin, jobs }: SuiteFlags, filters: string[] = []): SuiteOptions => ({
  dir,
  hosts: hostOption(host),
  plugins: plugin?.split(','),
  filters: filters.map(String),
  jobs: jobs === undefined ? undefined : jobsOption(jobs),
});

function jobsOption(written: string): number {
  if (/^[1-9]\d*$/.test(written)) return Number(written);
  throw new HookwrightError([error('usage', `--jobs cannot be "${written}".`, 'Give a whole number, 1 or more.')]);
}

/** Each case on each host. A run that judged nothing fails, so a report must show a failure for it too. */
export function suiteFindings({ cases }: SuiteResult): Finding[] {
  const findings = cases.map(({ plugin, host, name, file, line, column, status, failures, skips, ms }): Finding => {
    const notes =
      status === 'failed'
        ? failures.map((each) => (each.file ? each : { file, line, column, ...each }))
        : skips.map((text) => ({ text }));
    return { group: `${plugin} on ${host}`, name, file, status: status === 'partial' ? 'passed' : status, notes, ms };
  });
  if (cases.some(({ status }) => status !== 'skipped')) return findings;
  return [
    ...findings,
    { group: 'all', name: 'some case is judged', status: 'failed', notes: [{ text: NOTHING_JUDGED }] },
  ];
}

export const caseLine = ({ status, plugin, name }: CaseResult, hosts: string): string =>
  `${PAINT[status](status.padEnd(7))} ${plain(`${plugin}: ${name}`)} ${colors.dim(`[${hosts}]`)}`;

/** What did not simply pass, the hook-by-host table, and the totals. `headings` are the table's, by host. */
export function formatSuite({ cases, hooks, stale, ok }: SuiteResult, headings: Record<string, string> = {}): string {
  const totals = (['passed', 'partial', 'skipped', 'failed'] as const).flatMap((status) => {
    const number = cases.filter((each) => each.status === status).length;
    return number ? PAINT[status](`${number} ${status === 'partial' ? 'partly skipped' : status}`) : [];
  });
  const judged = cases.some(({ status }) => status !== 'skipped');
  const verdict = stale ? 'The output is stale: run `hookwright generate`.' : !ok && !judged ? NOTHING_JUDGED : '';
  const unwritten = judged && !cases.some(({ file }) => file) ? 'No cases were found, so only sample events ran.' : '';
  const summary = [totals.length ? `${totals.join(', ')}.` : '', unwritten, verdict && colors.red(verdict)]
    .filter(Boolean)
    .join(' ');
  return [...details(cases), table(hooks, headings), summary].filter(Boolean).join('\n\n');
}

/** Skips, then failures. Hosts on which a case went the same way share an entry. */
function details(cases: CaseResult[]): string[] {
  const entries = new Map<string, { result: CaseResult; body: string; hosts: string[] }>();
  for (const result of ['skipped', 'partial', 'failed'].flatMap((status) =>
    cases.filter((each) => each.status === status),
  )) {
    const places = result.failures.map(placeOf);
    const failures = result.failures.map(({ text }, index) =>
      places[index] && places[index] !== places[index - 1] ? `${places[index]?.slice(0, -2)}\n${text}` : text,
    );
    const body = plain([...failures, ...result.skips].join('\n')).replace(/^/gm, ' '.repeat(8));
    const key = `${caseLine(result, '')}${body}`;
    entries.set(key, { result, body, hosts: [...(entries.get(key)?.hosts ?? []), result.host] });
  }
  return [...entries.values()].map(({ result, body, hosts }) => `${caseLine(result, hosts.join(', '))}\n${body}`);
}

function table(cells: HookStatus[], headings: Record<string, string>): string {
  const headingOf = (host: string) => headings[host] ?? labelOf(host);
  const nameOf = ({ plugin, hook, event }: HookStatus) => `${plugin}/${hook}${event ? ` (${event})` : ''}`;
  const hosts = [...new Set(cells.map(({ host }) => host))];
  const names = [...new Set(cells.map(nameOf))];
  const byPlace = new Map(cells.map((cell) => [`${nameOf(cell)} ${cell.host}`, cell]));
  const hasNote = (status?: string) => status === 'skipped' || status === 'suspect';
  const notes = [...new Set(cells.flatMap(({ status, reason }) => (hasNote(status) && reason) || []))];
  const first = Math.max(...names.map(({ length }) => length));
  const width = (host: string) => Math.max(12, headingOf(host).length);
  const row = (name: string, cell: (host: string) => string) =>
    [name.padEnd(first), ...hosts.map(cell)].join('  ').trimEnd();
  const rows = names.map((name) =>
    row(name, (host) => {
      const { status, reason = '' } = byPlace.get(`${name} ${host}`) ?? {};
      const text = hasNote(status) ? `${status} (${notes.indexOf(reason) + 1})` : (status ?? '');
      return PAINT[status ?? 'skipped'](text.padEnd(width(host)));
    }),
  );
  const head = colors.bold(row('', (host) => headingOf(host).padEnd(width(host))));
  return names.length ? [head, ...rows, ...notes.map((note, index) => `(${index + 1}) ${plain(note)}`)].join('\n') : '';
}
