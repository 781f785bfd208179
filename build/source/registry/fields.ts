import type * as z from 'zod/mini';
import { type Diagnostic, error } from '../../model/diagnostic.ts';
import { isObject } from '../../model/json.ts';
import type { Locate } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { suggest } from '../../util/suggest.ts';

type Issue = z.core.$ZodIssue;
export type Fields<Shape extends z.core.$ZodShape> = { [Key in keyof Shape]?: z.output<Shape[Key]> };

/**
 * Parses each key of a mapping on its own and leaves out the bad ones, so that later checks still see the rest
 * and one run can report everything. A key with no value counts as absent.
 */
export function parseFields<Shape extends Record<string, z.ZodMiniType>>(
  shape: Shape,
  value: unknown,
  at: Locate,
  diagnostics: Diagnostic[],
): Fields<Shape> {
  if (!isObject(value)) {
    diagnostics.push(
      error('bad-value', `Expected keys and values here, not ${show(value)}.`, 'Write it as `key: value` lines.', at()),
    );
    return {};
  }
  const fields: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) {
    const schema = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!schema) {
      // Inside braces, a comma ends a value, and the rest becomes a key with none.
      const comma = item === null ? ' If it follows a comma in some text, put that text in quotes.' : '';
      const isStrayHook = 'hooks' in shape && isObject(item) && 'event' in item;
      const fix = isStrayHook
        ? 'It looks like a hook: indent it under `hooks:`.'
        : suggest(key, Object.keys(shape)) + comma;
      diagnostics.push(error('unknown-key', `Unknown key "${key}".`, fix, at(key)));
    } else if (item !== null) {
      const parsed = schema.safeParse(item, { reportInput: true });
      if (parsed.success) fields[key] = parsed.data;
      else diagnostics.push(...parsed.error.issues.flatMap((issue) => explain(issue, [key], at)));
    }
  }
  for (const key of requiredKeysOf(shape)) {
    if ((value[key] ?? undefined) === undefined) {
      diagnostics.push(error('missing-key', `The key "${key}" is missing.`, `Add \`${key}:\` with a value.`, at()));
    }
  }
  return fields as Fields<Shape>;
}

const requiredKeysOf = memoize(
  (shape: Record<string, z.ZodMiniType>) => Object.keys(shape).filter((key) => shape[key]?._zod.optin === undefined),
  new WeakMap(),
);

const KINDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'keys and values',
  record: 'keys and values',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

function explain(issue: Issue, above: (string | number)[], at: Locate): Diagnostic[] {
  const path = [...above, ...(issue.path as (string | number)[])];
  const name = path.join('.');
  const bad = (fix: string, code = 'bad-value') => [
    error(code, `${name} cannot be ${show(issue.input)}.`, fix, at(...path)),
  ];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) =>
        error('unknown-key', `Unknown key "${key}" in ${name}.`, own(issue) ?? 'Remove it.', at(...path, key)),
      );
    case 'invalid_key':
      return issue.issues.flatMap((inner) => explain({ ...inner, input: path.at(-1) } as Issue, path, at));
    case 'invalid_value':
      return bad(
        suggest(String(issue.input), issue.values.map(String)),
        path[0] === 'event' ? 'unknown-event' : 'bad-value',
      );
    case 'invalid_union': {
      // Of the union's alternatives, the one whose type matches the value has the useful error.
      const isOtherType = (each: Issue) =>
        !each.path.length &&
        (each.code === 'invalid_type' || (each.code === 'invalid_value' && Array.isArray(issue.input)));
      const closest = issue.errors.find((list) => !list.some(isOtherType));
      const kinds = issue.errors.flat().map((each) => KINDS[(each as { expected?: string }).expected ?? '']);
      return closest ? closest.flatMap((inner) => explain(inner, path, at)) : bad(`Give ${kinds.join(', or ')}.`);
    }
    case 'invalid_type':
      if (issue.input === undefined) return [error('missing-key', `${name} is missing.`, 'Add it.', at(...path))];
      return bad(
        own(issue) ??
          `Give ${KINDS[issue.expected] ?? issue.expected}${issue.expected === 'string' ? ', in quotes if need be' : ''}.`,
      );
    default:
      return bad(
        own(issue) ?? (issue.code === 'too_small' ? 'Give a value that is not empty.' : 'Give a valid value.'),
      );
  }
}

/** The schema's own wording, where it has one. */
const own = ({ message }: Issue) => (message === 'Invalid input' ? undefined : message);

function show(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return value === null ? 'empty' : text.length > 60 ? `${text.slice(0, 60)}…` : text;
}
