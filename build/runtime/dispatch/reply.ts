import fs from 'node:fs';
import { isStopEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { DecodedEvent, EntryRow, Reply } from '../../model/protocol.ts';
import { RESULT_KEYS, type ResultKey, resultInfo } from '../../model/results.ts';
import type { Decision, SettledResult } from './engine.ts';
import { describe } from './outcome.ts';
import { fitContext } from './overflow.ts';
import type { DispatchSession } from './session.ts';
import { withinStopLimits } from './stops.ts';

/** Merges the hooks' results into the one reply that the host gets. The engine has merged the keys that chain. */
export function mergeReply(session: DispatchSession, entry: EntryRow, runs: [DecodedEvent, Decision][]): Reply {
  const { table, protocol } = session;
  // Sets, as a hook that ran on several files, or again after a rewrite, may say the same thing twice.
  const texts: Partial<Record<ResultKey | 'tty', Set<string>>> = {};
  const add = (key: ResultKey | 'tty', text: string) => {
    texts[key] = (texts[key] ?? new Set<string>()).add(text);
  };
  const reply: JsonObject = {};
  for (const [decoded, { results, allow, input, output }] of runs) {
    const delivery = table.delivery[decoded.event] ?? {};
    const counted = isStopEvent(decoded.event) ? withinStopLimits(session, entry, decoded, results) : results;
    for (const { hook, result } of counted.filter(hasSomethingToSay)) {
      for (const key of RESULT_KEYS) {
        const as = result[key] && delivery[key];
        if (!as) continue;
        if (resultInfo(key).merge === 'assign')
          reply[key] = assigned(reply[key] as JsonObject, result[key] as JsonObject);
        else if (separatorOf(key) !== undefined)
          add(as, signed(key, result[key] as string, `${table.plugin}/${hook.id}`));
      }
    }
    if (allow) reply.allow = true;
    if (input !== undefined) reply.input = input;
    if (!output) continue;
    if (delivery.output && protocol.takesOutput?.(session.raw, output.text) !== false) reply.output = output.text;
    else {
      session.log('dropped', output.by.id, `${table.host} cannot deliver "output" for this call`);
      const why = `could not replace this call's output, as ${table.host} does not allow it. The model got the original.`;
      add('message', `The hook ${table.plugin}/${output.by.id} ${why}`);
    }
  }
  const unset = reply.env && protocol.storeEnv ? storeEnv(session, reply.env as JsonObject) : undefined;
  if (unset) add('message', unset);

  for (const key of RESULT_KEYS) {
    const pieces = texts[key] && [...texts[key]];
    if (!pieces) continue;
    reply[key] = key === 'context' ? fitContext(session, pieces, entry.contextCap) : pieces.join(separatorOf(key));
  }
  if (texts.tty) writeToTerminal(session, [...texts.tty].join(''));

  const isOverruled = (key: string) => resultInfo(key as ResultKey).yieldsTo?.some((other) => other in reply);
  return Object.fromEntries(Object.entries(reply).filter(([key]) => !isOverruled(key)));
}

const hasSomethingToSay = ({ result }: SettledResult) => Object.keys(result).length > 0;

/** The user and the model must be able to tell which hook refused. The dispatcher's own wording names it already. */
const signed = (key: ResultKey, text: string, name: string) =>
  resultInfo(key).verdict && !text.startsWith(`The hook ${name} `) ? `[${name}] ${text}` : text;

function separatorOf(key: ResultKey): string | undefined {
  const { merge } = resultInfo(key);
  return typeof merge === 'object' ? merge.join : undefined;
}

function assigned(before: JsonObject = {}, after: JsonObject): JsonObject {
  const merged = Object.entries(after).map(([key, value]) => {
    const earlier = before[key];
    return [key, Array.isArray(earlier) && Array.isArray(value) ? [...new Set([...earlier, ...value])] : value];
  });
  return { ...before, ...Object.fromEntries(merged.filter(([, value]) => value !== undefined)) };
}

/** Hands result `env` to a host that takes it apart from the reply. Gives what the user must be told, if anything. */
function storeEnv({ protocol, settings, table, id, log }: DispatchSession, env: JsonObject): string | undefined {
  // A variable that goes in front of each command is shown to the model.
  const shown = protocol.prefixEnv && settings ? settings.hide(env) : env;
  const secret = Object.keys(env).filter((name) => shown[name] !== env[name]);
  let why = secret.length ? `${secret.join(', ')} would show a secret to the model` : undefined;
  if (protocol.prefixEnv && !Object.values(table.entries).some(({ prefixesEnv }) => prefixesEnv))
    why = 'the build did not see that a hook sets them, so that hook must say `needs: [env]`';
  try {
    protocol.storeEnv?.(Object.fromEntries(Object.entries(env).filter(([name]) => !secret.includes(name))), id);
  } catch (cause) {
    why = describe(cause);
  }
  if (why) log('dropped', undefined, `"env" was not set: ${why}`);
  return why && `The ${table.plugin} plugin could not set its variables: ${why}.`;
}

function writeToTerminal(session: DispatchSession, sequence: string): void {
  try {
    fs.writeFileSync(process.platform === 'win32' ? '\\\\.\\CONOUT$' : '/dev/tty', sequence, { flag: 'r+' });
  } catch {
    session.log('dropped', undefined, '"terminal" had no terminal to go to');
  }
}
