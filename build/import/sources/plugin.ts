import fs from 'node:fs';
import path from 'node:path';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { REFERENCE_FORMAT, SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { error, HookwrightError, type Position } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';
import { isInside } from '../../util/paths.ts';
import type { JsonFile } from './json-file.ts';
import type { HookMap, Origin, Twin } from './origin.ts';
import { projectHooksIn } from './project.ts';
import type { SourceReader } from './reader.ts';

/** A plugin's entry in a marketplace. */
export interface Listing {
  file: JsonFile;
  index: number;
  entry: JsonObject;
}

type Key = HookMap['key'];

const LISTING_KEYS = ['source', 'category', 'tags', 'strict', 'policy'];

/** The plugin in a folder. `copies` are its twins in other folders. */
export function pluginOrigin(root: string, reader: SourceReader, listing?: Listing, copies: Twin[] = []): Origin {
  const [main, ...beside] = manifestsIn(root, reader);
  const format = main?.format ?? REFERENCE_FORMAT;
  const twins = [...beside];
  for (const copy of copies) if (![format, ...twins.map((twin) => twin.format)].includes(copy.format)) twins.push(copy);

  const extra = (read: () => HookMap[]) => reader.leniently(read).map((map): HookMap => ({ ...map, isExtra: true }));
  const found = [
    ...hookMapsOf({ format, root, file: main?.file }, reader),
    ...(listing
      ? declaredMaps({ format, root }, listing.file, ['plugins', listing.index, 'hooks'], listing.entry.hooks, reader)
      : []),
    ...twins.flatMap((twin) => extra(() => hookMapsOf(twin, reader))),
    ...extra(() => projectHooksIn(root, reader).map((map) => ({ ...map, owner: 'repository' }))),
  ];
  const listed = Object.entries(listing?.entry ?? {}).filter(([key]) => !LISTING_KEYS.includes(key));
  const manifest: JsonObject = { ...Object.fromEntries(listed), ...main?.file.value };
  manifest.name ||= path.basename(root);
  const at = main?.file.at() ?? listing?.file.at('plugins', listing.index) ?? found[0]?.file.at() ?? { file: root };
  return { root, extent: 'folder', format, manifest, isPlugin: true, at, hookMaps: eachOnce(found), twins };
}

/** The manifest of each host that has one in this folder. */
export function manifestsIn(root: string, reader: SourceReader): Twin[] {
  // Other tools have a plugin.json too. Only Claude takes a manifest with no name.
  return readEach(({ manifests }) => manifests, root, reader)
    .filter(({ format, file }) => file.value.name || format === REFERENCE_FORMAT)
    .map((found) => ({ ...found, root }));
}

/** For each host, the first of its paths that is in `dir`. Only a fault in the first host's stops the import. */
export function readEach(pathsOf: (format: SourceFormat) => string[], dir: string, reader: SourceReader) {
  const present = SOURCE_FORMATS.flatMap((format) => {
    const absolute = pathsOf(format)
      .map((file) => path.join(dir, file))
      .find((file) => fs.existsSync(file));
    return absolute ? { format, absolute } : [];
  });
  return present.flatMap(({ format, absolute }, index) => {
    const read = () => [{ format, file: reader.json(absolute) }];
    return index ? reader.leniently(read) : read();
  });
}

/** A path that a manifest names. Throws unless it exists inside `dir`. */
export function pathInside(dir: string, written: string, at: Position): string {
  const absolute = path.resolve(dir, written);
  if (!fs.existsSync(absolute))
    throw new HookwrightError([error('missing-file', `There is no "${written}".`, 'Correct the path.', at)]);
  if (isInside(dir, fs.realpathSync.native(absolute))) return absolute;
  throw new HookwrightError([error('outside-plugin', `"${written}" leads out of ${dir}.`, 'Move it inside.', at)]);
}

interface Loader {
  format: SourceFormat;
  root: string;
}

/** The hooks that one host loads. */
function hookMapsOf({ file, ...loader }: Loader & { file?: JsonFile }, reader: SourceReader): HookMap[] {
  const { format, root } = loader;
  const declared = file ? declaredMaps(loader, file, ['hooks'], file.value.hooks, reader) : [];
  if (declared.length && !format.addsDeclaredHooks) return declared;
  const usual = format.hookFiles.map((each) => path.join(root, each)).find((each) => fs.existsSync(each));
  return usual ? [fileMap(loader, reader.json(usual)), ...declared] : declared;
}

/** A manifest's `hooks` is a path, a map of events, such a map under a further `hooks`, or a list of these. */
function declaredMaps(loader: Loader, file: JsonFile, key: Key, declared: unknown, reader: SourceReader): HookMap[] {
  if (declared === undefined) return [];
  if (Array.isArray(declared))
    return declared.flatMap((each, index) => declaredMaps(loader, file, [...key, index], each, reader));
  if (typeof declared === 'string')
    return [fileMap(loader, reader.json(pathInside(loader.root, declared, file.at(...key))))];
  if (isObject(declared) && 'hooks' in declared)
    return declaredMaps(loader, file, [...key, 'hooks'], declared.hooks, reader);
  return [{ file, key, events: declared, root: loader.root, inProject: false, readers: [loader.format] }];
}

function fileMap({ format, root }: Loader, file: JsonFile): HookMap {
  const wrapped = ['hooks', 'modules', 'description'].some((key) => key in file.value);
  const events = wrapped ? (file.value.hooks ?? {}) : file.value;
  return { file, key: wrapped ? ['hooks'] : [], events, root, inProject: false, readers: [format] };
}

/** Several hosts may load one file, and a manifest may name the file that is loaded anyway. */
function eachOnce(maps: HookMap[]): HookMap[] {
  const distinct = new Map<string, HookMap>();
  for (const map of maps) {
    const identity = JSON.stringify([map.file.absolute, map.key]);
    const first = distinct.get(identity);
    if (first) first.readers.push(...map.readers);
    else distinct.set(identity, map);
  }
  return [...distinct.values()];
}
