import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { isInside } from '../../util/paths.ts';
import type { JsonFile } from './json-file.ts';
import type { HookMap, Origin } from './origin.ts';
import type { SourceReader } from './reader.ts';

/** The hooks that a project has for the first host that has any. `given` is the project, or a part of that host's folder. */
export function projectOrigin(given: string, reader: SourceReader): Origin | undefined {
  for (const format of SOURCE_FORMATS) {
    const { folder } = format.project;
    const nearby = [folder, '.', '..', '../..', '../../..'].map((each) => path.join(given, each));
    const root = nearby.find((each) => path.basename(each) === folder && fs.existsSync(each));
    const isWanted = (file: string) => isInside(given, file);
    const maps = root ? projectHooksIn(root, reader, isWanted) : [];
    if (maps.length) return originOf(maps, 'settings');
  }
  return undefined;
}

/** The hooks of a folder such as `.claude`. None for a folder with any other name. */
export function projectHooksIn(root: string, reader: SourceReader, isWanted = (_file: string) => true): HookMap[] {
  const format = SOURCE_FORMATS.find(({ project }) => project.folder === path.basename(root));
  if (!format) return [];
  const files = fg.sync(format.project.files, { cwd: root, suppressErrors: true }).map((file) => path.join(root, file));
  const withHooks = files
    .sort()
    .filter(isWanted)
    .map(reader.json)
    .filter(({ value }) => value.hooks !== undefined);
  return withHooks.map((file) => mapOf(file, root, format));
}

/** A file of a project's hooks that is not at a host's usual path. */
export function looseOrigin(file: JsonFile, fallback: SourceFormat): Origin {
  const root = path.dirname(file.absolute);
  const format = SOURCE_FORMATS.find(({ project }) => project.folder === path.basename(root)) ?? fallback;
  // A folder with a hooks.json is there to be copied into projects, whole.
  const isBundle = path.basename(file.absolute) === 'hooks.json' && !path.basename(root).startsWith('.');
  return originOf([mapOf(file, root, format)], isBundle ? 'folder' : 'settings');
}

/** The project whose hooks are in `root`. */
export const projectOf = (root: string): string => (path.basename(root).startsWith('.') ? path.dirname(root) : root);

const mapOf = (file: JsonFile, root: string, format: SourceFormat): HookMap => ({
  file,
  key: ['hooks'],
  events: file.value.hooks,
  root,
  inProject: true,
  readers: [format],
});

function originOf(hookMaps: HookMap[], extent: Origin['extent']): Origin {
  const { root, file, readers } = hookMaps[0] as HookMap;
  const manifest = { name: path.basename(projectOf(root)) };
  return {
    root,
    extent,
    format: readers[0] as SourceFormat,
    manifest,
    isPlugin: false,
    at: file.at(),
    hookMaps,
    twins: [],
  };
}
