import { hostsNamed } from '../hosts/index.ts';
import { error, HookwrightError } from '../model/diagnostic.ts';
import type { Plugin } from '../model/plugin.ts';
import { buildInMemory } from '../project/build.ts';
import { reachOfHooks } from '../source/lint/reach.ts';
import { codeOfHooks, lintFindings } from './code.ts';
import { auditComponents } from './components.ts';
import type { Audit } from './findings.ts';
import { auditHook } from './hooks.ts';

export interface AuditOptions {
  /** A folder in the project. The default is the current one. */
  dir?: string;
  /** The default is each plugin's own. */
  hosts?: string[];
}

/** How each hook and component fares on each host. It builds in memory, and writes nothing. */
export async function audit({ dir = '.', hosts: named }: AuditOptions = {}): Promise<Audit> {
  const { project, plan, diagnostics } = await buildInMemory(dir);
  const unbuilt = named?.find((host) => !project.plugins.some((plugin) => plugin.hosts.includes(host)));
  if (unbuilt) throw new HookwrightError([error('usage', `No plugin is built for ${unbuilt}.`, 'Add it to `hosts`.')]);

  const auditPlugin = (plugin: Plugin) => {
    const hosts = hostsNamed(plugin.hosts).filter(({ name }) => named?.includes(name) ?? true);
    const built = plan.built.filter(({ source }) => source === plugin);
    const code = codeOfHooks(plugin);
    const reaches = reachOfHooks(plugin);
    return {
      name: plugin.meta.name,
      hosts: hosts.map(({ name }) => name),
      hooks: plugin.hooks.map((hook) => {
        const own = code.get(hook) ?? [];
        const reach = reaches.get(hook);
        const faults = reach ? lintFindings(hook, own, reach, plugin, project) : [];
        return auditHook(hook, own, faults, plugin, hosts, built);
      }),
      components: auditComponents(
        plugin,
        hosts,
        project.plugins.filter((other) => other !== plugin),
      ),
    };
  };
  return { plugins: project.plugins.map(auditPlugin).filter(({ hosts }) => hosts.length), diagnostics };
}
