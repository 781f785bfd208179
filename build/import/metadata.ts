import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SourceFormat } from '../adapter/source-format.ts';
import { REFERENCE_FORMAT } from '../hosts/source-formats.ts';
import { type Diagnostic, warning } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { asObject, asText, isObject } from '../model/json.ts';
import { isLeftOut } from '../source/files/left-out.ts';
import { registryShape } from '../source/registry/schema.ts';
import { isInside } from '../util/paths.ts';
import { slug, unique } from './hooks/ids.ts';
import { optionsFor, orNothing } from './options.ts';
import { portableServers, serversIn } from './servers.ts';
import { type JsonFile, readJsonIfValid } from './sources/json-file.ts';
import type { Origin, Twin } from './sources/origin.ts';
import { PAGE_KINDS, pathsAt } from './sources/pages.ts';

const FIRST_VERSION = '0.1.0';
const SHARED = ['description', 'author', 'homepage', 'repository', 'license', 'keywords'] as const;
const GENERATED = ['name', 'version', 'hooks', '$schema'];
const REFERENCE = REFERENCE_FORMAT.host.name;

export interface ImportedMetadata {
  meta: JsonObject & { name: string; version: string };
  options?: JsonObject;
  /** By host, the fields that the registry has no key for, or would refuse. */
  manifest: Record<string, JsonObject>;
  /** Files to add to the plugin from its hand-kept copies: the path of each in the plugin, and where it is now. */
  borrowed: Map<string, string>;
}

/** A plugin's manifests as the registry's keys. `taken` holds the names of the plugins before it. */
export function metadataFor(origin: Origin, taken: Set<string>, diagnostics: Diagnostic[]): ImportedMetadata {
  const { format, root } = origin;
  const meta: ImportedMetadata['meta'] = {
    name: nameFor(origin, taken, diagnostics),
    version: versionOf(origin, diagnostics),
  };
  const fields = without(origin.manifest, GENERATED);
  for (const key of SHARED) {
    if (!registryShape[key].safeParse(fields[key]).success) continue;
    meta[key] = fields[key];
    delete fields[key];
  }
  const { options, rest } = optionsFor(fields.userConfig);
  const own = { ...without(fields, ['userConfig']), ...(rest !== undefined && { userConfig: rest }) };

  const manifest: Record<string, JsonObject> = { [format.host.name]: own };
  if (format !== REFERENCE_FORMAT && origin.isPlugin) {
    // Every host's components are made from those that Claude's manifest names.
    const pages = PAGE_KINDS.filter((kind) => kind in own && !isUsualPath(kind, fields[kind]));
    const mcpServers = portableServers(origin);
    manifest[REFERENCE] = {
      ...Object.fromEntries(pages.map((kind) => [kind, fields[kind]])),
      ...(mcpServers && { mcpServers }),
    };
    manifest[format.host.name] = withContextNamed(format, without(own, [...PAGE_KINDS, 'mcpServers']), root);
  }
  const borrowed = origin.twins.flatMap((twin) => {
    const { name, title } = twin.format.host;
    manifest[name] = twinFields(twin, origin);
    if (twin.root === root) return [];
    const message = `The plugin for ${title} is built from the main one now. Of this copy, only the hooks, the manifest and the files that it names were kept.`;
    diagnostics.push(
      warning('hand-kept-copy', message, 'Move over any other file that you need, then remove it.', twin.file.at()),
    );
    return filesOnlyIn(twin, manifest[name], origin);
  });
  const filled = Object.entries(manifest).filter(([, each]) => orNothing(each));
  return { meta, options, manifest: Object.fromEntries(filled), borrowed: new Map(borrowed) };
}

/** The root registry's keys for a marketplace. */
export function marketplaceMetadata({ value, at }: JsonFile, diagnostics: Diagnostic[]) {
  const { name: written, owner, description, metadata } = value;
  const name = validName(written, 'plugins');
  if (name !== written) {
    const message = `The marketplace's name ${written ? `"${written}" is not one that every host takes` : 'is missing'}, so it is now "${name}".`;
    diagnostics.push(
      warning('renamed', message, `Users will install PLUGIN@${name}; choose it with care.`, at('name')),
    );
  }
  const about = { description, ...asObject(metadata) } as JsonObject;
  return {
    name,
    version: validVersion(about.version),
    description: asText(about.description),
    author: registryShape.author.safeParse(owner).data,
  };
}

