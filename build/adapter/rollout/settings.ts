import type { JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';

const isEmpty = (value: unknown) =>
  value === undefined || ((isObject(value) || Array.isArray(value)) && !Object.keys(value).length);

/** A copy with this key set. A list or object that loses its last item goes too, and one that was empty stays. */
export function withKey(object: JsonObject, key: string, value: unknown): JsonObject {
  if (!isEmpty(value)) return { ...object, [key]: value };
  if (isEmpty(object[key])) return object;
  return Object.fromEntries(Object.entries(object).filter(([each]) => each !== key));
}

/** The list with `wanted` in place of the items that are ours. It stands where the first of those stood, or else last. */
export function replaceItems(list: unknown[], isOurs: (item: unknown) => boolean, wanted: unknown[]): unknown[] {
  const first = list.findIndex(isOurs);
  return list.filter((item) => !isOurs(item)).toSpliced(first < 0 ? list.length : first, 0, ...wanted);
}

/**
 * A new file gets the keys that the host would otherwise add at its first start, and a file that is left with only those
 * goes. One that the user made is not given them, as they may tell the host that it needs no migration.
 */
export function withHeader(before: JsonObject, after: JsonObject, header: JsonObject = {}): JsonObject {
  const hasContent = (settings: JsonObject) => Object.keys(settings).some((key) => !(key in header));
  if (hasContent(after)) return isEmpty(before) ? { ...header, ...after } : after;
  return hasContent(before) ? {} : after;
}
