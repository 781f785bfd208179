import type { Host } from '../../adapter/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, isObject, someString } from '../../model/json.ts';
import { pluginDir, RUNTIME_DIR } from '../../model/plugin.ts';
import type { LoadedProject } from '../../source/load.ts';
import { psQuote, shQuote } from '../../util/quote.ts';
import type { Built } from '../plugin.ts';
import type { SharedFile } from '../types.ts';
import { wrongShape } from './shapes.ts';

/** The host's settings file for the repository's own hooks. Its usual file is cleaned too when another one is named. */
export function projectWiring(host: Host, project: LoadedProject, built: Built[]): SharedFile[] {
  const format = host.emit.project;
  if (!format) return [];
  const spellings = [project.out, ...project.formerOuts]
    .map((out) => `/${pluginDir(out, host.name, '', 'project')}`)
    .flatMap((dir) => [dir, shQuote(dir).slice(1, -1), psQuote(dir).slice(1, -1)]);
  // A user's own hook may run a script from that folder, but only ours start the runtime.
  const startsRuntime = (item: unknown) =>
    someString(
      item,
      (text) => text.includes(`/${RUNTIME_DIR}/`) && spellings.some((spelling) => text.includes(spelling)),
    );
  // Anything else that names our folder, such as a permission rule, is the user's.
  const keys = Object.keys(format.settings([], ''));
  const chosen = project.projectSettings[host.name] ?? format.path;

  return [...new Set([chosen, format.path])].map((path) => {
    const parts = path === chosen ? built.map(({ wires, dir }) => format.settings(wires, dir)) : [];
    return {
      path,
      wanted: parts.length > 0,
      entries: settingsEntries,
      update(current, { wrote }) {
        // An entry that the lock records is ours, even if its command does not start our runtime or it has no command.
        const written = listItems(current, []).filter(({ entry }) => wrote(entry));
        const known = new Set(written.map(({ item }) => item));
        const isOurs = (item: unknown) => startsRuntime(item) || holdsAny(item, known);
        if (!parts.length && !keys.some((key) => isOurs(current?.[key]))) return current;
        const next = replaceOurs(current ?? {}, parts, { isOurs, path }, keys);
        if (parts.length) return { ...(!current && format.initial), ...format.header, ...next };
        return Object.keys(next).every((key) => key in { ...format.initial, ...format.header }) ? undefined : next;
      },
    };
  });
}

/** Each hook of a settings file, with its event and its group's fields. */
export const settingsEntries = (value: JsonObject): JsonObject[] => listItems(value, []).map(({ entry }) => entry);

function listItems(value: unknown, keys: string[]): { item: unknown; entry: JsonObject }[] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, inner]) => listItems(inner, [...keys, key]));
  return (Array.isArray(value) ? value : []).flatMap((listed) => {
    const { hooks, ...group } = asObject(listed);
    const at = keys.join('/');
    if (!Array.isArray(hooks)) return [{ item: listed, entry: { at, item: listed } }];
    return hooks.map((item) => ({ item, entry: { at, group, item } }));
  });
}

const holdsAny = (value: unknown, items: Set<unknown>): boolean =>
  items.has(value) ||
  (typeof value === 'object' && value !== null && Object.values(value).some((inner) => holdsAny(inner, items)));

interface WiringTarget {
  path: string;
  isOurs(item: unknown): boolean;
}

/** Puts `parts`' list items where ours were, or else last. A list or object that held only ours goes with them. */
function replaceOurs(current: JsonObject, parts: JsonObject[], wiring: WiringTarget, only?: string[]): JsonObject {
  const { isOurs, path } = wiring;
  const keys = new Set([...Object.keys(current), ...parts.flatMap(Object.keys)]);
  const entries = [...keys].flatMap((key): [string, unknown][] => {
    const value = current[key];
    const wanted = parts.flatMap((part) => (part[key] === undefined ? [] : [part[key]]));
    if (!wanted.length && (!isOurs(value) || only?.includes(key) === false)) return [[key, value]];
    const shape = wanted[0] ?? value;
    const fits = value === undefined || value === null || (isObject(shape) ? isObject(value) : Array.isArray(value));
    if (!fits && typeof shape === 'object' && shape) throw wrongShape(path, key, shape);
    if (isObject(shape)) {
      const next = replaceOurs(asObject(value), wanted.map(asObject), wiring);
      return Object.keys(next).length ? [[key, next]] : [];
    }
    if (!Array.isArray(shape)) return [[key, shape]];
    const items: unknown[] = Array.isArray(value) ? value : [];
    const first = items.findIndex(isOurs);
    const at = first < 0 ? items.length : first;
    const next = [
      ...items.slice(0, at),
      ...wanted.flat(),
      ...items.slice(at).flatMap((item) => usersPart(item, isOurs)),
    ];
    return next.length ? [[key, next]] : [];
  });
  return Object.fromEntries(entries);
}

/** A user may have added a hook of their own to one of our groups. */
function usersPart(item: unknown, isOurs: (item: unknown) => boolean): unknown[] {
  if (!isOurs(item)) return [item];
  const group = asObject(item);
  const hooks = Array.isArray(group.hooks) ? group.hooks.filter((hook) => !isOurs(hook)) : [];
  return hooks.length ? [{ ...group, hooks }] : [];
}
