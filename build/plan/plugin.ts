import { mcpServersOf } from '../adapter/components.ts';
import { jsonFile } from '../adapter/manifest.ts';
import type { HostFile, ManifestEntry } from '../adapter/types.ts';
import { hostsNamed } from '../hosts/index.ts';
import type { Diagnostic } from '../model/diagnostic.ts';
import { HOOK_LIST_PATH } from '../model/hook-list.ts';
import {
  type Copy,
  componentKind,
  type HookDef,
  type Plugin,
  type Project,
  pluginDir,
  RUNTIME_DIR,
  type SourceFile,
} from '../model/plugin.ts';
import { memoize } from '../util/memoize.ts';
import {
  assetFiles,
  type BundleOptions,
  type Bundles,
  bundleKey,
  bundlePlugin,
  handlerFile,
  noticesFile,
} from './bundle/bundle.ts';
import type { Bundle } from './bundle/compile.ts';
import { packagesInEntry } from './bundle/own-entries.ts';
import { dispatcherFiles, hasRules, rulesFile } from './dispatcher.ts';
import { entriesFor, type HookGroup } from './entries.ts';
import { hookHashes, hookList, modulesOf, pluginHash } from './hook-list.ts';
import { borrowersEntries, borrowersOf } from './launcher/borrowers.ts';
import { type BuildTarget, launcherFiles, placementOf } from './launcher/launchers.ts';
import { manifestEntryOf, verbatimCommand } from './launcher/manifest-entries.ts';
import { markOffline } from './network.ts';
import { dispatcherReadsTranscript, namesTranscript, transcriptFile } from './transcript.ts';
import type { BuildStep, PlannedFile } from './types.ts';

/** One plugin's folder for one host. */
export interface Built extends BuildTarget {
  source: Plugin;
  dir: string;
  entries: HookGroup[];
  wires: ManifestEntry[];
  files: PlannedFile[];
}

/** Plans a plugin for each of its hosts, and a second copy where it has hooks for the repository itself. */
export async function planPlugin(
  plugin: Plugin,
  project: Project,
  diagnostics: Diagnostic[],
  options: BundleOptions,
): Promise<Built[]> {
  const targets = hostsNamed(plugin.hosts).flatMap((host) =>
    (['plugin', 'project'] as Copy[])
      .map((copy) => ({
        plugin: plugin.meta.name,
        host,
        copy,
        borrowers: borrowersOf(plugin, host, copy),
        entries: entriesFor(plugin, host, copy),
      }))
      .filter(({ copy, entries }) => copy === 'plugin' || (entries.length && host.emit.project)),
  );
  const groups = targets.map(({ entries }) => handlerGroups(plugin, entries));
  const bundles = await bundlePlugin(plugin, groups.flat(), project.dir, diagnostics, options);
  markOffline(
    targets.flatMap(({ entries }) => entries),
    groups.flat(),
    bundles,
  );
  const hashes = hookHashes(plugin, bundles, diagnostics);
  const sourceHash = plugin.hooks.some(({ scope }) => scope === 'both') ? pluginHash(plugin, hashes) : undefined;
  const mirrored = {
    plugin: mirroredFiles(plugin, bundles, 'plugin'),
    project: mirroredFiles(plugin, bundles, 'project'),
  };

  // Hosts share the bundles and much of the runtime, and one buffer is hashed only once.
  const bytesOf = memoize((text: string) => Buffer.from(text));
  const mcpServers = Object.keys(mcpServersOf(plugin));
  return targets.map((target, index) => {
    const { host, copy, entries } = target;
    const dir = pluginDir(project.out, host.name, plugin.meta.name, copy);
    const files: PlannedFile[] = [];
    const add = (step: BuildStep, list: (HostFile & { source?: string })[]) => {
      for (const { path, content, executable = false, source } of list) {
        files.push({
          path: `${dir}/${path}`,
          content: typeof content === 'string' ? bytesOf(content) : content,
          executable,
          step,
          source,
        });
      }
    };
    const absorbed = (copy === 'plugin' && host.emit.absorbs) || [];
    const own = mirrored[copy].filter((file) => file.hosts.includes(host.name) && !absorbed.includes(file.path));
    const components = own.filter((file) => componentKind(file.path));
    const launched = entries.filter((entry) => entry.kind !== 'native' && !verbatimCommand(entry, target));
    const placement = placementOf(target, dir, entries);
    const wires = entries.map((entry) => manifestEntryOf(entry, target, placement, mcpServers));

    add(
      'libs',
      own.filter((file) => file.path.startsWith('lib/')),
    );
    add(
      'hooks',
      own.filter((file) => !file.path.startsWith('lib/') && !componentKind(file.path)),
    );
    const handlers = handlerBundles(groups[index] ?? [], bundles);
    const servers = copy === 'plugin' && host.spec.components.mcp ? [...bundles.servers] : [];
    const bundled = [...handlers, ...servers].map(([, bundle]) => bundle);
    add('hooks', [
      ...[...handlers, ...servers].map(([path, { code }]) => ({ path, content: code })),
      ...assetFiles(bundled),
    ]);

    const needsRules = hasRules(launched) || bundled.some((bundle) => bundle.needsRules);
    if (launched.length || servers.length)
      add('hooks', [noticesFile(bundled, needsRules ? packagesInEntry('guard') : [])]);
    if (launched.length) {
      const commands = wires.filter((wire) => wire.command);
      const launcher = host.emit.launcher?.(plugin.meta.name, commands);
      const needsTranscript =
        launched.some(({ hooks }) => hooks.some((hook) => dispatcherReadsTranscript(hook, host))) ||
        handlers.some(([, bundle]) => namesTranscript(bundle, host));
      add('hooks', [
        ...dispatcherFiles(plugin, launched, target, sourceHash),
        ...(needsRules ? [rulesFile()] : []),
        ...(needsTranscript ? [transcriptFile(host)] : []),
      ]);
      add('hooks', launcher ? [launcher] : launcherFiles(launched, target, placement));
    }
    add('hooks', [jsonFile(HOOK_LIST_PATH, { ...hookList(plugin, host.name, entries, hashes) })]);
    if (copy === 'plugin') {
      add('components', host.emit.components?.(components, plugin) ?? components);
      const notices = launched.length ? borrowersEntries(target.borrowers, plugin.meta.name) : [];
      add('manifests', host.emit.manifests(plugin, [...wires, ...notices], plugin.manifest[host.name] ?? {}));
    } else add('components', components);
    return { ...target, source: plugin, dir, wires, files };
  });
}

