import { namesOf } from '../../adapter/define/matchers.ts';
import type { SourceFormat } from '../../adapter/source-format.ts';
import { REFERENCE_FORMAT, SOURCE_FORMATS } from '../../hosts/source-formats.ts';
import { EVENT_NAMES, type EventName, eventInfo, isToolEvent } from '../../model/events.ts';
import { asObject } from '../../model/json.ts';
import { matcherNames, unionMatcher } from '../../model/matcher.ts';
import { normalMatcher } from '../../source/registry/matcher-rules.ts';
import { alternativesOf } from './matcher.ts';

// What another host's events, matchers and variables are in Claude's words.

/** The host that an event of a hooks file was written for. `readers` are the hosts that load the file. */
export function formatOf(name: string, entries: unknown, readers: SourceFormat[]): SourceFormat {
  const items = Array.isArray(entries) ? entries.map(asObject) : [];
  const byShape = SOURCE_FORMATS.find(({ isOwnEntry }) => isOwnEntry && items.some(isOwnEntry));
  // A name that differs from one of Claude's only by case is more likely a slip.
  const isSlip = EVENT_NAMES.some((event) => event.toLowerCase() === name.toLowerCase());
  const candidates = isSlip ? readers : [...readers, ...SOURCE_FORMATS];
  const byName = candidates.find((format) => nativeEvent(format, name));
  return byShape ?? byName ?? readers[0] ?? REFERENCE_FORMAT;
}

/** Claude's event for one in a host's file, and the dialect of its hooks. Undefined if Claude has no such event. */
export function eventOf(
  format: SourceFormat,
  name: string,
): { event: EventName; dialect?: string; alsoOn?: EventName[] } | undefined {
  const event = nativeEvent(format, name);
  // A host may have one event for a tool that has run, whether or not it failed.
  const isCovered = (other: EventName) =>
    other !== event && format.host.spec.events[other]?.carriers.some(({ native, unsure }) => unsure && native === name);
  if (event) return { event, dialect: format.dialect, alsoOn: EVENT_NAMES.filter(isCovered) };
  // A host that takes Claude's name for an event also sends its payload in Claude's shape.
  return claudeEvent(name) && { event: name as EventName };
}

const claudeEvent = (name: string) => EVENT_NAMES.find((event) => event === name);

function nativeEvent({ host }: SourceFormat, name: string): EventName | undefined {
  const { natives } = host.decoding;
  if (!natives) return claudeEvent(name);
  return Object.hasOwn(natives, name) ? natives[name]?.event : undefined;
}

/** A matcher of the host's, for the same tools or values under Claude's names. */
export function claudeMatcher(format: SourceFormat, name: string, event: EventName, written?: string) {
  const matcher = normalMatcher(written);
  if (matcher === undefined) return undefined;
  if (!isToolEvent(event))
    return unionMatcher(alternativesOf(matcher).map((value) => claudeValue(format, name, event, value)));
  const pattern = matcher.replace(/^\(\?i\)/, '');
  const isWhole = format.regexMatches ? format.regexMatches === 'whole' : matcherNames(matcher) !== undefined;
  const flags = pattern === matcher ? '' : 'i';
  const parts = alternativesOf(pattern);
  return parts.length ? unionMatcher(parts.flatMap((part) => claudeTools(format, part, isWhole, flags))) : matcher;
}

/** Claude's names for the host's tools that match, and a matcher for any others, which keep their names. */
function claudeTools({ host, mcpMatcher }: SourceFormat, part: string, isWhole: boolean, flags: string): string[] {
  const source = isWhole ? `^(?:${part})$` : `(?:${part})`;
  const tools = Object.entries(namesOf(host.decoding.tools));
  const known = tools.flatMap(([native, names]) => (new RegExp(source, flags).test(native) ? names : []));
  const words = /^\^?\(?(?:\?:)?([\w|]+)\)?\$?$/.exec(part)?.[1]?.split('|');
  const namesOnlyKnown = words?.every((word) => tools.some(([native]) => native.toLowerCase() === word.toLowerCase()));
  if (namesOnlyKnown && known.length) return known;
  return [...known, mcpMatcher?.(part) ?? (isWhole && matcherNames(part) ? part : source)];
}

function claudeValue({ host }: SourceFormat, name: string, event: EventName, value: string): string {
  const { subject = '', values = [] } = eventInfo(event);
  const source = host.decoding.natives?.[name]?.fields?.[subject];
  if (typeof source !== 'object' || values.includes(value) || !/^\w+$/.test(value)) return value;
  return String(source.values?.[value] ?? source.otherwise ?? value);
}

/** A text with Claude's variables in place of the host's own. */
export function withClaudeVariables(text: string, { variables }: SourceFormat): string {
  return text.replace(/\$(?:\{(\w+|\/)(\}|:?-)|(\w+))/g, (whole, braced = '', end = '}', bare) => {
    const name = bare ?? braced;
    // In `${NAME:-fallback}`, the fallback stays.
    return Object.hasOwn(variables, name) ? String(variables[name]).replace(/\}$/, () => end) : whole;
  });
}
