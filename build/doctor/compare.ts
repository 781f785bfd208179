// This file ships inside hooks, as part of `hookwright/installs`, so it must stay small and run on Node 18.

import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { asList, readRecord } from '../adapter/installs/records.ts';
import { HOOKS_PATH } from '../adapter/manifest.ts';
import type { JsonObject } from '../model/hook.ts';
import { HOOK_LIST_PATH, type HookList, shortKey } from '../model/hook-list.ts';
import { asObject, isObject } from '../model/json.ts';
import { RUNTIME_DIR } from '../model/plugin.ts';
import type { HookRow, Table } from '../model/protocol.ts';
import { CACHE } from '../source/files/left-out.ts';
import { wiringsOf } from './wiring.ts';

const SHOWN = 4;
const MAX_FILES = 20_000;
// Some hosts clone a plugin, or install its packages.
const NOT_OURS = /^(\.git|node_modules)(\/|$)/;

/** A plugin's files, by their paths in it. A file is read only when it is needed. */
export type Tree = Map<string, () => Buffer | undefined>;

/** How an installed copy differs. All but `files` hold hook ids. */
export interface Drift {
  /** It has no list of hooks, so hookwright did not build it. */
  foreign: boolean;
  missing: string[];
  extra: string[];
  /** In its list, but its manifest never starts them. */
  unwired: string[];
  changed: string[];
  files: string[];
}

/** Compares by hooks and content. Versions, JSON layout and what the host adds do not count. Undefined if they agree. */
export function compareCopy(installed: Tree, built: Tree, bookkeeping?: RegExp): Drift | undefined {
  const [have, want] = [hookListOf(installed), hookListOf(built)];
  const added = [...installed.keys()].filter(
    (file) => !built.has(file) && !NOT_OURS.test(file) && !bookkeeping?.test(file),
  );
  const differing = [...built.keys()].filter((file) => !isSame(file, installed, built, [have.version, want.version]));
  const files = [...differing, ...added].filter((file) => !CACHE.test(file)).sort();
  if (!files.length) return undefined;

  const theirs = new Map(have.hooks.map((hook) => [hook.id, hook]));
  const ours = new Set(want.hooks.map((hook) => hook.id));
  const shared = want.hooks.filter((hook) => theirs.has(hook.id));
  // A host may keep its entries in the plugin's manifest, which is at its root.
  const listsEntries = (file: string) => /^[^/]+\.json$/.test(file) && wiringsByKey(built, file).size > 0;
  const hooksPath = built.has(HOOKS_PATH) ? HOOKS_PATH : ([...built.keys()].find(listsEntries) ?? HOOKS_PATH);
  const [wired, expected] = [wiringsByKey(installed, hooksPath), wiringsByKey(built, hooksPath)];
  const unwired = shared.filter(({ id }) =>
    theirs
      .get(id)
      ?.entries.map(shortKey)
      .some((key) => expected.has(key) && !wired.has(key)),
  );

  const edited = new Set(differing);
  const rebuilt = (hook: Listed) => theirs.get(hook.id)?.hash !== hook.hash;
  // Handlers of one event share a bundle. A difference that the lists do not explain can be in any of them.
  const explained = new Set(
    [...want.hooks.filter(rebuilt), ...have.hooks.filter(({ id }) => !ours.has(id))].map(codeOf),
  );
  const changed = shared.filter(
    (hook) =>
      rebuilt(hook) ||
      (edited.has(codeOf(hook)) && !explained.has(codeOf(hook))) ||
      hook.entries
        .map(shortKey)
        .some((key) => wired.has(key) && wired.get(key)?.matcher !== expected.get(key)?.matcher && !explained.size),
  );
  const ids = (hooks: Listed[]) => hooks.map((hook) => hook.id);
  return {
    foreign: !installed.has(HOOK_LIST_PATH),
    missing: ids(want.hooks.filter((hook) => !theirs.has(hook.id))),
    extra: ids(have.hooks.filter((hook) => !ours.has(hook.id))),
    unwired: ids(unwired),
    changed: ids(changed),
    files,
  };
}

export function describeDrift({ foreign, missing, extra, unwired, changed, files }: Drift): string {
  if (foreign) return 'it is gone, or hookwright did not build it';
  const hooks = { missing, 'left over': extra, 'not in the manifest': unwired, changed };
  const named = Object.entries(hooks).flatMap(([says, ids]) => (ids.length ? `${shortList(ids)} ${says}` : []));
  return named.length ? named.join('; ') : `the difference is in ${shortList(files)}`;
}

/** Names come from files, so each is quoted and bounded. */
export function shortList(names: string[]): string {
  const shown = names.slice(0, SHOWN).map((name) => JSON.stringify(String(name).slice(0, 80)));
  return shown.join(', ') + (names.length > SHOWN ? ` and ${names.length - SHOWN} more` : '');
}

/** Links are not followed into folders, and a folder that cannot be read is empty. */
export function readTree(dir: string): Tree {
  const tree: Tree = new Map();
  const folders = [''];
  for (const folder of folders) {
    if (tree.size + folders.length > MAX_FILES) break;
    for (const entry of entriesOf(path.join(dir, folder))) {
      const file = folder + entry.name;
      if (!entry.isDirectory()) tree.set(file, () => readRecord(path.join(dir, file), undefined, 2 ** 30));
      else if (file !== '.git') folders.push(`${file}/`);
    }
  }
  return tree;
}

type Listed = HookList['hooks'][number];

export function hookListOf(tree: Tree): Pick<Partial<HookList>, 'version'> & { hooks: Listed[] } {
  const list = jsonIn(tree, HOOK_LIST_PATH) ?? {};
  const hooks = asList(list.hooks).map((hook) => ({ ...asObject(hook), entries: asList(asObject(hook).entries) }));
  return { version: list.version as string | undefined, hooks: hooks as Listed[] };
}

/** The file that holds a hook's code, or '' if it has none. */
export const codeOf = ({ kind, event, source }: Listed): string =>
  kind === 'handler' ? `${RUNTIME_DIR}/handlers/${event}.cjs` : (source ?? '');

export const wiringsByKey = (tree: Tree, hooksPath: string): Map<string | undefined, JsonObject> =>
  new Map(wiringsOf(jsonIn(tree, hooksPath) ?? {}).map(({ key, fields }) => [key, fields]));

function isSame(file: string, installed: Tree, built: Tree, versions: unknown[]): boolean {
  const [have, want] = [installed.get(file)?.(), built.get(file)?.()];
  if (!have || !want) return have === want;
  if (have.equals(want)) return true;
  const [one, other] = [installed, built].map((tree, side) => {
    const json = file.endsWith('.json') ? jsonIn(tree, file) : undefined;
    return json && json.version === versions[side] ? { ...json, version: undefined } : json;
  });
  return one !== undefined && isDeepStrictEqual(one, other);
}

/** Strict, as hosts are with a manifest. */
function jsonIn(tree: Tree, file: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(String(tree.get(file)?.()));
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function entriesOf(dir: string): fs.Dirent[] {
  try {
    return fs.readdirSync(dir, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The hooks in a copy's dispatcher, read as data: its code is not run. */
export function hookRowsOf(tree: Tree): HookRow[] {
  try {
    const text = String(tree.get(`${RUNTIME_DIR}/dispatch.cjs`)?.());
    const table: Table = JSON.parse(/^const table = (\{$.*?^\});/ms.exec(text)?.[1] ?? '');
    return Object.values(table.entries).flatMap((entry) => entry.hooks);
  } catch {
    return [];
  }
}
