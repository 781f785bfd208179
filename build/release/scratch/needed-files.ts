import { posix as path } from 'node:path';
import { asObject, asText } from '../../model/json.ts';
import { startBundler } from '../../plan/bundle/bundle.ts';
import { OWN_IMPORT } from '../../plan/bundle/own-entries.ts';
import { cleanGlob } from '../../source/files/globs.ts';
import { LOCK_FILE } from '../../source/former-outs.ts';
import { picomatch } from '../../source/libraries.ts';
import { OPTIONS_FILE } from '../../source/options-file.ts';
import { readYaml } from '../../source/registry/yaml.ts';
import { cleanPath, isException, isPattern, JS_OR_TS } from '../../util/paths.ts';
import type { TreeEntry } from '../git/commit.ts';
import { type Alias, aliased, leadsIn, textsIn } from './imports.ts';
import type { Packages } from './packages.ts';
import { type ScratchTree, upFrom } from './scratch-tree.ts';

const REGISTRY = /(^|\/)registry\.ya?ml$/;
const SETTINGS = /^(package\.json|[jt]sconfig\.json|\.gitignore|\.gitattributes)$/;

/** What a plugin's registry names, as paths in the commit. */
interface PluginPaths {
  registry: string;
  root: string;
  libs: string[];
  /** The handlers and servers, which the bundler starts from. */
  entries: string[];
  contextFiles: string[];
  /** The folders or files that `include` searches. */
  included: string[];
  shipsPackages: boolean;
}

/**
 * Writes what a build of this registry must find on disk: the files that it names, whatever bundled code imports, and
 * the settings of each folder above those. The build reads the plugins' other files from the commit. An import that
 * this cannot foresee makes the build fail, and the caller then writes everything.
 *
 * Returns every file in the plugins' folders.
 */
export async function writeNeeded(
  tree: ScratchTree,
  registry: string,
  out: string,
  packages: Packages,
): Promise<TreeEntry[]> {
  const { commit } = tree;
  const seen = new Set<string>();
  const isNew = (key: string) => !seen.has(key) && seen.add(key);
  const bare = new Set<string>();
  const aliases: Alias[] = [];
  const below = (file: string) => commit.below(file, (folder) => folder === out);
  const inFolder = async (folder: string, wanted: (name: string) => boolean) =>
    [...(await commit.list(folder))].flatMap(([name, entry]) => (wanted(name) ? [entry] : []));
  const plugins = await findPlugins(tree, registry, below);
  const bundlesCode = plugins.some(({ entries }) => entries.length > 0);
  if (bundlesCode) startBundler();

  async function add(entries: TreeEntry[]): Promise<void> {
    const files = entries.filter((entry) => entry.kind !== 'folder' && isNew(`file ${entry.path}`));
    const contents = new Map(await tree.add(files));
    await Promise.all(files.map(async (entry) => follow(entry, contents.get(entry) ?? (await commit.read(entry)))));
  }

  async function addSettings(folder: string): Promise<void> {
    if (!isNew(`settings ${folder}`)) return;
    const own = inFolder(folder, (name) => SETTINGS.test(name)).then(add);
    await Promise.all([own, packages.link(folder), addSettings(path.dirname(folder))]);
  }

  async function addAll(file: string): Promise<void> {
    if (!isNew(`all ${file}`)) return;
    await add([...(await linksAbove(file)), ...(await below(file))]);
  }

  async function linksAbove(file: string): Promise<TreeEntry[]> {
    const above = await Promise.all(upFrom(file).map(commit.at));
    return above.filter((entry): entry is TreeEntry => entry?.kind === 'link');
  }

  /** Every file that an import of this path could mean. */
  async function addModule(file: string): Promise<void> {
    if (!isNew(`module ${file}`)) return;
    // A computed path can name any file between its fixed ends. One that ends at a folder is the start of such a path.
    const [, start, end = ''] = /^(.*?)\$\{.*\}(.*)$/.exec(file) ?? /^(.*\/)$/.exec(file) ?? [];
    if (start !== undefined) {
      const candidates = await below(path.dirname(`${start}x`));
      return void (await add(candidates.filter((entry) => entry.path.endsWith(end))));
    }
    const stem = path.basename(file).replace(JS_OR_TS, '');
    const beside = await inFolder(path.dirname(file), (name) => name === stem || name.startsWith(`${stem}.`));
    const inside = await inFolder(cleanPath(file), (name) => /^(index\.\w+|package\.json)$/.test(name));
    await add([...beside, ...inside]);
    // A package.json may name any file of its folder as the main one.
    if (inside.some((entry) => entry.path.endsWith('package.json'))) await addAll(cleanPath(file));
  }

  async function follow(entry: TreeEntry, content: Buffer): Promise<void> {
    const folder = path.dirname(entry.path);
    if (entry.kind === 'link') await addAll(cleanPath(path.join(folder, content.toString())));
    if (!bundlesCode) return addSettings(folder);
    const leads = leadsIn(entry.path, content);
    aliases.push(...leads.aliases);
    const imports = leads.specifiers.map(async (specifier) => {
      if (specifier.startsWith('.')) return addModule(path.join(folder, specifier));
      // The bundler does not look for these in the project.
      if (specifier.startsWith('node:') || OWN_IMPORT.test(specifier)) return;
      if (!isNew(`package ${folder} ${specifier}`)) return;
      bare.add(specifier);
      await Promise.all((await packages.localFolders(folder, specifier)).map(addAll));
    });
    const roots = leads.isOpenEnded ? plugins.filter(({ entries }) => entries.length).map(({ root }) => root) : [];
    await Promise.all([addSettings(folder), ...imports, ...roots.map(addAll)]);
  }

  async function addPlugin(plugin: PluginPaths): Promise<TreeEntry[]> {
    const { root, libs, entries, contextFiles, included } = plugin;
    await add(await linksAbove(root));
    const files = await below(root);
    if (files.length && (await commit.at(root))?.kind === 'folder') tree.addFolder(root);
    const named = (name: string) => files.filter((entry) => entry.path.endsWith(`/${name}`));
    const formerOutput = named(LOCK_FILE).map((lock) => path.dirname(lock.path));
    await Promise.all([
      addSettings(root),
      add(files.filter(({ kind }) => kind === 'link')),
      ...[...libs, ...included, ...formerOutput, ...entries].map(addAll),
      tree.add(named('.gitattributes')),
      ...[...contextFiles, path.join(path.dirname(plugin.registry), OPTIONS_FILE)].map((file) => tree.addPath(file)),
    ]);
    if (plugin.shipsPackages) await packages.copy(root);
    return files;
  }

  const [files] = await Promise.all([Promise.all(plugins.map(addPlugin)), addSettings(path.dirname(registry))]);
  // Aliases are known only now, and what they lead to can bring more.
  for (let before = -1; before < tree.written.size; ) {
    before = tree.written.size;
    await Promise.all([...bare].flatMap((each) => aliases.flatMap((alias) => aliased(each, alias))).map(addModule));
  }
  return files.flat();
}

