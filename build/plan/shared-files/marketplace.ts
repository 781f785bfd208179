import type { Emitter } from '../../adapter/types.ts';
import { warning } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText, isObject, mergeDeep } from '../../model/json.ts';
import { BRANCH_SUBFOLDER, branchOf, isSameRepository, parseBranch } from '../../source/branches.ts';
import type { LoadedProject } from '../../source/load.ts';
import { cleanPath } from '../../util/paths.ts';
import type { Built } from '../plugin.ts';
import type { SharedContext, SharedFile } from '../types.ts';
import { wrongShape } from './shapes.ts';

const SLOT = Symbol('one of our entries');

// With these an entry can stand in for a plugin's manifest. A built plugin has its own, and Claude refuses to load both.
const MANIFEST_KEYS = ['strict', 'skills', 'agents', 'commands', 'hooks', 'mcpServers', 'lspServers', 'outputStyles'];

/** An entry is ours if it points at a folder or a branch that we build. Its other fields, and all other entries, are the user's. */
export function marketplaceFile(
  format: NonNullable<Emitter['marketplace']>,
  project: LoadedProject,
  built: Built[],
): SharedFile {
  const { path } = format;
  const entryFor = ({ host, source: { meta }, dir }: Built): JsonObject => {
    const entry = format.entry(meta, `./${dir}`);
    if (!project.branches) return entry;
    const branch = { url: project.branches.url, ref: branchOf(host.name, meta.name) };
    const source = host.packaging?.approvesGitFolder
      ? { source: 'git-subdir', ...branch, path: BRANCH_SUBFOLDER }
      : { source: 'url', ...branch };
    // The branch's own manifest gives the version. One here could run ahead of it, as the two are pushed apart.
    return { ...entry, source, version: undefined };
  };
  return {
    path,
    wanted: built.length > 0,
    // The user may add fields anywhere, so each field that we write counts on its own.
    entries({ plugins, ...header }) {
      const keys = Object.keys(format.entry(project.meta, ''));
      const ofPlugins = (Array.isArray(plugins) ? plugins.map(asObject) : []).flatMap((entry) =>
        [...keys, ...(replacesManifest(entry) ? MANIFEST_KEYS : [])]
          .filter((key) => entry[key] !== undefined)
          .map((key) => ({ plugin: entry.name, [key]: entry[key] })),
      );
      return [...eachField(header), ...ofPlugins];
    },
    update(current, context) {
      const { force, diagnostics } = context;
      const wanted = new Map(built.map((each) => [each.source.meta.name, entryFor(each)]));
      const before = current?.plugins ?? [];
      if (!Array.isArray(before)) throw wrongShape(path, 'plugins', []);
      const ours = new Map<unknown, JsonObject>();
      const slots = before.flatMap((item): unknown[] => {
        const entry = asObject(item);
        const update = wanted.get(String(entry.name));
        wanted.delete(String(entry.name));
        const isOurs = pointsAtOurs(entry, update !== undefined, project, context);
        if (isOurs || (update && force)) {
          const kept = isOurs && !replacesManifest(entry) ? entry : withoutManifestKeys(entry);
          if (update) ours.set(entry.name, { ...kept, ...update });
          return update ? [SLOT] : [];
        }
        if (update) {
          const message = `The entry "${entry.name}" is not hookwright's, so it stays, and the built plugin is not listed.`;
          diagnostics.push(
            warning('foreign-entry', message, 'Run `hookwright generate --force` to point it at the built plugin.', {
              file: path,
            }),
          );
        }
        return [item];
      });
      // Our entries take their positions in the plan's order, so that a merged file comes out like a fresh one.
      const queue = built.flatMap(({ source: { meta } }) => ours.get(meta.name) ?? wanted.get(meta.name) ?? []);
      const plugins = [...slots.map((item) => (item === SLOT ? queue.shift() : item)), ...queue];

      const header = { ...format.header(project.meta), name: project.marketplace };
      const allOurs = slots.every((item) => item === SLOT);
      if (!built.length) {
        const onlyOurs =
          allOurs && before.length > 0 && Object.keys(current ?? {}).every((key) => key === 'plugins' || key in header);
        return onlyOurs ? undefined : plugins.length === before.length ? current : { ...current, plugins };
      }
      // Installs are recorded under a marketplace's name, so one that lists other plugins keeps it.
      if (!allOurs) return { name: header.name, ...current, plugins };
      return { ...mergeDeep(current ?? {}, JSON.parse(JSON.stringify(header))), plugins };
    },
  };
}

/** `isPlanned` says that this project builds a plugin of the entry's name. */
function pointsAtOurs(
  { name, source }: JsonObject,
  isPlanned: boolean,
  { meta }: LoadedProject,
  { owns, wrote }: SharedContext,
): boolean {
  const { url, repo, ref, path } = asObject(source);
  const isOurFolder = owns(cleanPath(asText(source) ?? asText(path) ?? ''));
  const remote = asText(url ?? repo);
  if (remote === undefined) return isOurFolder;
  // Another repository that hookwright builds has folders and branches of the same names.
  const isThisRepository =
    isPlanned || wrote({ plugin: name, source }) || isSameRepository(remote, meta.repository ?? '');
  return isThisRepository && (isOurFolder || parseBranch(asText(ref) ?? '')?.plugin === name);
}

const replacesManifest = (entry: JsonObject) =>
  entry.strict === false && MANIFEST_KEYS.some((key) => key !== 'strict' && key in entry);

const withoutManifestKeys = (entry: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => !MANIFEST_KEYS.includes(key)));

const eachField = (object: JsonObject): JsonObject[] =>
  Object.entries(object).flatMap(([key, value]) =>
    isObject(value)
      ? eachField(value).map((field) => ({ [key]: field }))
      : value === undefined
        ? []
        : [{ [key]: value }],
  );
