import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, parseLooseJson } from '../../model/json.ts';
import type { InstalledCopy, Machine } from './types.ts';

const MAX_RECORD_BYTES = 16 * 1024 * 1024;

export const thisMachine = (project: string): Machine => ({
  home: os.homedir(),
  env: process.env,
  project,
  unreadable: new Set(),
});

/** Undefined if there is no such file. A cloned repository can put a link to a device at any path, so only files count. */
export function readRecord(file: string, machine?: Machine, maxBytes = MAX_RECORD_BYTES): Buffer | undefined {
  try {
    const stats = fs.statSync(file);
    if (stats.isFile() && stats.size <= maxBytes) return fs.readFileSync(file);
  } catch (cause) {
    if (isAbsence(cause)) return undefined;
  }
  return void machine?.unreadable.add(file);
}

const isAbsence = (cause: unknown) => ['ENOENT', 'ENOTDIR'].includes((cause as NodeJS.ErrnoException).code ?? '');

/** Empty if the file is absent or unreadable. */
export function readParsed(file: string, parse: (bytes: Buffer) => unknown, machine?: Machine): JsonObject {
  const bytes = readRecord(file, machine);
  try {
    return bytes ? asObject(parse(bytes)) : {};
  } catch {
    machine?.unreadable.add(file);
    return {};
  }
}

export const readJson = (file: string, machine?: Machine): JsonObject => readParsed(file, parseLooseJson, machine);

/** The object that these keys lead to, or an empty one. */
export const objectAt = (value: unknown, ...keys: string[]): JsonObject =>
  keys.reduce((object, key) => asObject(object[key]), asObject(value));

export function namesIn(dir: string, machine?: Machine): string[] {
  try {
    return fs.readdirSync(dir).sort();
  } catch (cause) {
    if (!isAbsence(cause)) machine?.unreadable.add(dir);
    return [];
  }
}

export const foldersIn = (dir: string, machine?: Machine): string[] =>
  namesIn(dir, machine).filter((name) => !name.startsWith('.') && fs.existsSync(`${path.join(dir, name)}${path.sep}.`));

/** In a cache with a folder for each version, the highest that is `usable`. The cache itself, if it has none. */
export function latestVersionIn(cache: string, machine: Machine, usable = (_dir: string) => true): string {
  const versions = foldersIn(cache, machine).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return versions.map((version) => path.join(cache, version)).find(usable) ?? cache;
}

export type Replaces = (projects: InstalledCopy, users: InstalledCopy) => boolean;

/** For a host where the project's copy of a plugin runs in place of the user's own: always, or where `replaces` says so. */
export const withProjectFirst = (copies: InstalledCopy[], replaces: Replaces = () => true): InstalledCopy[] =>
  copies.map((copy) => {
    const isReplaced =
      !copy.byProject &&
      copies.some((other) => other.byProject && other.enabled && other.name === copy.name && replaces(other, copy));
    return isReplaced ? { ...copy, enabled: false } : copy;
  });

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** One map from the same key of several settings files. A later file wins. */
export const mergedSetting = (files: string[], key: string, machine: Machine): JsonObject =>
  Object.assign({}, ...files.map((file) => asObject(readJson(file, machine)[key])));

export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return path.resolve(file);
  }
}
