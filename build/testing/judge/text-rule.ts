import type { TextRule } from '../cases/schema.ts';
import { withForwardSlashes } from '../windows.ts';

const SHOWN = 300;

export const quote = (text: string): string => JSON.stringify(text.length > SHOWN ? `${text.slice(0, SHOWN)}…` : text);

/** How the text breaks the rule, as the end of a sentence. Undefined if it holds. */
export function breach(rule: TextRule, written: string): string | undefined {
  const text = withForwardSlashes(written);
  const actual = text ? `it was ${quote(text)}` : 'there was none';
  if (typeof rule === 'boolean')
    return rule === (text !== '') ? undefined : `was ${rule ? '' : 'not '}expected, but ${actual}`;
  const { contains, lacks, matches, equals, maxLength } =
    typeof rule === 'string' || Array.isArray(rule) ? { ...NONE, contains: rule } : rule;
  const missing = [contains ?? []].flat().find((part) => !text.includes(part));
  if (missing) return `should contain ${quote(missing)}, but ${actual}`;
  const present = [lacks ?? []].flat().find((part) => text.includes(part));
  if (present) return `should lack ${quote(present)}, but ${actual}`;
  if (matches && !new RegExp(matches).test(text)) return `should match /${matches}/, but ${actual}`;
  if (equals !== undefined && text !== equals) return `should be ${quote(equals)}, but ${actual}`;
  if (text.length > (maxLength ?? text.length))
    return `should have at most ${maxLength} characters, but had ${text.length}`;
  return undefined;
}

const NONE: Exclude<TextRule, boolean | string | string[]> = {};