/** The files that a host loads from a plugin as context for every session. */
export function contextFilesOf({ context }: SourceFormat, manifest: JsonObject, root: string): string[] {
  const named = context ? pathsAt(manifest[context.key] ?? context.file) : [];
  return named.filter((file) => isInside(root, path.join(root, file)) && fs.existsSync(path.join(root, file)));
}

const validName = (written: unknown, fallback: string): string =>
  registryShape.name.safeParse(written).data ?? (slug(String(written ?? '').toLowerCase()) || fallback);

/** A plugin keeps its name, since its users get updates under that name. */
function nameFor(
  { manifest: { name: written }, isPlugin, at }: Origin,
  taken: Set<string>,
  diagnostics: Diagnostic[],
): string {
  if (!isPlugin) return unique(slug(String(written).toLowerCase()) || 'plugin', taken);
  const valid = validName(written, 'plugin');
  const name = unique(valid, taken);
  if (name !== written) {
    const message = `The name "${written}" is ${name === valid ? 'not one that hosts take' : "another plugin's"}, so it is now "${name}".`;
    diagnostics.push(
      warning('renamed', message, 'It prefixes skills, commands and MCP tools; choose it with care.', at),
    );
  }
  return name;
}

function versionOf({ manifest, root, twins, isPlugin, at }: Origin, diagnostics: Diagnostic[]): string {
  if (!isPlugin) return FIRST_VERSION;
  const given = manifest.version;
  const ofPackage = readJsonIfValid(path.join(root, 'package.json'), root)?.value.version;
  const version = validVersion(given ?? ofPackage ?? twins.find(({ file }) => file.value.version)?.file.value.version);
  if (given === undefined) {
    const message = `The plugin had no version, so its users got every commit. It is now ${version}${ofPackage ? ', as in package.json' : ''}.`;
    diagnostics.push(warning('no-version', message, 'Raise it for each release, with `hookwright version`.', at));
  } else if (version !== given)
    diagnostics.push(warning('renamed', `The version "${given}" is now ${version}.`, 'Hosts need X.Y.Z.', at));
  return version;
}

function validVersion(written: unknown): string {
  const [, major, minor = 0, patch = 0] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?/.exec(String(written)) ?? [];
  return registryShape.version.safeParse(written).data ?? (major ? `${major}.${minor}.${patch}` : FIRST_VERSION);
}

/** What a twin's manifest has beyond what the build writes for its host. */
function twinFields({ format, root, file }: Twin, origin: Origin): JsonObject {
  const isRepeated = ([key, value]: [string, unknown]) =>
    isDeepStrictEqual(value, origin.manifest[key]) || (PAGE_KINDS.includes(key) && isUsualPath(key, value));
  const differing = Object.entries(without(file.value, [...GENERATED, 'mcpServers'])).filter(
    (each) => !isRepeated(each),
  );
  const fields = Object.fromEntries(differing);
  const common = serversIn(origin.manifest, origin.root);
  const ownServers = Object.entries(serversIn(file.value, root)).filter(([name]) => !(name in common));
  if (ownServers.length) fields.mcpServers = Object.fromEntries(ownServers);
  // A copy's skills, agents and commands are made from the main plugin's from now on.
  return withContextNamed(format, root === origin.root ? fields : without(fields, PAGE_KINDS), root);
}

/** The files that a copy's fields name and the main plugin lacks, such as a logo, each with the path that it has now. */
function filesOnlyIn({ root }: Twin, fields: JsonObject, origin: Origin): [string, string][] {
  const named = [...JSON.stringify(fields).matchAll(/"(?:\$\{\w+\}\/)?(\.?[\w./ @-]+)"/g)].flatMap(([, text]) =>
    pathsAt(text),
  );
  const isOwnFile = (file: string) => fs.existsSync(file) && fs.lstatSync(file).isFile() && isInside(root, file);
  return named
    .filter(
      (file) => isOwnFile(path.join(root, file)) && !isLeftOut(file) && !fs.existsSync(path.join(origin.root, file)),
    )
    .map((file) => [file, path.join(root, file)]);
}

/** A context file ships only if the manifest names it, so one with the usual name is named too. */
function withContextNamed(format: SourceFormat, fields: JsonObject, root: string): JsonObject {
  const [file] = contextFilesOf(format, fields, root);
  return format.context && file ? { [format.context.key]: file, ...fields } : fields;
}

const isUsualPath = (kind: string, field: unknown): boolean =>
  !isObject(field) && pathsAt(field).every((each) => each === kind);

const without = (fields: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
