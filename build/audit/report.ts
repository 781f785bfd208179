import type { Cell, PluginAudit } from './findings.ts';

/** An audit as tables and remarks, for either form of output. */
export interface Report {
  name: string;
  tables: string[][][];
  sections: { title: string; remarks: { about: string; text: string }[] }[];
}

const SINGULAR = {
  skills: 'skill',
  agents: 'agent',
  commands: 'command',
  mcp: 'MCP server',
  options: 'option',
  other: 'other',
};
const MAX_NAMED = 6;

export function reportOf({ name, hosts, hooks, components }: PluginAudit): Report {
  const levels = (cells: Record<string, Cell>) => hosts.map((host) => cells[host]?.level ?? '');
  const tables = [
    [
      ['hook', 'event', 'kind', ...hosts],
      ...hooks.map((hook) => {
        const when = hook.everyToolCall ? 'every tool call' : (hook.if?.join(', ') ?? hook.matcher);
        return [hook.id, when ? `${hook.event} (${when})` : hook.event, hook.kind, ...levels(hook.hosts)];
      }),
    ],
    [
      ['component', 'kind', ...hosts],
      ...components.map((each) => [each.name, SINGULAR[each.kind], ...levels(each.hosts)]),
    ],
  ].filter((rows) => rows.length > 1);

  const rows = [...hooks.map((each) => ({ ...each, name: each.id })), ...components];
  /** The remarks on one host, that either do or do not hold on all the others too. */
  const remarksOn = (host: string, areCommon: boolean) =>
    rows.flatMap((row) => {
      const isCommon = (text: string) =>
        hosts.length > 1 && hosts.every((each) => textsOf(row.hosts[each]).includes(text));
      return textsOf(row.hosts[host])
        .filter((text) => isCommon(text) === areCommon)
        .map((text): [string, string] => [text, row.name]);
    });
  const common = { title: 'On every host', remarks: grouped(remarksOn(hosts[0] ?? '', true)) };
  const sections = hosts.flatMap((host) => {
    const results = hooks.flatMap(({ event, hosts: byHost }) =>
      Object.entries(byHost[host]?.results ?? {})
        .filter(([, { level }]) => level !== 'emulated')
        .map(([key, { why }]): [string, string] => [`\`${key}\`: ${why}`, event]),
    );
    return [
      { title: `On ${host}`, remarks: grouped(remarksOn(host, false)) },
      { title: `Result keys on ${host}`, remarks: grouped(results) },
    ];
  });
  return { name, tables, sections: [common, ...sections].filter(({ remarks }) => remarks.length) };
}

const textsOf = (cell?: Cell) => [...(cell?.reasons ?? []), ...(cell?.notes ?? [])];

/** Each remark once, with all that it is about. */
function grouped(pairs: [text: string, about: string][]): Report['sections'][number]['remarks'] {
  const subjects = new Map<string, Set<string>>();
  for (const [text, about] of pairs) subjects.set(text, (subjects.get(text) ?? new Set()).add(about));
  return [...subjects].map(([text, set]) => {
    const more = set.size > MAX_NAMED ? ` and ${set.size - MAX_NAMED} more` : '';
    return { about: [...set].slice(0, MAX_NAMED).join(', ') + more, text };
  });
}