/** One bundle for each event, so that a tool call never loads the code of a session's start. */
function handlerGroups(plugin: Plugin, entries: HookGroup[]): HookDef[][] {
  const wired = new Set(entries.flatMap((entry) => entry.hooks));
  const handlers = plugin.hooks.filter((hook) => hook.action.kind === 'handler' && wired.has(hook));
  return [...new Set(handlers.map((hook) => hook.event))].map((event) =>
    handlers.filter((hook) => hook.event === event),
  );
}

/** Each group's bundle, after the path that it ships at. */
function handlerBundles(groups: HookDef[][], { handlers }: Bundles): [string, Bundle][] {
  return groups.flatMap((hooks) => {
    const bundle = handlers.get(bundleKey(hooks));
    return bundle ? [[`${RUNTIME_DIR}/handlers/${hooks[0]?.event}.cjs`, bundle]] : [];
  });
}

/** Handlers are bundled instead of mirrored, and what only a project hook uses never ships. */
function mirroredFiles(plugin: Plugin, bundles: Bundles, copy: Copy): SourceFile[] {
  const dropped = new Set<string>();
  const withFiles = plugin.hooks.filter((hook) => 'file' in hook.action);
  const unshipped = copy === 'plugin' ? withFiles.filter((hook) => hook.scope === 'project') : [];
  for (const hook of unshipped) for (const module of modulesOf(plugin, hook, bundles)) dropped.add(module);
  for (const hook of unshipped.length ? withFiles.filter((each) => each.scope !== 'project') : []) {
    for (const module of modulesOf(plugin, hook, bundles)) dropped.delete(module);
  }
  for (const hook of withFiles) if (hook.action.kind === 'handler') dropped.add(handlerFile(plugin, hook));
  for (const hook of withFiles)
    if (hook.action.kind === 'script' && !unshipped.includes(hook)) dropped.delete(handlerFile(plugin, hook));
  const privateText = new Set(
    copy === 'plugin' ? plugin.hooks.filter((hook) => hook.scope === 'project').map((hook) => hook.contextFile) : [],
  );
  for (const hook of plugin.hooks) if (hook.scope !== 'project') privateText.delete(hook.contextFile);
  return plugin.files.filter((file) => !dropped.has(file.source) && !privateText.has(file.path));
}
