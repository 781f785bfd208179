import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_HOSTS, hostsNamed } from '../hosts/index.ts';
import { type Diagnostic, error, warning } from '../model/diagnostic.ts';
import { isToolEvent } from '../model/events.ts';
import type { Plugin } from '../model/plugin.ts';
import { isInside } from '../util/paths.ts';
import type { SourceCheckout } from './files/checkout.ts';
import { mirrorFiles } from './files/mirror.ts';
import type { ScanContext } from './files/scan.ts';
import { locateFile } from './registry/action.ts';
import { readHooks } from './registry/hooks.ts';
import { readOptions } from './registry/options.ts';
import { folderAt, type Registry } from './registry/registry.ts';

/** A plugin's registry, checked. Its files are added by `addFiles`, once every plugin's folder is known. */
export function readPlugin(
  registry: Registry,
  projectDir: string,
  checkout: SourceCheckout,
  diagnostics: Diagnostic[],
): Plugin | undefined {
  const { file, fields, meta, libs, at } = registry;
  const root = folderAt(file, fields.root ?? '.', () => at('root'), diagnostics);
  if (!root) return undefined;
  if (!isInside(projectDir, root)) {
    return void diagnostics.push(
      error('outside-plugin', `The root "${fields.root}" is outside the project.`, 'Copy the files in.', at('root')),
    );
  }
  const hosts = hostsNamed(fields.hosts ?? DEFAULT_HOSTS).map((host) => host.name);
  const options = readOptions(registry, diagnostics);
  const hooks = readHooks(
    fields.hooks ?? {},
    { hosts, options, projectDir, root, libs, tree: checkout.tree },
    at,
    diagnostics,
  );

  const perCall = hooks.filter(
    (hook) => hook.scope !== 'project' && (isToolEvent(hook.event) || hook.event === 'PostToolBatch'),
  );
  if (fields.maxToolHooks !== undefined && perCall.length > fields.maxToolHooks) {
    const message = `maxToolHooks is ${fields.maxToolHooks}, but these run on tool calls: ${perCall.map((hook) => hook.id).join(', ')}.`;
    diagnostics.push(
      error('too-many-tool-hooks', message, 'Remove one, or raise the limit on purpose.', at('maxToolHooks')),
    );
  }
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(meta.name)) {
    const fix = 'Keep it if users have it already; else use lower-case letters, digits and single hyphens.';
    diagnostics.push(
      warning('unusual-name', `Not every host takes a plugin named "${meta.name}" as it is.`, fix, at('name')),
    );
  }
  for (const { title, spec } of hostsNamed(hosts)) {
    if (spec.reservedNames?.test(meta.name)) {
      const message = `${title} installs a plugin named "${meta.name}", but its validator calls the name reserved.`;
      diagnostics.push(
        warning('reserved-name', message, 'Keep it if users have it already; else choose another.', at('name')),
      );
    }
  }
  const manifest = (fields.manifest ?? {}) as Plugin['manifest'];
  for (const [host, extra] of Object.entries(manifest)) {
    for (const key of ['name', 'version', 'hooks'].filter((each) => each in extra)) {
      diagnostics.push(
        error(
          'bad-value',
          `The manifest's "${key}" is generated.`,
          `Set it with the registry's own \`${key}\`.`,
          at('manifest', host, key),
        ),
      );
    }
  }
  return {
    meta,
    registryFile: path.resolve(file),
    root,
    libs,
    hosts,
    hooks,
    files: [],
    included: new Set(),
    checkout,
    config: fields.config ?? {},
    options,
    mcp: fields.mcp ?? {},
    manifest,
    at,
  };
}

export function addFiles(plugin: Plugin, { fields: { include, exclude } }: Registry, context: ScanContext): void {
  Object.assign(plugin, mirrorFiles({ ...plugin, include, exclude }, context));
  context.diagnostics.push(...findIgnoredContext(plugin));
  const hostsOf = new Map(plugin.files.map((file) => [file.path, file.hosts]));
  for (const { action, skip, at } of plugin.hooks) {
    if (action.kind !== 'script') continue;
    if (plugin.hosts.some((host) => skip[host] === undefined && !hostsOf.get(action.file)?.includes(host))) {
      const message = `"${action.file}" is left out of the plugin, as ignored, excluded, a secret or a test.`;
      context.diagnostics.push(
        error('not-shipped', message, 'Name it in `include`, and not in `exclude`.', at('script')),
      );
    }
  }
}

/** A context file's text is written into the output, so it ships even where the file does not. */
function findIgnoredContext(plugin: Plugin): Diagnostic[] {
  const used = plugin.hooks.flatMap(({ contextFile, at }) =>
    contextFile ? { contextFile, at, real: fs.realpathSync.native(locateFile(plugin, contextFile).absolute) } : [],
  );
  const ignored = plugin.checkout.ignoredAmong(used.map(({ real }) => real));
  return used
    .filter(({ real }) => ignored.has(real) && !plugin.included.has(real))
    .map(({ contextFile, at }) =>
      error(
        'not-shipped',
        `The text of "${contextFile}" would ship, but git ignores the file.`,
        'If it is for every user, commit it or name it in `include`.',
        at('contextFile'),
      ),
    );
}
