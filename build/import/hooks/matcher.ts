import type { Diagnostic, Position } from '../../model/diagnostic.ts';
import { type EventName, eventInfo } from '../../model/events.ts';
import { matcherNames } from '../../model/matcher.ts';
import { checkMatcher, normalMatcher } from '../../source/registry/matcher-rules.ts';

export interface LiveMatcher {
  /** What can match. Undefined matches everything. */
  matcher?: string;
  /** Nothing of it can, so its hooks never ran. */
  isDead: boolean;
  problems: Diagnostic[];
}

/** The part of a matcher that Claude could ever match. A dead part is not corrected, as that would switch a hook on. */
export function liveMatcher(event: EventName, written: string | undefined, at: () => Position): LiveMatcher {
  const matcher = normalMatcher(written);
  if (matcher === undefined) return { isDead: false, problems: [] };
  const faults = (text: string) => checkMatcher(event, text, [], at).filter(({ severity }) => severity === 'error');
  const problems = faults(matcher).map((each): Diagnostic => ({ ...each, severity: 'warning' }));
  if (!problems.length) return { matcher, isDead: false, problems };
  // Claude runs these hooks whatever their matcher.
  if (!eventInfo(event).subject) return { isDead: false, problems };

  const live = alternativesOf(matcher)
    .filter((part) => !faults(part).length)
    .join('|');
  return live && !faults(live).length
    ? { matcher: live, isDead: false, problems }
    : { matcher, isDead: true, problems };
}

/** The parts of a matcher of which any may match. None if it is not a valid pattern. */
export function alternativesOf(matcher: string): string[] {
  const parts = matcherNames(matcher) ?? matcher.split(/\|(?![^(]*\))/).filter(Boolean);
  if (parts.every(isRegex)) return parts;
  return isRegex(matcher) ? [matcher] : [];
}

function isRegex(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}
