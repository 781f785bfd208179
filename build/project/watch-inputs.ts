import path from 'node:path';
import fg from 'fast-glob';
import { asObject } from '../model/json.ts';
import type { Project } from '../model/plugin.ts';
import { gitignoreRules } from '../source/files/ignored.ts';
import { CACHE } from '../source/files/left-out.ts';
import { foldersOf } from '../source/files/scan.ts';
import { optionsFileOf, ownsOptionsFile } from '../source/options-file.ts';
import { readYaml } from '../source/registry/yaml.ts';
import { cleanPath, isInside } from '../util/paths.ts';

/** What a build reads. All paths are absolute. */
export interface WatchedInputs {
  /** Folders, watched with all that is in them, and single files. */
  watched: string[];
  skips(file: string, isDirectory: boolean): boolean;
  /** Paths that are looked at now and then instead: they are many, seldom change, or may not exist yet. */
  polled(): string[];
}

/** Until a build has succeeded, it is unknown what one reads. */
export const NO_INPUTS: WatchedInputs = { watched: [], skips: () => true, polled: () => [] };

/** `imported` are the files that the build's bundles were made from. */
export function inputsOf({ dir, out, registryFile, plugins }: Project, imported: Set<string>): WatchedInputs {
  const folders = new Set(plugins.flatMap(({ root, libs }) => [root, ...Object.values(libs)]));
  const isPackage = (file: string) => file.includes(`${path.sep}node_modules${path.sep}`);
  const named = new Set([registryFile, ...plugins.map((plugin) => plugin.registryFile), ...imported]);
  const sources = [...named, ...plugins.flatMap(({ files }) => files.map((file) => file.source))];
  const own = sources.filter((file) => !isPackage(file));
  const used = new Set([...own, ...foldersOf(own)]);
  const outside = [...named].filter((file) => !isPackage(file) && ![...folders].some((up) => isInside(up, file)));

  const generated = new Set([path.join(dir, out), ...plugins.filter(ownsOptionsFile).map(optionsFileOf)]);
  const isIgnored = gitignoreRules(dir);
  const isWorkspace = plugins.every((plugin) => plugin.registryFile !== registryFile);
  const members = isWorkspace ? [asObject(readYaml(registryFile, registryFile).value).plugins ?? []].flat() : [];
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
