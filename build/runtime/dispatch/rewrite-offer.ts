// A host that ignores a rewrite would run the call as the model made it. So the call is refused, and the model is told
// what to send in its place.
import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { sha256 } from '../../util/builtins.ts';
import type { DispatchSession } from './session.ts';

const OFFERS = 'hookwright:offered-rewrites';
const MAX_OFFERS = 20;

/**
 * The reason to refuse a call that hooks have rewritten to `rewritten`, in the host's own keys. Undefined if the call
 * takes up an earlier offer: a hook that adds a prefix would otherwise add it again each time, and nothing would ever run.
 */
export function offerRewrite(session: DispatchSession, rewritten: JsonObject, hookId: string): string | undefined {
  const { raw, state, settings, table } = session;
  const sent = asObject(raw.tool_input);
  const keys = Object.keys({ ...sent, ...rewritten }).sort();
  const changed = keys.filter((key) => JSON.stringify(sent[key]) !== JSON.stringify(rewritten[key]));
  const valuesIn = (input: JsonObject) => Object.fromEntries(changed.map((key) => [key, input[key] ?? null]));
  const hashOf = (input: JsonObject) => sha256(JSON.stringify([raw.tool_name, valuesIn(input)]));
  if (!changed.length) return undefined;

  try {
    if (state.get<string[]>(OFFERS)?.includes(hashOf(sent))) return undefined;
    state.update<string[]>(OFFERS, (offers = []) => [...offers, hashOf(rewritten)].slice(-MAX_OFFERS));
  } catch {
    // With nowhere to note the offer, it still holds for a hook that leaves its own result alone.
  }
  const offer = JSON.stringify(settings ? settings.hide(valuesIn(rewritten)) : valuesIn(rewritten));
  return `The hook ${table.plugin}/${hookId} changes this call, so it did not run. Make it again with exactly these arguments changed (null means leave it out): ${offer}`;
}
