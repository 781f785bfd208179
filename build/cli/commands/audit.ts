import { audit } from '../../audit/index.ts';
import { type Report, reportOf } from '../../audit/report.ts';
import type { CommandResult, Options } from '../command.ts';
import { hostOption } from '../command.ts';
import { colors, plain } from '../print.ts';

const EMPTY = 'It has no hooks or components.';
const PAINT: Record<string, (text: string) => string> = {
  native: colors.green,
  emulated: colors.green,
  unverified: colors.yellow,
  degraded: colors.yellow,
  unsupported: colors.red,
  skipped: colors.dim,
};

export async function run({
  dir,
  host,
  markdown,
}: Options<{ host?: string; markdown?: boolean }>): Promise<CommandResult> {
  const result = await audit({ dir, hosts: hostOption(host) });
  const text = () =>
    result.plugins.flatMap((plugin) => (markdown ? asMarkdown : asText)(reportOf(plugin))).join('\n\n');
  // `host-gap` warnings are left out, since the table shows the same gaps.
  return { data: result, diagnostics: result.diagnostics.filter(({ code }) => code !== 'host-gap'), text };
}

const oneLine = (text: string) => plain(text).replace(/\s+/g, ' ');

function asText({ name, tables, sections }: Report): string[] {
  const table = (given: string[][]) => {
    const rows = given.map((row) => row.map(oneLine));
    const widths = (rows[0] ?? []).map((_, column) =>
      rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    );
    const line = (row: string[], index: number) =>
      row.map((cell, column) => {
        const paint = index ? (column > 1 && PAINT[cell]) || String : colors.dim;
        return paint(cell) + ' '.repeat((widths[column] ?? 0) - cell.length);
      });
    return rows.map((row, index) => `  ${line(row, index).join('  ')}`.trimEnd()).join('\n');
  };
  const section = ({ title, remarks }: Report['sections'][number]) =>
    [`  ${title}`, ...remarks.map(({ about, text }) => `    ${colors.bold(oneLine(about))}: ${oneLine(text)}`)].join(
      '\n',
    );
  return [colors.bold(name), ...(tables.length ? tables.map(table) : [`  ${EMPTY}`]), ...sections.map(section)];
}

function asMarkdown({ name, tables, sections }: Report): string[] {
  const escaped = (text: string) => oneLine(text).replace(/[\\|*<[&~`]|\b_|_\b/g, '\\$&');
  // Code in a remark stays code.
  const prose = (text: string) =>
    text
      .split(/(`[^`\n]+`)/)
      .map((part, index) => (index % 2 ? oneLine(part) : escaped(part)))
      .join('');
  const table = ([head = [], ...rows]: string[][]) =>
    [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(escaped).join(' | ')} |`).join('\n');
  const section = ({ title, remarks }: Report['sections'][number]) =>
    `### ${title}\n\n${remarks.map(({ about, text }) => `- **${escaped(about)}**: ${prose(text)}`).join('\n')}`;
  return [`## ${name}`, ...(tables.length ? tables.map(table) : [EMPTY]), ...sections.map(section)];
}
