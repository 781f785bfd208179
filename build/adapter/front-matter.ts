import { dump, load } from 'js-yaml';
import type { JsonObject } from '../model/hook.ts';
import { asObject } from '../model/json.ts';

export interface Page {
  fields: JsonObject;
  body: string;
  /** False if the front matter is not valid YAML at the file's very start, so that not every host would read it. */
  strict: boolean;
}

const BOM = '\uFEFF';
const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/;

/** Reads Markdown with front matter as leniently as Claude does: `description: Use when: …` is text. */
export function readPage(text: string): Page {
  const [whole = '', head = ''] = FRONT_MATTER.exec(text) ?? [];
  const body = text.slice(whole.length);
  const fields = parse(head);
  if (fields) return { fields, body, strict: !whole.startsWith(BOM) };
  const entries = head.split(/^(?=[a-z][\w-]*:(?: |$))/m).map((entry) => {
    const [, key, value = ''] = /^([\w-]+):(.*)/s.exec(entry) ?? [];
    return parse(entry) ?? (key ? { [key]: value.trim() } : {});
  });
  return { fields: Object.assign({}, ...entries), body, strict: false };
}

export const writePage = ({ fields, body }: Omit<Page, 'strict'>): string =>
  Object.keys(fields).length ? `---\n${dump(fields, { lineWidth: -1, skipInvalid: true })}---\n${body}` : body;

/** The names in a field that may be a list, or text with commas or spaces. */
export const namesIn = (value: unknown): string[] =>
  [value ?? []]
    .flat()
    .join(' ')
    .match(/[^\s,]+/g) ?? [];

function parse(yaml: string): JsonObject | undefined {
  try {
    return /^[ \t]*[^#\s]/m.test(yaml) ? asObject(load(yaml)) : {};
  } catch {
    return undefined;
  }
}
