import type { EventName } from '../../model/events.ts';
import { memoize } from '../../util/memoize.ts';
import type { Carrier } from '../types.ts';
import type { EventDefinition, HostDefinition } from './definition.ts';

/** An event's definition with its name, and with `native` spelled out as carriers. */
export type NamedEvent = Omit<EventDefinition, 'native'> & { event: EventName; carriers: Carrier[] };

export const eventsOf = memoize(({ events }: HostDefinition): NamedEvent[] =>
  Object.entries(events).map(([event, { native = event, carriers = [{ native }], ...rest }]) => ({
    event: event as EventName,
    carriers,
    ...rest,
  })),
);

/** Each of the host's own events, with the first Claude event that it is the main carrier of. */
export function nativesOf(definition: HostDefinition): Map<string, NamedEvent> {
  const natives = new Map<string, NamedEvent>();
  for (const event of eventsOf(definition)) {
    const [main] = event.carriers;
    if (main && !main.deferred && !natives.has(main.native)) natives.set(main.native, event);
  }
  return natives;
}
