import fs from 'node:fs';
import path from 'node:path';
import { hosts } from '../hosts/index.ts';
import { type Diagnostic, error, HookwrightError } from '../model/diagnostic.ts';
import { asObject } from '../model/json.ts';
import type { Checkout, Plugin, Project } from '../model/plugin.ts';
import { cleanPath, isInside, isPattern, relativePath } from '../util/paths.ts';
import { type Branches, readBranches } from './branches.ts';
import { commitCheckout, openCheckout, type SourceCheckout } from './files/checkout.ts';
import { gitignoreRules } from './files/ignored.ts';
import { foldersOf, type ScanContext } from './files/scan.ts';
import type { FileTree } from './files/tree.ts';
import { DEFAULT_OUT, formerOuts, LOCAL_LOCK_FILE, LOCK_FILE } from './former-outs.ts';
import { fastGlob } from './libraries.ts';
import { optionsFileOf, ownsOptionsFile } from './options-file.ts';
import { addFiles, readPlugin } from './plugin.ts';
import { locateProject, REGISTRY_FILE, registryIn } from './registry/locate.ts';
import { folderAt, type Registry, readRegistry } from './registry/registry.ts';

export interface LoadedProject extends Project {
  tree: FileTree;
  /** What `out` was before, while output or entries from then remain. */
  formerOuts: string[];
  /** The marketplaces' name. */
  marketplace: string;
  /** Absent if the output is committed. */
  branches?: Branches;
}

export interface LoadOptions {
  /** For a tree that is not a checkout: its tracked paths, relative to the project, and whether each is executable. */
  tracked?: Map<string, boolean>;
  /** With `tracked`: where the plugins' files are read, if they are not all on disk. */
  tree?: FileTree;
  /** Called as soon as it is likely that there is code to bundle, so that the bundler can start meanwhile. */
  onCodeToBundle?(): void;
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
  // Git lists its files while the registry is read.
  const opening = options.tracked ? commitCheckout(dir, options.tracked, options.tree) : openCheckout(dir);
  const top = readRegistry(registryFile, dir, diagnostics);
  if (!top) throw new HookwrightError(diagnostics);
  const { plugins, mcp, hooks = {} } = top.fields;
  if (plugins || mcp || Object.values(hooks).some((hook) => asObject(hook).handler)) options.onCodeToBundle?.();
  const checkout = await opening;

  const members = new Map<Plugin, Registry>();
  const names = new Set<string>();
  for (const registry of top.fields.plugins ? readMembers(top, dir, checkout, diagnostics) : [top]) {
    const plugin = readPlugin(registry, dir, checkout, diagnostics);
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
  const project: LoadedProject = {
    dir,
    registryFile,
    tree: checkout.tree,
    out,
    formerOuts: formerOuts(dir, out, checkout.tracked.keys()),
    meta: top.meta,
    marketplace: top.fields.marketplace ?? top.meta.name,
    branches: readBranches(top, [...members.keys()], diagnostics),
    projectSettings: Object.fromEntries(
      settings.map(([host, file = '']) => [host, inProject(file, 'projectSettings', host)]),
    ),
    plugins: [...members.keys()],
  };
  const context = scanContext(project, checkout, diagnostics);
  for (const [plugin, registry] of members) addFiles(plugin, registry, { ...context, listed: registry.fields.files });
  return project;
}

function readMembers(top: Registry, projectDir: string, checkout: Checkout, diagnostics: Diagnostic[]): Registry[] {
  const misplaced = ({ fields, at }: Registry, keys: (keyof Registry['fields'])[], where: string) => {
    for (const key of keys.filter((each) => fields[each] !== undefined)) {
      diagnostics.push(
        error('bad-combination', `In a workspace, "${key}" has no effect here.`, `Move it to ${where}.`, at(key)),
      );
    }
  };
  misplaced(
    top,
    ['hooks', 'root', 'include', 'exclude', 'files', 'config', 'options', 'mcp', 'maxToolHooks', 'manifest'],
    "a plugin's registry",
  );
  const cwd = path.dirname(top.file);
  return (top.fields.plugins ?? []).flatMap((written, index) => {
    const at = () => top.at('plugins', index);
    const matched = isPattern(written) ? fastGlob().sync(`${cleanPath(written)}/registry.{yaml,yml}`, { cwd }) : [];
    // A pattern does not pick up a plugin that git ignores, which exists on this machine only.
    const realPath = (file: string) => fs.realpathSync.native(path.resolve(cwd, file));
    const ignored = checkout.ignoredAmong(matched.map(realPath));
    const shared = matched.filter((file) => !ignored.has(realPath(file)));
    return (matched.length ? shared.sort().map(path.posix.dirname) : [written]).flatMap((folder) => {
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
      if (member)
        misplaced(member, ['plugins', 'out', 'marketplace', 'branches', 'projectSettings'], 'the root registry');
      return member ?? [];
    });
  });
}

function scanContext(project: LoadedProject, checkout: SourceCheckout, diagnostics: Diagnostic[]): ScanContext {
  const { dir, out, plugins } = project;
  const trackedDirs = foldersOf(checkout.tracked.keys());
  const wiring = Object.values(hosts).flatMap(({ emit }) =>
    [emit.marketplace?.path ?? [], emit.project?.path ?? []].flat(),
  );
  const former = project.formerOuts.flatMap((folder) =>
    [LOCK_FILE, LOCAL_LOCK_FILE, 'project', ...Object.keys(hosts)].map((name) => `${folder}/${name}`),
  );
  const generated = [out, ...former, ...wiring, ...Object.values(project.projectSettings)].map((file) =>
    path.join(dir, file),
  );
  const registries = [project.registryFile, ...plugins.map((plugin) => plugin.registryFile)].map((file) =>
    fs.realpathSync.native(file),
  );
  const reserved = new Set([...generated, ...registries, ...plugins.filter(ownsOptionsFile).map(optionsFileOf)]);
  const roots = new Set(plugins.map(({ root }) => root));
  return { projectDir: dir, checkout, isIgnored: gitignoreRules(dir), trackedDirs, reserved, roots, diagnostics };
}

/** The plugins that `--plugin` names, or all of them. */
export function choosePlugins({ plugins }: Project, names?: string[]): Plugin[] {
  const known = plugins.map(({ meta }) => meta.name);
  const unknown = (names ?? []).filter((name) => !known.includes(name));
  if (unknown.length) {
    const fix = `Use one of: ${known.join(', ')}.`;
    throw new HookwrightError(unknown.map((name) => error('usage', `There is no plugin "${name}".`, fix)));
  }
  return plugins.filter(({ meta }) => names?.includes(meta.name) ?? true);
}
