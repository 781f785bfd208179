import path from 'node:path';
import fg from 'fast-glob';
import { type Diagnostic, hasErrors } from '../model/diagnostic.ts';
import { asObject } from '../model/json.ts';
import type { Plugin, Project } from '../model/plugin.ts';
import { bundlePlugin, handlerFile } from '../plan/bundle/bundle.ts';
import { gitignoreRules } from '../source/files/ignored.ts';
import { CACHE } from '../source/files/left-out.ts';
import { loadProject } from '../source/load.ts';
import { optionsFileOf, ownsOptionsFile } from '../source/options-file.ts';
import { readYaml } from '../source/registry/yaml.ts';
import { cleanPath } from '../util/paths.ts';

/** What a build reads. All paths are absolute. */
export interface WatchedInputs {
  /** Folders, watched with all that is in them, and single files. */
  watched: string[];
  skips(file: string, isDirectory: boolean): boolean;
  /** Paths that are looked at now and then instead: they are many, seldom change, or may not exist yet. */
  polled(): string[];
  /** False if a fault in the source may have hidden some. */
  complete: boolean;
}

export async function findInputs(dir: string): Promise<WatchedInputs> {
  try {
    const diagnostics: Diagnostic[] = [];
    const project = await loadProject(dir, diagnostics);
    const imported = await Promise.all(project.plugins.map((plugin) => importsOf(plugin, dir, diagnostics)));
    return { ...inputsOf(project, imported.flat()), complete: !hasErrors(diagnostics) };
  } catch {
    return { watched: [], skips: () => true, polled: () => [], complete: false };
  }
}

async function importsOf(plugin: Plugin, dir: string, diagnostics: Diagnostic[]): Promise<string[]> {
  const handlers = plugin.hooks.filter((hook) => hook.action.kind === 'handler');
  const { imports } = await bundlePlugin(plugin, handlers.length ? [handlers] : [], dir, diagnostics, {});
  const modules = [...imports.keys()].filter((file) => !path.basename(file).startsWith('handlers:'));
  return [...handlers.map((hook) => handlerFile(plugin, hook)), ...modules];
}

function inputsOf({ dir, out, registryFile, plugins }: Project, imported: string[]): Omit<WatchedInputs, 'complete'> {
  const folders = new Set(plugins.flatMap(({ root, libs }) => [root, ...Object.values(libs)]));
  const isPackage = (file: string) => file.includes(`${path.sep}node_modules${path.sep}`);
  const named = new Set([registryFile, ...plugins.map((plugin) => plugin.registryFile), ...imported]);
  const sources = [...named, ...plugins.flatMap(({ files }) => files.map((file) => file.source))];
  const used = new Set(sources.filter((file) => !isPackage(file)).flatMap(withParents));
  const outside = [...named].filter((file) => !isPackage(file) && !withParents(file).some((up) => folders.has(up)));

  const generated = new Set([path.join(dir, out), ...plugins.filter(ownsOptionsFile).map(optionsFileOf)]);
  const isIgnored = gitignoreRules(dir);
  const members = [asObject(readYaml(registryFile, registryFile).value).plugins ?? []].flat();
  const globs = members.map((member) => `${cleanPath(String(member))}/registry.{yaml,yml}`);
  const fixed = [...folders, ...outside, ...sources.filter(isPackage), path.join(dir, '.gitignore')];
  return {
    watched: [...folders, ...outside],
    skips: (file, isDirectory) =>
      !used.has(file) &&
      !folders.has(file) &&
      (generated.has(file) ||
        /^(\.git|node_modules)$/.test(path.basename(file)) ||
        CACHE.test(path.basename(file)) ||
        isIgnored(file, isDirectory)),
    polled: () => [
      ...fixed,
      ...fg.sync(globs, { cwd: path.dirname(registryFile), absolute: true, suppressErrors: true }).sort(),
    ],
  };
}

const withParents = (file: string): string[] =>
  file === path.dirname(file) ? [file] : [file, ...withParents(path.dirname(file))];
