// The registry's `files`: only what it lists ships, with what hooks and components need.
import path from 'node:path';
import { OTHER_PART_PATHS } from '../../adapter/convert/other-parts.ts';
import { hosts } from '../../hosts/index.ts';
import { warning } from '../../model/diagnostic.ts';
import { isObject } from '../../model/json.ts';
import type { Plugin } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { cleanPath, isException, isInside } from '../../util/paths.ts';
import { reachIn, type Start } from '../lint/reach.ts';
import { locateBase } from '../registry/action.ts';
import { cleanGlob, exceptionsIn, fixedFolderOf, leadsInto, type Matcher, matcherFor } from './globs.ts';
import { isLeftOut, isPackage } from './left-out.ts';
import { type ScanContext, type ScannedFile, scanDefault } from './scan.ts';
import { findFile, kindAt } from './tree.ts';

/** What a host loads from a plugin although no manifest names it. */
const COMPONENT_PATHS = ['skills', 'agents', 'commands', 'SKILL.md', '.mcp.json', ...OTHER_PART_PATHS];
const LICENCE = /^(licen[cs]e|copying|notice)([-.][^/]*)?$/i;
// Scripts that name these mean the user's project. At a plugin's root, a host would give them to the model.
const INSTRUCTIONS = /^(agents|claude|gemini)\.md$/i;
// Scripts read their version from a manifest, and find the generated one.
const MANIFESTS = new Set(
  Object.values(hosts).flatMap(({ spec, emit }) => [...spec.manifestPaths, emit.marketplace?.path]),
);
const PATH_FROM_ROOT = /\$\{?CLAUDE_PLUGIN_ROOT\}?["']?\/([\w.@/-]*[\w@-])/g;
const RUN_BY_NODE = /\.([cm]?[jt]s|[jt]sx)$/;

type Reader = (file: string) => Buffer | undefined;

export type ListingPlugin = Pick<Plugin, 'root' | 'libs' | 'hooks' | 'mcp' | 'manifest' | 'at'>;

/** The files that ship from the plugin's own folder. Nothing else there is read, and no other folder is opened. */
export function scanListed(
  plugin: ListingPlugin,
  written: string[],
  isExcluded: Matcher,
  context: ScanContext,
): ScannedFile[] {
  const globs = written.map(cleanGlob);
  const listed = globs.filter((glob) => !isException(glob));
  const isExcepted = matcherFor(exceptionsIn(globs));
  const isDropped = (file: string) => isExcluded(file) || isExcepted(file);
  const found = new Map<string, ScannedFile>();
  const scan = (wanted: string[], isUnwanted: Matcher) => {
    const [matches, mayHold] = [matcherFor(wanted), leadsInto(wanted)];
    const isWanted = (file: string) => matches(file) || LICENCE.test(file);
    const skip = (file: string) => found.has(file) || isUnwanted(file) || !(isWanted(file) || mayHold(file));
    for (const file of scanDefault(plugin.root, skip, context)) if (isWanted(file.path)) found.set(file.path, file);
  };

  // A list that names something in a component's folder has chosen among them.
  const isChosenFrom = (folder: string) => listed.some((glob) => glob.startsWith(`${folder}/`));
  const components = [...COMPONENT_PATHS, ...pathsIn(plugin.manifest)];
  scan([...listed, ...components.filter((each) => !isChosenFrom(each))], isDropped);

  const isOffLimits = (file: string) => INSTRUCTIONS.test(file) || MANIFESTS.has(file) || isDropped(file);
  const componentFiles = [...found.keys()].filter(matcherFor(components));
  const used = usedFiles(plugin, componentFiles, sourceReader(plugin, isOffLimits, context));
  const companions = [...[...found.keys()].filter((file) => !isPackage(file)), ...used].flatMap(companionsOf);
  const exists = (file: string) => kindAt(context.checkout.tree, plugin.root, file) !== undefined;
  const needed = [...new Set([...used, ...companions])].filter((file) => !found.has(file) && exists(file));
  if (needed.length) scan(needed, isOffLimits);

  const paths = [...found.keys()];
  for (const [index, glob] of globs.entries()) {
    if (isException(glob) || isDropped(glob) || found.has(glob)) continue;
    const [folder, matches] = [fixedFolderOf(glob), matcherFor([glob])];
    if (paths.some((file) => file.startsWith(folder) && matches(file))) continue;
    const fix = 'Correct or remove it. A test, a secret or a file that git ignores ships only through `include`.';
    context.diagnostics.push(
      warning('no-match', `"${written[index]}" in \`files\` brings no file.`, fix, plugin.at('files', index)),
    );
  }
  return [...found.values()];
}

/** The files and folders that the manifests' own fields name. */
function pathsIn(value: unknown, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, key));
  if (isObject(value)) return Object.entries(value).flatMap(([name, item]) => pathsIn(item, name));
  const isPath = typeof value === 'string' && (value.startsWith('./') || key === 'contextFileName');
  return isPath && cleanPath(value) !== '.' ? [cleanPath(value)] : [];
}

