import fs from 'node:fs';
import path from 'node:path';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { error, HookwrightError, warning } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { git } from '../../util/git.ts';
import { isInside } from '../../util/paths.ts';
import type { JsonFile } from './json-file.ts';
import { type Listing, manifestsIn, pathInside, readEach } from './plugin.ts';
import type { SourceReader } from './reader.ts';

export interface Marketplace {
  format: SourceFormat;
  file: JsonFile;
}

/** An entry whose plugin is in the marketplace's own repository. */
export interface LocalListing extends Listing {
  format: SourceFormat;
  root: string;
}

/** The marketplace of each host that has one in this folder. */
export function marketplacesIn(dir: string, reader: SourceReader): Marketplace[] {
  return readEach(({ host }) => [host.emit.marketplace?.path ?? []].flat(), dir, reader);
}

/** The repositories that `dir` is a clone of, each as `owner/name`. */
export const remotesOf = async (dir: string): Promise<string[]> =>
  ((await git(dir, ['remote', '-v'])) ?? '').split(/\s+/).map(repositoryName);

/** The entries whose plugins are in `dir`. The others are reported. */
export function localListings(
  { format, file }: Marketplace,
  dir: string,
  remotes: string[],
  reader: SourceReader,
): LocalListing[] {
  const { plugins, metadata } = file.value;
  if (!Array.isArray(plugins))
    throw new HookwrightError([error('bad-value', '"plugins" is not a list.', 'Correct it.', file.at('plugins'))]);
  const elsewhere: unknown[] = [];
  const listings = plugins.map(asObject).flatMap((entry, index) => {
    const folder = localFolder(entry, asText(asObject(metadata).pluginRoot)) ?? ownFolder(entry, dir, remotes, reader);
    if (folder === undefined) {
      elsewhere.push(entry.name);
      return [];
    }
    const root = fs.realpathSync.native(pathInside(dir, folder, file.at('plugins', index, 'source')));
    return { format, file, index, entry, root };
  });
  if (elsewhere.length) {
    const message = `${elsewhere.length} of the plugins live in other repositories, such as ${elsewhere.slice(0, 3).join(', ')}.`;
    reader.diagnostics.push(
      warning('not-imported', message, 'Import each from a clone of its own.', file.at('plugins')),
    );
  }
  return listings;
}

/** The folder of an entry that names one by its path. */
function localFolder({ source }: JsonObject, pluginRoot = '.'): string | undefined {
  if (typeof source === 'string') return source.startsWith('.') ? source : path.join(pluginRoot, source);
  const { source: kind, url, path: folder } = asObject(source);
  if (kind === 'local') return asText(folder);
  return asText(url)?.startsWith('.') ? path.join(String(url), asText(folder) ?? '.') : undefined;
}

/** The folder of an entry that names this very repository by its URL. A fork or a download is known by the plugin's name. */
function ownFolder(
  { name, source }: JsonObject,
  dir: string,
  remotes: string[],
  reader: SourceReader,
): string | undefined {
  const { url, repo, path: written } = asObject(source);
  const folder = asText(written) ?? '.';
  const root = path.resolve(dir, folder);
  if (!isInside(dir, root) || !fs.existsSync(root)) return undefined;
  const address = asText(url ?? repo);
  const isOwn = address && remotes.includes(repositoryName(address));
  return isOwn || manifestsIn(root, reader).some(({ file }) => file.value.name === name) ? folder : undefined;
}

/** `owner/name`, from any way to write a repository's address. */
const repositoryName = (address: string): string =>
  address
    .toLowerCase()
    .replace(/(\.git)?\/?$/, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/');
