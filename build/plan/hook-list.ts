import fs from 'node:fs';
import { type Diagnostic, error } from '../model/diagnostic.ts';
import type { HookList } from '../model/hook-list.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import { scriptBytes } from '../source/files/shipped-bytes.ts';
import { type Bundles, handlerFile } from './bundle/bundle.ts';
import type { HookGroup } from './entries.ts';
import { hashOf } from './hash.ts';

/** The absolute paths of a handler and of all that it imports. */
export function modulesOf(plugin: Plugin, hook: HookDef, { imports }: Bundles): Set<string> {
  const modules = new Set([handlerFile(plugin, hook)]);
  for (const module of modules) for (const next of imports.get(module) ?? []) modules.add(next);
  return modules;
}

/** For each hook, a hash of its settings and code. A handler's covers its imports. */
export function hookHashes(plugin: Plugin, bundles: Bundles, diagnostics: Diagnostic[]): Map<HookDef, string> {
  const contents = new Map(plugin.files.map((file) => [file.source, file.content]));
  const read = (file: string) => {
    if (!contents.has(file))
      contents.set(file, fs.existsSync(file) ? scriptBytes(file, fs.readFileSync(file)) : Buffer.alloc(0));
    return contents.get(file) as Buffer;
  };
  return new Map(
    plugin.hooks.map((hook) => {
      const { event, action, matcher, contains, timeoutMs, onError, background, native } = hook;
      const files = 'file' in action ? [...modulesOf(plugin, hook, bundles)] : [];
      if (
        action.kind === 'handler' &&
        !/\bexport\s+(default\b|=)|\bexport\s*\{[^}]*\bdefault\b|\bexports\b/.test(read(files[0] as string).toString())
      ) {
        diagnostics.push(
          error(
            'handler-compile',
            `"${action.file}" has no default export.`,
            'Add `export default` before the hook function.',
            hook.at('handler'),
          ),
        );
      }
      const settings = [event, action, matcher, contains, timeoutMs, onError, background, native];
      // Only where it is set, so that the hashes of other hooks stay as they were.
      if (hook.required) settings.push('required');
      if (hook.maxStops) settings.push(`maxStops ${hook.maxStops}`);
      if (Object.keys(hook.byHost ?? {}).length) settings.push(JSON.stringify(hook.byHost));
      if (hook.rules) settings.push(hook.rules.map(({ text }) => text));
      return [hook, hashOf(JSON.stringify([settings, files.map((file) => hashOf(read(file)))]))];
    }),
  );
}

/** A hash of all that a hook's answer can depend on: any hook's code, the config, and the files that it may read. */
export const pluginHash = ({ config, options, files }: Plugin, hashes: Map<HookDef, string>): string =>
  hashOf(
    JSON.stringify([
      { ...config, ...options },
      [...hashes.values()],
      files.map(({ path, content }) => [path, hashOf(content)]),
    ]),
  );

export function hookList(plugin: Plugin, host: string, entries: HookGroup[], hashes: Map<HookDef, string>): HookList {
  const keys = new Map<HookDef, string[]>();
  for (const { key, hooks } of entries) for (const hook of hooks) keys.set(hook, [...(keys.get(hook) ?? []), key]);
  const hooks = plugin.hooks
    .filter((hook) => keys.has(hook))
    .map((hook) => ({
      id: hook.id,
      event: hook.event,
      matcher: hook.matcher,
      if: hook.rules?.map(({ text }) => text),
      kind: hook.action.kind,
      source: 'file' in hook.action ? hook.action.file : undefined,
      entries: keys.get(hook) ?? [],
      hash: hashes.get(hook) ?? '',
    }));
  return { format: 1, plugin: plugin.meta.name, version: plugin.meta.version, host, hooks };
}
