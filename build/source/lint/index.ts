import { carriersOf } from '../../adapter/support.ts';
import { hostsNamed } from '../../hosts/index.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import type { HookDef, Plugin } from '../../model/plugin.ts';
import type { LoadedProject } from '../load.ts';
import type { ShippedReach } from './reach.ts';
import { lintProgram } from './scripts.ts';
import { lintServers } from './servers.ts';

/** Warnings about source that builds, but will not work for its users as it does for its author. */
export function lintPlugin(plugin: Plugin, reaches: Map<HookDef, ShippedReach>, project: LoadedProject): Diagnostic[] {
  return [
    ...[...reaches].flatMap(([hook, reach]) => lintProgram(hook, reach, plugin, project)),
    ...plugin.hooks.flatMap((hook) => lintContext(hook, plugin)),
    ...lintServers(plugin, project),
  ];
}

/** What a host would refuse in the manifest's own fields. */
export const checkManifests = (plugin: Plugin): Diagnostic[] =>
  hostsNamed(plugin.hosts).flatMap((host) => host.emit.checkManifest(plugin));

function lintContext(hook: HookDef, plugin: Plugin): Diagnostic[] {
  if (hook.action.kind !== 'context') return [];
  const { length } = hook.action.text;
  return hostsNamed(plugin.hosts).flatMap((host) => {
    const cap = Math.min(
      ...carriersOf(hook, host).map(({ native }) => host.spec.natives?.[native]?.contextCap ?? length),
    );
    if (length <= cap) return [];
    return warning(
      'context-over-cap',
      `"${hook.id}" has ${length} characters and ${host.title} passes ${cap}, so the model gets the start and a file's path.`,
      'Shorten it, or move the detail into a skill.',
      hook.at(hook.contextFile ? 'contextFile' : 'context'),
    );
  });
}
