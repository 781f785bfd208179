import fs from 'node:fs';
import path from 'node:path';
import { hosts } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError } from '../model/diagnostic.ts';
import type { Plugin, Project } from '../model/plugin.ts';
import { DEFAULT_OUT, formerOuts, LOCK_FILE } from './former-outs.ts';
import { trackedFiles } from './git.ts';
import { gitignoreRules } from './ignored.ts';
import { fastGlob } from './libraries.ts';
import { locateProject, REGISTRY_FILE, registryIn } from './locate.ts';
import { cleanPath, isInside, isPattern, relativePath } from './paths.ts';
import { addFiles, readPlugin } from './plugin.ts';
import { folderAt, type Registry, readRegistry } from './registry.ts';
import type { ScanContext } from './scan.ts';

export interface LoadedProject extends Project {
  /** What `out` was before, while output or entries from then remain. */
  formerOuts: string[];
}

export interface LoadOptions {
  /** For a tree that is not a checkout: its tracked paths, relative to the project, and whether each is executable. */
  tracked?: Map<string, boolean>;
}

/**
 * Reads the project that `start` is in. Errors go to `diagnostics` and the rest is still returned, so that later
 * steps can add theirs. Throws only if there is no root registry to read.
 */
export async function loadProject(
  start: string,
  diagnostics: Diagnostic[],
  options: LoadOptions = {},
): Promise<LoadedProject> {
  const { dir, registryFile } = locateProject(start);
  const tracking = options.tracked ?? trackedFiles(dir);
  const top = readRegistry(registryFile, dir, diagnostics);
  if (!top) throw new HookwrightError(diagnostics);

  const members = new Map<Plugin, Registry>();
  const names = new Set<string>();
  for (const registry of top.fields.plugins ? readMembers(top, dir, diagnostics) : [top]) {
    const plugin = readPlugin(registry, dir, diagnostics);
    const { name } = registry.meta;
    if (names.has(name))
      diagnostics.push(error('path-clash', `Two plugins are named "${name}".`, 'Rename one.', registry.at('name')));
    else if (plugin) members.set(plugin, registry);
    names.add(name);
  }
  const inProject = (written: string, ...key: string[]) => {
    const file = path.resolve(dir, cleanPath(written));
    const holdsSource = [registryFile, ...[...members.keys()].map(({ root }) => root)].some((source) =>
      isInside(file, source),
    );
    if (!isInside(dir, file) || holdsSource || /^\.git(\/|$)/.test(relativePath(dir, file))) {
      diagnostics.push(
        error(
          'bad-value',
          `${key.join('.')} cannot be "${written}".`,
          'Give a path inside the project, apart from the source.',
          top.at(...key),
        ),
      );
    }
    return relativePath(dir, file);
  };
  const settings = Object.entries(top.fields.projectSettings ?? {});
  const out = inProject(top.fields.out ?? DEFAULT_OUT, 'out');
  const tracked = await tracking;
  const project: LoadedProject = {
    dir,
    registryFile,
    out,
    formerOuts: formerOuts(dir, out, tracked.keys()),
    meta: top.meta,
    projectSettings: Object.fromEntries(
      settings.map(([host, file = '']) => [host, inProject(file, 'projectSettings', host)]),
    ),
    plugins: [...members.keys()],
  };
  const context = scanContext(project, tracked, diagnostics);
  for (const [plugin, registry] of members) addFiles(plugin, registry, context);
  return project;
}

function readMembers(top: Registry, projectDir: string, diagnostics: Diagnostic[]): Registry[] {
  const misplaced = ({ fields, at }: Registry, keys: (keyof Registry['fields'])[], where: string) => {
    for (const key of keys.filter((each) => fields[each] !== undefined)) {
      diagnostics.push(
        error('bad-combination', `In a workspace, "${key}" has no effect here.`, `Move it to ${where}.`, at(key)),
      );
    }
  };
  misplaced(top, ['hooks', 'root', 'include', 'exclude', 'config', 'maxToolHooks', 'manifest'], "a plugin's registry");
  const cwd = path.dirname(top.file);
  return (top.fields.plugins ?? []).flatMap((written, index) => {
    const at = () => top.at('plugins', index);
    const matched = isPattern(written) ? fastGlob().sync(`${cleanPath(written)}/registry.{yaml,yml}`, { cwd }) : [];
    return (matched.length ? matched.sort().map(path.posix.dirname) : [written]).flatMap((folder) => {
      const dir = folderAt(top.file, folder, at, diagnostics);
      const file = dir && registryIn(dir);
      if (dir && !file)
        diagnostics.push(error('missing-file', `"${folder}" has no ${REGISTRY_FILE}.`, 'Add one, with a name.', at()));
      if (file && dir === fs.realpathSync.native(cwd)) {
        const fix = 'Give the plugin a folder with its own registry. Its `root` may point back here.';
        diagnostics.push(error('bad-value', 'A workspace cannot be one of its own plugins.', fix, at()));
        return [];
      }
      const member = file ? readRegistry(file, projectDir, diagnostics, top) : undefined;
      if (member) misplaced(member, ['plugins', 'out', 'projectSettings'], 'the root registry');
      return member ?? [];
    });
  });
}

function scanContext(project: LoadedProject, relative: Map<string, boolean>, diagnostics: Diagnostic[]): ScanContext {
  const { dir, out, plugins } = project;
  const tracked = new Map<string, boolean>();
  const trackedDirs = new Set<string>();
  for (const [file, executable] of relative) {
    if (file.startsWith(`${out}/`)) continue;
    const absolute = path.join(dir, file);
    tracked.set(absolute, executable);
    for (let up = path.dirname(absolute); !trackedDirs.has(up); up = path.dirname(up)) trackedDirs.add(up);
  }
  const wiring = Object.values(hosts).flatMap(({ emit }) =>
    [emit.marketplace?.path ?? [], emit.project?.path ?? []].flat(),
  );
  const former = project.formerOuts.flatMap((folder) =>
    [LOCK_FILE, 'project', ...Object.keys(hosts)].map((name) => `${folder}/${name}`),
  );
  const generated = [out, ...former, ...wiring, ...Object.values(project.projectSettings)].map((file) =>
    path.join(dir, file),
  );
  const registries = [project.registryFile, ...plugins.map((plugin) => plugin.registryFile)].map((file) =>
    fs.realpathSync.native(file),
  );
  const reserved = new Set([...generated, ...registries]);
  const roots = new Set(plugins.map(({ root }) => root));
  return { projectDir: dir, isIgnored: gitignoreRules(dir), tracked, trackedDirs, reserved, roots, diagnostics };
}
