import type { JsonObject } from '../model/hook.ts';
import { hashOf } from '../plan/hash.ts';
import type { SharedFile } from '../plan/types.ts';

const FIELD_HASH_LENGTH = 8;

/** A short hash for each field of an entry, joined by dots. Layout and the order of keys do not change it. */
export const fingerprintOf = (entry: JsonObject): string =>
  fieldsOf(entry, [])
    .map((field) => hashOf(field).slice(0, FIELD_HASH_LENGTH))
    .sort()
    .join('.');

export const entriesIn = (shared: SharedFile, value: JsonObject | undefined): JsonObject[] =>
  value ? shared.entries(value) : [];

/** The entries that the source gives this file, whatever else the user keeps in it. */
export const plannedEntries = (shared: SharedFile): JsonObject[] =>
  entriesIn(shared, shared.update(undefined, { force: false, owns: () => false, wrote: () => false, diagnostics: [] }));

/**
 * Whether builds wrote all of these entries. Each record is the fingerprints that one build left in the file.
 * Several records mean a merge, and git merges by line, so an entry may then have fields from each.
 */
export function areRecorded(fingerprints: string[], records: string[][]): boolean {
  const partsOf = (list: string[]) => (records.length > 1 ? list.flatMap((each) => each.split('.')) : list);
  const known = new Set(partsOf(records.flat()));
  return partsOf(fingerprints).every((part) => known.has(part));
}

function fieldsOf(value: unknown, keys: string[]): string[] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value === null) return [JSON.stringify([keys, value])];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, [...keys, key]));
}
