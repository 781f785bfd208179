import { asObject } from '../../model/json.ts';
import { DEFAULT_MAX_STOPS, type DecodedEvent, type EntryRow } from '../../model/protocol.ts';
import type { SettledResult } from './engine.ts';
import type { DispatchSession } from './session.ts';

type Counts = Record<string, number>;

/** A stop's results, less the refusals that a `halt` or `maxStops` overrules. Some hosts would go on for ever. */
export function withinStopLimits(
  session: DispatchSession,
  entry: EntryRow,
  { event, parts }: DecodedEvent,
  results: SettledResult[],
): SettledResult[] {
  const halted = results.some(({ result }) => result.halt !== undefined);
  const refusing = results.filter(({ result }) => !halted && result.deny !== undefined).map(({ hook }) => hook.id);
  const again = parts[0]?.input.stop_hook_active === true;
  // Each entry counts for itself, since the host runs them all for one stop.
  const key = `hookwright:${event}:${session.table.copy}:${entry.hooks[0]?.id}:${parts[0]?.input.agent_id ?? ''}`;
  const counts = countRefusals(session, key, refusing, again);

  return results.map(({ hook, result }) => {
    const { id, maxStops = DEFAULT_MAX_STOPS } = hook;
    // With nowhere to count, one refusal is all that is safe.
    const isOver = counts ? (counts[id] as number) > maxStops : again;
    if (result.deny !== undefined && isOver && counts)
      session.log('dropped', id, `it has refused ${maxStops} stops in a row, which is its maxStops`);
    return { hook, result: halted || isOver ? { ...result, deny: undefined } : result };
  });
}

/** How many stops each hook has refused since the user's prompt. Undefined if that cannot be stored. */
function countRefusals(
  { state }: DispatchSession,
  key: string,
  refusing: string[],
  again: boolean,
): Counts | undefined {
  try {
    if (!refusing.length && (again || !state.get(key))) return {};
    const stored = state.update<Counts | undefined>(key, (before) => {
      const counts = again ? ({ ...asObject(before) } as Counts) : {};
      for (const id of refusing) counts[id] = (Number(counts[id]) || 0) + 1;
      return refusing.length ? counts : undefined;
    });
    return stored ?? {};
  } catch {
    return undefined;
  }
}