/** The registry's own plugin, or a workspace's members, whose registries it writes. */
async function findPlugins(
  tree: ScratchTree,
  registry: string,
  below: (folder: string) => Promise<TreeEntry[]>,
): Promise<PluginPaths[]> {
  const own = pathsOf(tree, registry);
  const { plugins } = registryFields(tree, registry);
  if (!Array.isArray(plugins)) return [own];
  const members = plugins.map(async (written) => {
    const pattern = resolve(path.dirname(registry), written);
    const base = upFrom(pattern).find((each) => !isPattern(each)) ?? '.';
    const isListed = base === pattern ? (each: string) => each === base : picomatch(pattern);
    return (await below(base)).filter((entry) => REGISTRY.test(entry.path) && isListed(path.dirname(entry.path)));
  });
  const registries = (await Promise.all(members)).flat();
  await Promise.all(registries.map((entry) => tree.addPath(entry.path)));
  return registries
    .map((entry) => pathsOf(tree, entry.path))
    .map((each) => ({ ...each, libs: [...own.libs, ...each.libs] }));
}

function pathsOf(tree: ScratchTree, registry: string): PluginPaths {
  const fields = registryFields(tree, registry);
  const root = resolve(path.dirname(registry), fields.root);
  const namedIn = (section: unknown, ...keys: string[]) =>
    Object.values(asObject(section))
      .flatMap((item) => keys.flatMap((key) => asText(asObject(item)[key]) ?? []))
      .map((file) => resolve(root, file));
  const globs = textsIn(fields.include).filter((glob) => !isException(glob));
  return {
    registry,
    root,
    libs: Object.values(asObject(fields.libs)).map((folder) => resolve(path.dirname(registry), folder)),
    entries: [...namedIn(fields.hooks, 'handler'), ...namedIn(fields.mcp, 'entry')],
    contextFiles: namedIn(fields.hooks, 'contextFile'),
    included: globs.map((glob) =>
      resolve(
        root,
        upFrom(cleanGlob(glob)).find((each) => !isPattern(each)),
      ),
    ),
    shipsPackages: globs.some((glob) => glob.includes('node_modules')),
  };
}

const resolve = (folder: string, written: unknown) => cleanPath(path.join(folder, cleanPath(String(written ?? '.'))));

/** A registry that cannot be read is for the build to report. */
export function registryFields({ dir }: ScratchTree, file: string): Record<string, unknown> {
  try {
    return asObject(readYaml(path.join(dir, file), file).value);
  } catch {
    return {};
  }
}
