import type { EventName } from '../../../model/events.ts';
import { isObject } from '../../../model/json.ts';
import type { Effects, Json, Reading } from './types.ts';

/** Part of an `Effects`. Anything in its lists that is not text is dropped. */
type SomeEffects = Partial<Omit<Effects, 'model' | 'user' | 'terminal'>> &
  Partial<Record<'model' | 'user' | 'terminal', unknown[]>>;

/** Who hears each part of an answer, and whether the action goes ahead. Hosts agree on this much. */
export function effectsOf(event: EventName, reading: Reading): Effects {
  const { context, message, terminal, deny, ask, halt, allow, input, output } = reading;
  // A refused prompt never reaches the model, so the reason is for the user.
  const isPrompt = event === 'UserPromptSubmit';
  return mergeEffects({
    model: [context, !isPrompt && deny],
    user: [message, halt, ask, isPrompt && deny],
    terminal: [terminal],
    refused: isRefused(event, reading),
    asked: Boolean(ask),
    allowed: allow,
    halted: Boolean(halt),
    input,
    output,
  });
}

/** Texts add up. For every other key, the last value that is set holds. */
export function mergeEffects(...parts: (SomeEffects | undefined)[]): Effects {
  const merged: Effects = { model: [], user: [], terminal: [] };
  for (const [key, value] of parts.flatMap((part) => Object.entries(part ?? {}))) {
    if (key === 'model' || key === 'user' || key === 'terminal')
      merged[key].push(...(value ?? []).filter((text: unknown) => text && typeof text === 'string'));
    else if (value || (key === 'output' && value === '')) Object.assign(merged, { [key]: value });
  }
  return merged;
}

/** Undefined unless the text is exactly one JSON object. */
export function jsonObject(text: string): Json {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isRefused(event: EventName, { deny, halt }: Reading): boolean {
  if (event === 'UserPromptSubmit') return Boolean(deny || halt);
  // A halt ends the turn, whatever else the hook says.
  if (event === 'Stop' || event === 'SubagentStop') return Boolean(deny && !halt);
  // Once a tool has run, a deny is only feedback.
  return Boolean(deny) && !event.startsWith('PostToolUse');
}
