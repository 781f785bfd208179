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

  const sections = hosts.flatMap((host) => {
    const cells = [...hooks.map((each) => ({ ...each, name: each.id })), ...components].flatMap((row) => {
      const { reasons = [], notes = [] } = row.hosts[host] ?? {};
      return [...reasons, ...notes].map((text): [string, string] => [text, row.name]);
    });
    const results = hooks.flatMap(({ event, hosts: byHost }) =>
      Object.entries(byHost[host]?.results ?? {})
        .filter(([, { level }]) => level !== 'emulated')
        .map(([key, { why }]): [string, string] => [`\`${key}\`: ${why}`, event]),
    );
    return [
      { title: `On ${host}`, remarks: grouped(cells) },
      { title: `Result keys on ${host}`, remarks: grouped(results) },
    ];
  });
  return { name, tables, sections: sections.filter(({ remarks }) => remarks.length) };
}

/** Each remark once, with all that it is about. */
function grouped(pairs: [text: string, about: string][]): Report['sections'][number]['remarks'] {
  const subjects = new Map<string, Set<string>>();
  for (const [text, about] of pairs) subjects.set(text, (subjects.get(text) ?? new Set()).add(about));
  return [...subjects].map(([text, set]) => {
    const more = set.size > MAX_NAMED ? ` and ${set.size - MAX_NAMED} more` : '';
    return { about: [...set].slice(0, MAX_NAMED).join(', ') + more, text };
  });
}
