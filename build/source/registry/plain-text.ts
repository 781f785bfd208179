import { EVENT_ID, type Event, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';

export interface Misread {
  offset: number;
  message: string;
}

/** Where free text stands, as the keys that lead to it, joined by slashes. */
const SHELL = /^hooks\/[^/]+\/(command(\/posix|\/windows)?|(args|env)(\/.+)?|contains)$/;
const PROSE = /^(hooks\/[^/]+\/(context|statusMessage)|description)$/;
const ARGS = /^(hooks|mcp)\/[^/]+\/(args|env)(\/.+)?$/;

/**
 * Finds the registry's unquoted text that YAML would silently read as something else.
 * It also marks a program's arguments and variables as text, so that 1.10 and 007 stay as they are written.
 */
export function guardPlainText(events: Event[], source: string): Misread[] {
  if (!/\S #|! |args|env/.test(source)) return [];
  const found: Misread[] = [];
  const open: { keys: string; isMapping: boolean; key?: string }[] = [];
  for (const event of events) {
    const parent = open.at(-1);
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const isKey = parent?.isMapping && parent.key === undefined;
    const keys = parent?.key === undefined ? (parent?.keys ?? '') : `${parent.keys && `${parent.keys}/`}${parent.key}`;
    if (parent)
      parent.key = isKey ? ('valueEnd' in event ? source.slice(event.valueStart, event.valueEnd) : '') : undefined;
    if (event.type === EVENT_ID.SCALAR) {
      if (isKey || event.style !== SCALAR_STYLE.PLAIN || event.valueStart < 0) continue;
      const message = misreading(event, source, keys);
      if (message) found.push({ offset: event.valueStart, message });
      else if (ARGS.test(keys) && /^[\w.+~-]+$/.test(source.slice(event.valueStart, event.valueEnd)))
        event.style = SCALAR_STYLE.SINGLE_QUOTED;
    } else if (event.type !== EVENT_ID.ALIAS) open.push({ keys, isMapping: event.type === EVENT_ID.MAPPING });
  }
  return found;
}

function misreading({ valueStart, valueEnd, tagStart, tagEnd }: ScalarEvent, source: string, keys: string) {
  const hasComment = source.startsWith(' #', valueEnd);
  const isNegated = tagStart >= 0 && tagEnd - tagStart === 1;
  if (!(hasComment || isNegated) || !(SHELL.test(keys) || PROSE.test(keys))) return undefined;
  if (isNegated) return 'YAML takes the "!" before this text for a tag, and drops it.';
  const text = source.slice(valueStart, valueEnd);
  const [comment = ''] = source.slice(valueEnd + 1, valueEnd + 61).split('\n');
  // A comment is plainly meant if a space follows the mark, and the text before it is complete.
  const isComplete = PROSE.test(keys)
    ? /[.!?]$/.test(text)
    : !/["']/.test(text.replace(/\\.|"(\\.|[^"\\])*"|'[^']*'/g, ''));
  return isComplete && /^#+( |$)/.test(comment) ? undefined : `YAML takes "${comment}" for a comment, and drops it.`;
}
