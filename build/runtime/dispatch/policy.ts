import { answerFields, fitsAnswer } from '../../model/answers.ts';
import { type EventName, isAfterTool } from '../../model/events.ts';
import type { AnyResult, JsonObject } from '../../model/hook.ts';
import { type ResultKey, resultInfo } from '../../model/results.ts';
import { redact } from '../store/log.ts';
import type { HookCall, HookOutcome } from './outcome.ts';
import type { DispatchSession } from './session.ts';

// The sequences that Claude lets through. Anything else could move the cursor or write to the clipboard.
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal sequences are made of them
const NOTIFICATION = /^(?:\x07|\x1b\](?:0|1|2|9|99|777);[^\x00-\x1f\x7f-\x9f]*(?:\x07|\x1b\\))+$/;

/** Turns an outcome into a result: failures follow `onError`, and what the host cannot deliver is dropped. */
export function settle(
  session: Pick<DispatchSession, 'table' | 'log'>,
  { hook, input }: HookCall,
  outcome: HookOutcome,
): AnyResult {
  const { result, error, broken, warning } = outcome;
  if (!result && !error && !broken && !warning) return {};
  const name = `${session.table.plugin}/${hook.id}`;
  const delivery = session.table.delivery[hook.event] ?? {};
  const kept: JsonObject = {};
  for (const [key, value] of Object.entries(result ?? {}) as [ResultKey, unknown][]) {
    if (value === undefined) continue;
    const badField = key === 'answer' && faultyField(hook.event, value as JsonObject);
    // The later hooks get a new output in any case, and the user is told if the host does not.
    if (key === 'output' ? !isAfterTool(hook.event) : !delivery[key]) {
      session.log('dropped', hook.id, `${session.table.host} cannot deliver "${key}" on ${hook.event}`);
    } else if (badField) {
      session.log('dropped', hook.id, `${hook.event} takes no such "${badField}" in "answer"`);
    } else if (key === 'terminal' && !NOTIFICATION.test(String(value))) {
      session.log('dropped', hook.id, '"terminal" takes only BEL and OSC 0, 1, 2, 9, 99 or 777');
    } else if (resultInfo(key).verdict) {
      // Some hosts ignore a refusal that has no reason.
      kept[key] = String(value).trim() ? value : `The hook ${name} gave no reason.`;
    } else kept[key] = value;
  }
  // An approval of a rewritten call is no approval of the original.
  if (result?.input && !kept.input) kept.allow = undefined;
  if (warning && delivery.message) kept.message = [kept.message, printable(warning)].filter(Boolean).join('\n');

  const problem = error ?? broken;
  if (problem === undefined) return kept;
  session.log(error ? 'error' : 'broken', hook.id, redact(problem, input));
  const text = `The hook ${name} ${error ? 'failed' : 'did not run'}: ${printable(problem)}`;
  const wayOut = `To work without it, restart with HOOKWRIGHT_DISABLE=${name}.`;
  if (error && hook.onError === 'deny' && isAfterTool(hook.event)) {
    // The error may quote the output, so only the user gets it.
    const output = `The tool ran, but its output is withheld, as the hook ${name} failed.`;
    return { deny: kept.deny as string | undefined, output, message: `${text}\n${wayOut}` };
  }
  if (hook.required && kept.deny === undefined)
    return { deny: `${text}\nIt is required, so nothing that it guards can go ahead until this is put right.` };
  if (error && hook.onError === 'deny' && kept.deny === undefined) {
    return { deny: `${text}\n${wayOut}` };
  }
  return delivery.message ? { ...kept, message: text } : kept;
}

/** One field that Claude does not expect can void its whole answer. */
function faultyField(event: EventName, answer: JsonObject): string | undefined {
  const kinds = answerFields(event);
  return Object.keys(answer).find((field) => {
    const kind = kinds[field];
    return answer[field] !== undefined && !(kind && fitsAnswer(kind, answer[field]));
  });
}

const printable = (text: string) =>
  text
    .slice(0, 1000)
    .replace(/\p{Cc}+/gu, ' ')
    .trim();
