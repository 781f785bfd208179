import { eventInfo } from '../../model/events.ts';
import { OFFERS_REWRITE } from '../differences.ts';
import { HOOKS_PATH } from '../manifest.ts';
import type { EventSupport, NativeEvent, Spec } from '../types.ts';
import type { HostDefinition } from './definition.ts';
import { eventsOf, type NamedEvent, nativesOf } from './events.ts';
import { marksOf } from './marks.ts';
import { namesOf } from './matchers.ts';

const OPTIONAL_INPUT_KEYS = ['tool_use_id', 'permission_mode', 'agent_id', 'agent_type'] as const;

/** What the host can do, in the form that the build's warnings, the launchers, `audit` and the matrix read. */
export function specOf(definition: HostDefinition): Spec {
  const { direct, chainFields, components, reservedNames, unseen, manifest, hooks, fields, tools } = definition;
  const { backgroundFields, stopLimit, envPrefixOn, hasDialect, unreplaced, limits, transcriptOnDemand } = definition;
  const events = eventsOf(definition);
  const natives = [...nativesOf(definition)];
  const defers = events.some(({ carriers }) => carriers.some(({ deferred }) => deferred));
  const whole = Object.entries(tools ?? {}).filter(([, { partial }]) => !partial);
  return {
    direct,
    chainFields,
    backgroundFields,
    stopLimit,
    envPrefixOn,
    warnsOnlyOn: definition.warnsOnlyOn,
    hasDialect,
    components,
    reservedNames,
    unseen,
    unreplaced,
    limits,
    transcriptOnDemand,
    manifestPaths: [
      ...(manifest.absorbsSource ? [] : [manifest.path]),
      ...(hooks === 'extension' ? [] : [HOOKS_PATH]),
      ...(manifest.otherPaths ?? []),
    ],
    hooksPath: hooks === 'extension' ? undefined : hooks.inManifest ? manifest.path : HOOKS_PATH,
    tools: tools && [...new Set(Object.values(namesOf(Object.fromEntries(whole))).flat())],
    lacks: OPTIONAL_INPUT_KEYS.filter((key) => !fields[key]),
    sessionKey: defers ? `"${fields.session_id}":"` : undefined,
    events: Object.fromEntries(events.map((each) => [each.event, supportOf(each, definition)])),
    natives: Object.fromEntries(natives.map(([native, each]) => [native, nativeEventOf(each, definition)])),
  };
}

function supportOf(named: NamedEvent, { notices = {} }: HostDefinition): EventSupport {
  const { event, carriers, values, lacks, answerInTranscript, difference } = named;
  const results = { ...named.results };
  for (const key of eventInfo(event).results) {
    const notice = (notices as EventSupport['results'])[key];
    if (notice && !(key in results)) results[key] = notice;
  }
  // Were a rewrite simply dropped, the call would run as the hook did not want it.
  if (event === 'PreToolUse' && results.deny) results.input ??= OFFERS_REWRITE;
  return { carriers, results, values, lacks, answerInTranscript, difference };
}

/** What the definition states of the host's own event, with the marks that follow from the rest. */
function nativeEventOf(named: NamedEvent, definition: HostDefinition): NativeEvent {
  const {
    event,
    carriers,
    results,
    values,
    lacks,
    answerInTranscript,
    difference,
    fields,
    when,
    mainAgentOnly,
    matcher,
    ...stated
  } = named;
  return { ...stated, ...marksOf(named, definition) };
}
