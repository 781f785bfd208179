import * as z from 'zod/mini';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { type Diagnostic, error, HookwrightError, warning } from '../../model/diagnostic.ts';
import { EVENT_NAMES, type EventName } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asText, isObject } from '../../model/json.ts';
import { unionMatcher } from '../../model/matcher.ts';
import type { Locate } from '../../model/plugin.ts';
import { suggest } from '../../util/suggest.ts';
import type { HookMap } from '../sources/origin.ts';
import { passedOver } from '../sources/reader.ts';
import { claudeMatcher, eventOf, formatOf } from './foreign.ts';
import { liveMatcher } from './matcher.ts';

/** One handler, out of its group. Its event and matcher are in Claude's words. */
export interface Handler {
  event: EventName;
  matcher?: string;
  /** As written. */
  fields: JsonObject;
  /** The host that it was written for. */
  format: SourceFormat;
  dialect?: string;
  /** The further events of Claude's that its host's event covers. */
  alsoOn?: EventName[];
  map: HookMap;
  at: Locate;
  /** Why it cannot run, if it cannot. */
  dead?: string;
}

const command = {
  type: z.optional(z.string()),
  command: z.optional(z.string()),
  args: z.optional(z.array(z.string())),
};
const matcher = z.nullish(z.string());
const groups = z.array(z.looseObject({ matcher, hooks: z.array(z.looseObject(command)) }));
const groupsOrHandlers = z.array(
  z.looseObject({ matcher, ...command, hooks: z.optional(z.array(z.looseObject(command))) }),
);

/** Every handler of these maps, in order. Throws if a hooks file does not have its host's shape. */
export function readHandlers(maps: HookMap[], diagnostics: Diagnostic[]): Handler[] {
  const distinct = new Map<string, Handler>();
  for (const handler of maps.flatMap((map) => readMap(map, diagnostics))) {
    const { event, matcher, fields, dead, format, map } = handler;
    // Claude runs a repeated handler once, however many of its groups match.
    const identity = JSON.stringify([format.host.name, map.owner, event, fields, dead && matcher]);
    const first = distinct.get(identity);
    if (first) first.matcher = dead ? matcher : unionMatcher([first.matcher, matcher]);
    else distinct.set(identity, handler);
  }
  return [...distinct.values()];
}

function readMap(map: HookMap, diagnostics: Diagnostic[]): Handler[] {
  const { file, key, events } = map;
  if (file.value.modules !== undefined) {
    const message = 'In-process `modules` are not imported, so they will not run.';
    diagnostics.push(warning('not-imported', message, 'Rewrite each as a `handler`.', file.at('modules')));
  }
  for (const name of file.repeats(key)) {
    const message = `"${name}" is here more than once. Hosts read only the last, and so does the import.`;
    diagnostics.push(
      warning('not-imported', message, 'Add the others to the registry, if they should run.', file.at(...key, name)),
    );
  }
  if (!isObject(events)) return refuse(map, [misshapen(key, 'object', file.at)], diagnostics);
  // People keep notes beside the events. A key counts as an event if it holds a list or starts with a capital.
  const isEvent = ([name, value]: [string, unknown]) =>
    /^[A-Z]/.test(name) || (Array.isArray(value) && value.some((item) => typeof item !== 'string'));
  return Object.entries(events)
    .filter(isEvent)
    .flatMap(([name, entries]) => readEvent(map, name, entries, diagnostics));
}

function readEvent(map: HookMap, name: string, entries: unknown, diagnostics: Diagnostic[]): Handler[] {
  const { file, key } = map;
  const format = formatOf(name, entries, map.readers);
  const { error: invalid } = (format.readHandler ? groupsOrHandlers : groups).safeParse(entries);
  if (invalid) {
    const faults = invalid.issues.map((issue) =>
      misshapen(
        [...key, name, ...(issue.path as Key)],
        'expected' in issue ? String(issue.expected) : 'value',
        file.at,
      ),
    );
    return refuse(map, faults, diagnostics);
  }

  const known = eventOf(format, name);
  const unknown = known ? undefined : `Claude Code has no event "${name}".`;
  if (unknown) {
    const fix = format.readHandler
      ? 'Move the hook to the nearest event, if it should run.'
      : suggest(name, EVENT_NAMES);
    diagnostics.push(warning('dead-hook', unknown, fix, file.at(...key, name)));
  }
  const { event = name as EventName, ...spoken } = known ?? {};
  return (entries as JsonObject[]).flatMap((entry, place) => {
    const within: Locate = (...more) => file.at(...key, name, place, ...more);
    const written = asText(entry.matcher) || undefined;
    const { matcher, isDead, problems } = known
      ? liveMatcher(event, format.readHandler ? claudeMatcher(format, name, event, written) : written, () =>
          within('matcher'),
        )
      : { matcher: written, isDead: false, problems: [] };
    diagnostics.push(...problems);
    const dead = unknown ?? (isDead ? `${problems[0]?.message} ${problems[0]?.fix}` : undefined);
    // On other hosts, an item with no list of handlers is a handler itself.
    return ((entry.hooks ?? [entry]) as JsonObject[]).map((fields, index) => {
      const at: Locate = entry.hooks ? (...more) => within('hooks', index, ...more) : within;
      return { event, matcher, fields, format, ...spoken, map, dead, at };
    });
  });
}

type Key = HookMap['key'];

function refuse({ isExtra }: HookMap, faults: Diagnostic[], diagnostics: Diagnostic[]): Handler[] {
  if (!isExtra) throw new HookwrightError(faults);
  diagnostics.push(...faults.map(passedOver));
  return [];
}

function misshapen(path: Key, expected: string, at: Locate): Diagnostic {
  const fix = 'Claude Code takes { "Event": [{ "matcher": "…", "hooks": [{ "type": "command", "command": "…" }] }] }.';
  return error('bad-value', `${path.join('.')} must be a JSON ${expected}.`, fix, at(...path));
}
