import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import { HOOKS_PATH } from '../../adapter/manifest.ts';
import { REFERENCE_FORMAT, SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../../model/diagnostic.ts';
import { gitRoot } from '../../util/git-root.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import { type JsonFile, readJsonIfValid } from './json-file.ts';
import { type LocalListing, localListings, type Marketplace, marketplacesIn, remotesOf } from './marketplace.ts';
import type { Origin, Twin } from './origin.ts';
import { manifestsIn, pluginOrigin } from './plugin.ts';
import { looseOrigin, projectOrigin } from './project.ts';
import { type SourceReader, sourceReader } from './reader.ts';

export interface ImportSources {
  /** The folder that was searched. */
  dir: string;
  origins: Origin[];
  marketplace?: JsonFile;
}

const MANIFESTS = SOURCE_FORMATS.flatMap(({ manifests }) => manifests);
const MARKETPLACES = SOURCE_FORMATS.flatMap(({ host }) => host.emit.marketplace?.path ?? []);
const COMPONENTS = ['skills', 'agents', 'commands', '.mcp.json'];
const WHAT_TO_NAME = "Name a plugin's folder, a repository with a marketplace, or a file of a project's hooks.";

/** What `given` holds: a plugin, a marketplace or a project's hooks, named by its folder or by its main file. */
export async function findOrigins(
  given: string,
  projectDir: string,
  diagnostics: Diagnostic[],
): Promise<ImportSources> {
  if (!fs.existsSync(given)) throw new HookwrightError([error('missing-file', `There is no ${given}.`, WHAT_TO_NAME)]);
  const real = fs.realpathSync.native(given);
  const reader = sourceReader(projectDir, diagnostics);
  const found = fs.statSync(real).isFile() ? await fromFile(real, reader) : await fromFolder(real, reader);
  for (const origin of found.origins.filter(({ extent }) => extent === 'folder')) {
    const { root } = origin;
    const isShared = found.origins.some((other) => other !== origin && other.root === root);
    const isTop = root === projectDir || root === gitRoot(root) || (found.marketplace && root === found.dir);
    if (isShared || isTop) origin.extent = isShared ? 'shared' : 'repository';
  }
  return found;
}

async function fromFile(file: string, reader: SourceReader): Promise<ImportSources> {
  const project = projectOrigin(file, reader);
  if (project) return { dir: project.root, origins: [project] };

  const [part] = [...MANIFESTS, ...MARKETPLACES, HOOKS_PATH]
    .filter((each) => file.endsWith(path.normalize(`/${each}`)))
    .sort((one, other) => other.length - one.length);
  const dir = path.resolve(file, ...(part ?? '.').split('/').map(() => '..'));
  if (part && MARKETPLACES.includes(part)) return fromFolder(dir, reader);
  const isPluginPart = part || (path.basename(file) === 'hooks.json' && manifestsIn(dir, reader).length);
  if (isPluginPart) return { dir, origins: [pluginOrigin(dir, reader)] };

  if (reader.json(file).value.hooks !== undefined)
    return { dir, origins: [looseOrigin(reader.json(file), REFERENCE_FORMAT)] };
  const fix = 'Name the file that has the hooks; it may be settings.local.json.';
  throw new HookwrightError([error('nothing-to-import', 'There is no "hooks" key.', fix, reader.json(file).at())]);
}

async function fromFolder(dir: string, reader: SourceReader): Promise<ImportSources> {
  const has = (file: string) => fs.existsSync(path.join(dir, file));
  const marketplaces = marketplacesIn(dir, reader);
  if (marketplaces.length) return fromMarketplaces(marketplaces, dir, reader);

  const plugin = () => ({ dir, origins: [withCopies(dir, undefined, [], copiesBelow(dir), reader)] });
  if (manifestsIn(dir, reader).length) return plugin();
  const project = projectOrigin(dir, reader);
  // A plugin needs no manifest, and its repository may have hooks for those who work on it.
  if (has(HOOKS_PATH) && !(project && isInside(project.root, dir))) return plugin();
  if (project) return { dir, origins: [project] };
  const loose = ['hooks.json', 'settings.json'].find(has);
  if (loose) return fromFile(path.join(dir, loose), reader);
  if (COMPONENTS.some(has)) return plugin();
  const message = `${dir} holds no Claude Code plugin, marketplace or settings, nor those of another host.`;
  throw new HookwrightError([error('nothing-to-import', message, WHAT_TO_NAME)]);
}

async function fromMarketplaces(
  marketplaces: Marketplace[],
  dir: string,
  reader: SourceReader,
): Promise<ImportSources> {
  const byName = new Map<unknown, LocalListing[]>();
  const remotes = await remotesOf(dir);
  for (const [index, marketplace] of marketplaces.entries()) {
    const list = () => localListings(marketplace, dir, remotes, reader);
    const listings = index ? reader.leniently(list) : list();
    for (const listing of listings) {
      const name = listing.entry.name ?? listing.root;
      byName.set(name, [...(byName.get(name) ?? []), listing]);
    }
  }
  const copies = copiesBelow(dir);
  const origins = [...byName.values()].flatMap(([first, ...others]) =>
    first ? withCopies(first.root, first, others, copies, reader) : [],
  );

  const [top] = manifestsIn(dir, reader);
  if (top && !origins.some(({ root }) => root === dir)) {
    const listed = origins.find(({ manifest }) => manifest.name === top.file.value.name);
    if (listed) {
      const message = `This manifest is passed over, as the marketplace installs the plugin from ${relativePath(dir, listed.root)}.`;
      reader.diagnostics.push(warning('not-imported', message, 'Remove it, if nothing else reads it.', top.file.at()));
    } else origins.unshift(withCopies(dir, undefined, [], copies, reader));
  }
  const { file } = marketplaces[0] as Marketplace;
  if (origins.length) return { dir, origins, marketplace: file };
  const message = `${file.at().file} lists no plugin of its own.`;
  throw new HookwrightError([error('nothing-to-import', message, 'Import each plugin from a clone of its own.')]);
}

/** A plugin with its copies in other folders: those that other hosts' marketplaces list, and those with its name. */
function withCopies(
  root: string,
  listing: LocalListing | undefined,
  otherListings: LocalListing[],
  unlisted: Twin[],
  reader: SourceReader,
): Origin {
  const listed = otherListings.flatMap(({ root: copy, format }) => {
    const manifests = copy === root ? [] : manifestsIn(copy, reader);
    // Other hosts fall back on Claude's manifest.
    const manifest = manifests.find((each) => each.format === format) ?? manifests[0];
    return manifest ? { ...manifest, format } : [];
  });
  const name = listing?.entry.name ?? manifestsIn(root, reader)[0]?.file.value.name;
  const named = unlisted.filter(({ file }) => name && file.value.name === name);
  return pluginOrigin(root, reader, listing, [...listed, ...named]);
}

/** The manifests for other hosts than Claude in the folders below `dir`. */
function copiesBelow(dir: string): Twin[] {
  const ignore = ['**/{node_modules,.git,test,tests,fixtures,examples,templates}/**'];
  return SOURCE_FORMATS.filter((format) => format !== REFERENCE_FORMAT).flatMap((format) =>
    format.manifests.flatMap((manifest) => {
      const globs = ['*', '*/*', '*/*/*'].map((folder) => `${folder}/${manifest}`);
      return fg
        .sync(globs, { cwd: dir, ignore, followSymbolicLinks: false, suppressErrors: true })
        .sort()
        .flatMap((match) => {
          const file = readJsonIfValid(path.join(dir, match), dir);
          return file ? { format, root: path.join(dir, match.slice(0, -manifest.length - 1)), file } : [];
        });
    }),
  );
}