/** The paths that hooks, servers and components import or name. Some may not exist, and some may be folders. */
function usedFiles(plugin: ListingPlugin, componentFiles: string[], read: Reader): string[] {
  const reach = reachIn(read);

  const programs = plugin.hooks.flatMap(({ action, byHost = {} }): Start[] => {
    const args = [action, ...Object.values(byHost)].flatMap((each) => ('args' in each && each.args) || []);
    if (action.kind === 'script') return [{ file: action.file, args }];
    return action.kind === 'command' ? [{ line: [action.posix, action.windows, ...args].join('\n') }] : [];
  });
  const settings = JSON.stringify([
    plugin.manifest,
    plugin.mcp,
    plugin.hooks.map(({ action, byHost, native }) => [action, byHost, native]),
  ]);
  const pages = componentFiles.filter((file) => /\.(md|json|toml)$/.test(file));
  const named = [settings, ...pages.map((file) => read(file)?.toString() ?? '')]
    .flatMap((text) => Array.from(text.matchAll(PATH_FROM_ROOT), ([, file = '']) => cleanPath(file)))
    .filter((file) => !file.startsWith('../') && file !== '.');
  const { files } = reach([...programs, ...[...componentFiles, ...named].map((file) => ({ file }))]);

  // A handler's modules are bundled, so only the other files that they name are needed.
  const handlers = plugin.hooks.flatMap(({ action }) => (action.kind === 'handler' ? action.file : []));
  const bundled = new Set([...handlers, ...Object.values(plugin.mcp).map(({ entry }) => cleanPath(entry))]);
  const ofBundles = reach([...bundled].map((file) => ({ file })));
  const imports = new Map(ofBundles.code.map((code) => [code.path, code.imports]));
  for (const file of bundled)
    for (const { candidates } of imports.get(file) ?? []) for (const each of candidates) bundled.add(each);
  return [...files, ...[...ofBundles.files].filter((file) => !bundled.has(file))];
}

/** Reads a file by its path in the plugin, once. Undefined for one that is absent or cannot ship. */
function sourceReader(plugin: ListingPlugin, isOffLimits: Matcher, context: ScanContext): Reader {
  const { tree, tracked } = context.checkout;
  const read = memoize((file: string) => {
    const { base, rest } = locateBase(plugin, file);
    const real = findFile(tree, base, rest);
    if (!real || !isInside(base, real) || isOffLimits(file) || isLeftOut(file)) return undefined;
    return tracked.has(real) || !context.isIgnored(real, false) ? tree.read(real) : undefined;
  });
  // Nearly all names that code mentions are no file, and those are not worth remembering.
  return (file) => {
    const { base, rest } = locateBase(plugin, file);
    return !rest.startsWith('../') && kindAt(tree, base, rest) ? read(file) : undefined;
  };
}

/** What an interpreter reads along with this file, though no code names it. */
function companionsOf(file: string): string[] {
  // A package's own imports are not followed, and may lead to any other.
  const packages = /^(.*?\/)?node_modules(?=\/)/.exec(file)?.[0];
  if (packages) return [packages];
  if (RUN_BY_NODE.test(file)) return inEachFolderAbove(file, 'package.json');
  return file.endsWith('.py') ? inEachFolderAbove(file, '__init__.py') : [];
}

function inEachFolderAbove(file: string, name: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === '.' ? [name] : [`${folder}/${name}`, ...inEachFolderAbove(folder, name)];
}
