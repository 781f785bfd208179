import { mcpServersOf } from '../adapter/components.ts';
import { ships } from '../adapter/convert/other-parts.ts';
import { degraded, note } from '../adapter/differences.ts';
import type { Assessment, Finding, Host } from '../adapter/types.ts';
import type { Plugin } from '../model/plugin.ts';
import { type Cell, type ComponentAudit, cellOf, hostFindings } from './findings.ts';

const EXCLUDED = cellOf([{ level: 'skipped', why: 'left out by `include` or `exclude`' }]);

/** A row for each part of the plugin but its hooks. `siblings` are the project's other plugins. */
export function auditComponents(plugin: Plugin, hosts: Host[], siblings: Plugin[]): ComponentAudit[] {
  const rows = new Map<string, ComponentAudit>();
  const onEveryHost = (cell: Cell) => Object.fromEntries(hosts.map(({ name }) => [name, cell]));
  const add = (host: Host, { kind, name, path = name, findings }: Assessment, elsewhere: Cell) => {
    const row = rows.get(`${kind} ${path}`) ?? { kind, name, hosts: onEveryHost(elsewhere) };
    row.hosts[host.name] = cellOf([...hostFindings(host), ...findings]);
    rows.set(`${kind} ${path}`, row);
  };
  for (const host of hosts) {
    for (const each of host.emit.assess(plugin)) {
      const clashes = each.kind === 'mcp' ? nameClashes(each.name, host, siblings) : [];
      add(host, { ...each, findings: [...each.findings, ...clashes] }, EXCLUDED);
    }
  }
  for (const host of hosts) {
    for (const [name, finding] of Object.entries(host.emit.ownPaths)) {
      if (ships(plugin, host.name, name))
        add(
          host,
          { kind: 'other', name, findings: [finding] },
          cellOf([{ level: 'skipped', why: `only for ${host.title}` }]),
        );
    }
  }
  return [...rows.values()];
}

/** Claude puts the plugin's name in front of a server's. Most hosts keep only one server of each name. */
function nameClashes(server: string, host: Host, siblings: Plugin[]): Finding[] {
  if (!host.emit.sharesServerNames) return [];
  const rivals = siblings.filter((each) => each.hosts.includes(host.name) && server in mcpServersOf(each, host.name));
  if (!rivals.length) return [note("only one server of this name runs, so another plugin's could take its place")];
  const names = rivals.map(({ meta }) => meta.name).join(', ');
  return [degraded(`${names} has a server of this name too, and only one of them runs; rename one`)];
}
