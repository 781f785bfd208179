import type { JsonObject } from './hook.ts';

const STRING = /"(?:[^"\\\n]|\\.)*"/.source;
const COMMENT = new RegExp(`(${STRING})|//.*|/\\*[^]*?\\*/`, 'g');
const TRAILING_COMMA = new RegExp(`(${STRING})|,(?=\\s*[}\\]])`, 'g');

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Objects merge key by key; any other value of `over` replaces the one below it. */
export function mergeDeep(base: JsonObject, over: JsonObject): JsonObject {
  const merged = Object.entries(over).map(([key, value]) => {
    const below = base[key];
    return [key, isObject(value) && isObject(below) ? mergeDeep(below, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** Shares strings, unlike structuredClone, so a copy of a large payload costs next to nothing. */
export function copyJson<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyJson) as T;
  if (!isObject(value)) return value;
  const copy = { ...value } as JsonObject;
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyJson(copy[key]);
  return copy as T;
}

export function someString(value: unknown, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  return typeof value === 'object' && value !== null && Object.values(value).some((item) => someString(item, test));
}

/** Pure ASCII survives any code page, and a host that decodes each pipe read on its own. */
export const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u007f-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** JSON as people save it, with a BOM, comments and trailing commas, for code that ships and so has no parser. */
export function parseLooseJson(bytes: Uint8Array): unknown {
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  return JSON.parse(text.replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1').trim() || '{}');
}

/** Undefined for any text but one JSON object. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
