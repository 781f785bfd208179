import { isToolEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { mergeDeep } from '../../model/json.ts';
import type { Metadata, Plugin } from '../../model/plugin.ts';
import { extensionFile } from '../bridge/extension-file.ts';
import { REFERENCE_MANIFEST } from '../components.ts';
import { assessComponents, convertComponents, manifestForScripts } from '../convert/index.ts';
import { HOOKS_PATH, jsonFile } from '../manifest.ts';
import type { Emitter, ManifestEntry } from '../types.ts';
import type { EntryOwner, HostDefinition } from './definition.ts';
import { nativesOf } from './events.ts';
import { directMatcher, namesOf, toolMatcher } from './matchers.ts';

/** What writes the host's manifests, components, marketplace and project wiring. */
export function emitterOf(definition: HostDefinition): Emitter {
  const { name, direct, mcpPrefix, manifest, marketplace, project, components, conversion = {} } = definition;
  const hooksFile = definition.hooks === 'extension' ? undefined : definition.hooks;
  const natives = nativesOf(definition);
  const tools = namesOf(definition.tools);

  const { title, variables } = definition;
  const targetFor = (plugin: Plugin) => ({
    plugin,
    host: name,
    title,
    direct,
    components,
    conversion,
    tools,
    optionsBeside: variables.optionsBeside,
  });

  /** The entries of each native event, in order. */
  function byEvent(entries: ManifestEntry[], owner: EntryOwner): JsonObject {
    const events: Record<string, unknown[]> = {};
    for (const entry of entries) {
      events[entry.native] ??= [];
      events[entry.native]?.push(hooksFile?.entry(entry, owner));
    }
    return events;
  }

  return {
    root: hooksFile?.root ?? 'cwd',
    launcher: hooksFile ? undefined : (plugin, entries) => extensionFile(name, plugin, entries),
    absorbs: [...(manifest.absorbsSource ? [manifest.path] : []), ...(conversion.absorbs ?? [])],
    components: (files, plugin) => convertComponents(files, targetFor(plugin)),
    assess: (plugin) => assessComponents(targetFor(plugin)),
    sharesServerNames: Boolean(components.mcp) && !conversion.servers?.hasOwnNames,
    ownPaths: conversion.ownPaths ?? {},
    checkManifest: (plugin) => conversion.checkManifest?.(plugin) ?? [],

    matcher(native, hooks, scope) {
      const named = natives.get(native);
      if (named?.matcher) return named.matcher(hooks, tools);
      if (direct) return directMatcher(hooks, definition.routes, scope);
      return named && isToolEvent(named.event) ? toolMatcher(hooks, tools, mcpPrefix) : undefined;
    },

    manifests(plugin, entries, extra) {
      const hooks = byEvent(entries, { copy: 'plugin', id: plugin.meta.name });
      const own = { ...(manifest.fields?.(plugin, entries) ?? plugin.meta), ...(hooksFile?.inManifest && { hooks }) };
      const fields = mergeDeep(own, extra);
      return [
        ...(hooksFile && !hooksFile.inManifest ? [jsonFile(HOOKS_PATH, { ...hooksFile.header, hooks })] : []),
        jsonFile(manifest.path, conversion.manifest?.(fields, targetFor(plugin)) ?? fields),
        // Last, because a host may fall back on Claude's manifest for as long as its own is not there.
        ...(manifest.path === REFERENCE_MANIFEST ? [] : manifestForScripts(plugin)),
      ];
    },

    marketplace: marketplace && { header: marketplaceHeader, entry: marketplaceEntry, ...marketplace },
    project: project && {
      ...project,
      header: project.header ?? hooksFile?.header,
      settings(entries, dir) {
        const hooks = byEvent(entries, { copy: 'project', id: dir });
        return project.settings?.({ dir, hooks }) ?? { hooks };
      },
    },
  };
}

const marketplaceHeader = ({ name, description, author }: Metadata): JsonObject => ({
  name,
  owner: { name: author?.name ?? name, email: author?.email },
  metadata: description ? { description } : undefined,
});

const marketplaceEntry = ({ name, version, description }: Metadata, source: string): JsonObject => ({
  name,
  source,
  version,
  description,
});
