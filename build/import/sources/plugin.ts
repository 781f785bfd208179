import fs from 'node:fs';
import path from 'node:path';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { REFERENCE_FORMAT, SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { error, HookwrightError, type Position } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';
import { isInside } from '../../util/paths.ts';
import type { JsonFile } from './json-file.ts';
import type { HookMap, Origin, ReadJson, Twin } from './origin.ts';
import { projectHooksIn } from './project.ts';

/** A plugin's entry in a marketplace. */
export interface Listing {
  file: JsonFile;
  index: number;
  entry: JsonObject;
}

type Key = HookMap['key'];

const LISTING_KEYS = ['source', 'category', 'tags', 'strict', 'policy'];

/** The plugin in a folder. `copies` are its twins in other folders. */
export function pluginOrigin(root: string, read: ReadJson, listing?: Listing, copies: Twin[] = []): Origin {
  const [main, ...beside] = manifestsIn(root, read);
  const format = main?.format ?? REFERENCE_FORMAT;
  const twins = [...beside];
  for (const copy of copies) if (![format, ...twins.map((twin) => twin.format)].includes(copy.format)) twins.push(copy);

  const found = [
    ...hookMapsOf({ format, root, file: main?.file }, read),
    ...(listing
      ? declaredMaps({ format, root }, listing.file, ['plugins', listing.index, 'hooks'], listing.entry.hooks, read)
      : []),
    ...twins.flatMap((twin) => hookMapsOf(twin, read)),
    ...projectHooksIn(root, read).map((map): HookMap => ({ ...map, owner: 'repository' })),
  ];
  const listed = Object.entries(listing?.entry ?? {}).filter(([key]) => !LISTING_KEYS.includes(key));
  const manifest: JsonObject = { ...Object.fromEntries(listed), ...main?.file.value };
  manifest.name ||= path.basename(root);
  const at = main?.file.at() ?? listing?.file.at('plugins', listing.index) ?? found[0]?.file.at() ?? { file: root };
  return { root, extent: 'folder', format, manifest, isPlugin: true, at, hookMaps: eachOnce(found), twins };
}

/** The manifest of each host that has one in this folder. */
export function manifestsIn(root: string, read: ReadJson): Twin[] {
  return SOURCE_FORMATS.flatMap((format) => {
    const present = format.manifests.map((file) => path.join(root, file)).find((file) => fs.existsSync(file));
    const file = present ? read(present) : undefined;
    // Other tools have a plugin.json too. Only Claude takes a manifest with no name.
    return file && (file.value.name || format === REFERENCE_FORMAT) ? { format, root, file } : [];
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

interface Reader {
  format: SourceFormat;
  root: string;
}

/** The hooks that one host loads. */
function hookMapsOf({ file, ...reader }: Reader & { file?: JsonFile }, read: ReadJson): HookMap[] {
  const { format, root } = reader;
  const declared = file ? declaredMaps(reader, file, ['hooks'], file.value.hooks, read) : [];
  if (declared.length && !format.addsDeclaredHooks) return declared;
  const usual = format.hookFiles.map((each) => path.join(root, each)).find((each) => fs.existsSync(each));
  return usual ? [fileMap(reader, read(usual)), ...declared] : declared;
}

/** A manifest's `hooks` is a path, a map of events, such a map under a further `hooks`, or a list of these. */
function declaredMaps(reader: Reader, file: JsonFile, key: Key, declared: unknown, read: ReadJson): HookMap[] {
  if (declared === undefined) return [];
  if (Array.isArray(declared))
    return declared.flatMap((each, index) => declaredMaps(reader, file, [...key, index], each, read));
  if (typeof declared === 'string') return [fileMap(reader, read(pathInside(reader.root, declared, file.at(...key))))];
  if (isObject(declared) && 'hooks' in declared)
    return declaredMaps(reader, file, [...key, 'hooks'], declared.hooks, read);
  return [{ file, key, events: declared, root: reader.root, inProject: false, readers: [reader.format] }];
}

function fileMap({ format, root }: Reader, file: JsonFile): HookMap {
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
