import { stripVTControlCharacters } from 'node:util';
import type { Effects } from '../../adapter/harness/replay/types.ts';
import { deliveryOf, whyNot } from '../../adapter/support.ts';
import type { Host } from '../../adapter/types.ts';
import { eventInfo } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import {
  RESULT_KEYS,
  RESULTS,
  type ResultKey,
  type ResultKeyWith,
  resultInfo,
  resultKeysWith,
} from '../../model/results.ts';
import type { CaseStep, Expect } from '../cases/types.ts';
import type { Failure, Hidden, HookRun, Observation, Played } from '../types.ts';
import { quote } from './text-rule.ts';
import { rewrittenInput } from './tool-input.ts';

/** Past this many characters, hosts cut context and point to a file. */
const LONG_CONTEXT = 9000;
/** Hosts cut a tool's long output too, each at its own length. All keep this many characters of its start. */
const LONG_OUTPUT = 400;
/** How the launchers and the dispatcher word it. Other texts that the user sees may say "did not run" too. */
const BROKEN_INSTALL = /(its hooks|hooks of the \S+ plugin|hook \S+\/\S+) did not run|could not run the hooks/;

/** One key of one hook's result. */
interface GivenValue {
  run: HookRun;
  key: ResultKey;
  text: string;
  /** The key that the host takes it as. */
  as: string;
}

/** What each check of one step reads, and where it reports. */
interface Evidence {
  step: CaseStep;
  effects: Effects;
  hidden: Hidden;
  /** Whether a guard failed, and so denied. */
  failedClosed: boolean;
  given(...keys: ResultKey[]): GivenValue[];
  /** Reports a value that had no effect. */
  lost(value: GivenValue, what: string): void;
}

/**
 * Compares the hooks' results with what the host did. Only what took effect is observed,
 * and a result that had no effect is a fault.
 */
export function observe(step: CaseStep, played: Played & { effects: Effects }, host: Host) {
  const { runs, effects } = played;
  const hidden: Hidden = { ...played.hidden };
  const faults: Failure[] = [];
  const values = runs.flatMap((run) => deliverableValues(run, host, hidden));
  const evidence: Evidence = {
    step,
    effects,
    hidden,
    failedClosed: runs.some(({ error, hook }) => error && hook.onError === 'deny'),
    given: (...keys) => values.filter(({ key }) => keys.includes(key)),
    lost: ({ run: { hook } }, what) =>
      faults.push({ hook: hook.id, event: hook.event, text: `The answer of ${hook.id} had no effect: ${what}.` }),
  };

  const { flags, unexplained } = observeVerdicts(evidence);
  if (unexplained) {
    const shown = quote(effects.output || [...effects.user, ...effects.model].join('\n'));
    faults.push({ text: `The host refused, although no hook did: ${shown}` });
  }
  const reason = observeReasons(evidence);
  const input = observeRewrites(evidence, played);
  const texts = Object.fromEntries(resultKeysWith('reaches').map((key) => [key, observeText(key, evidence)]));
  // Golden files hold the keys in this order.
  const observation: Observation = {
    ...flags,
    reason,
    ...(texts as Record<ResultKeyWith<'reaches'>, string>),
    error: runs.flatMap(({ hook, error }) => (error ? `${hook.id}: ${error}` : [])).join('\n'),
    input,
    output: observeOutput(evidence, host),
    env: observeVariables(evidence, played),
  };
  const warnings = effects.user.filter((text) => BROKEN_INSTALL.test(text));
  return { observation, faults, hidden, warnings, unexplained };
}

/** The parts of a result that the host is meant to deliver. For the others, `hidden` gets the reason. */
function deliverableValues(run: HookRun, host: Host, hidden: Hidden): GivenValue[] {
  const support = host.spec.events[run.hook.event];
  if (run.hook.background || run.hook.native[host.name]?.async || !support) return [];
  return RESULT_KEYS.flatMap((key) => {
    const value = run.result[key];
    // An output that comes back unchanged is left alone, so the model gets the host's own wording.
    const saysNothing = key === 'output' ? value === run.input?.output : value === '' && !resultInfo(key).verdict;
    if (value === undefined || value === false || saysNothing) return [];
    const as = deliveryOf(support)[key];
    const why =
      (!as || key === 'halt') && eventInfo(run.hook.event).results.includes(key) && whyNot(key, run.hook, host);
    for (const name of why ? expectationsOf(key) : []) hidden[name] = `${host.title} cannot deliver "${key}": ${why}`;
    return as ? [{ run, key, text: String(value), as }] : [];
  });
}

/** The keys of `expect` that cannot be judged where this key is not delivered. A halt's reason can be all the same. */
function expectationsOf(key: ResultKey): (keyof Expect)[] {
  const { caseFlag, verdict } = resultInfo(key);
  const name = (caseFlag ?? key) as keyof Expect;
  return verdict && key !== 'halt' ? [name, 'reason'] : [name];
}

/** `unexplained` means that the host refused although no hook gave it cause. */
function observeVerdicts({ step, effects, failedClosed, given, lost }: Evidence) {
  const halts = given('halt').length > 0;
  const refusals = given('deny', 'halt').filter(
    (each) => canBlock(each) && !(each.key === 'halt' && step.kind === 'stop'),
  );
  const asks = given('ask');
  // A host that takes no rewrite refuses the call, and the model is told what to send in its place.
  const offersRewrite = !refusals.length && given('input').some(({ as }) => as === 'deny');
  const overruled = asks.length > 0 || refusals.length > 0 || failedClosed || offersRewrite;

  if (!effects.refused) {
    // A stop that is refused again and again is let through at last.
    const binding = refusals.filter(({ run }) => run.input?.stop_hook_active !== true && !halts);
    for (const each of binding) lost(each, `it refused with ${quote(each.text)}, and the host went ahead`);
    if (!effects.asked) for (const each of asks) lost(each, 'it asked, and the host went ahead');
  }
  if ((effects.asked || effects.refused) && !overruled) {
    // Another hook's rewrite voids an allow.
    const allows = given('allow').filter(({ run }) => given('input').every((each) => each.run === run));
    const instead = effects.asked ? 'the user was asked' : 'the host refused it';
    for (const each of allows) lost(each, `it allowed the call, and ${instead}`);
  }

  const asked = asks.length > 0 && !refusals.length && Boolean(effects.asked || effects.refused);
  const turnEnded =
    effects.halted || (step.kind === 'stop' && !effects.refused) || (step.kind === 'prompt' && effects.refused);
  const flags = {
    denied: Boolean(effects.refused) && !asked && (failedClosed || !offersRewrite),
    asked,
    allowed: given('allow').length > 0 && Boolean(effects.allowed) && !effects.refused && !asked,
    halted: halts && Boolean(turnEnded),
  };
  return { flags, unexplained: Boolean(effects.refused) && !overruled };
}

function observeReasons(evidence: Evidence): string {
  const { effects, given, lost } = evidence;
  const reasons = given(...resultKeysWith('verdict')).filter((each) => {
    if (each.key === 'halt') return true;
    if (canBlock(each)) return effects.refused || effects.asked || effects.halted;
    if (contains(effects.model, each.text, evidence)) return true;
    lost(each, `its feedback ${quote(each.text)} never reached the model`);
    return false;
  });
  return joinTexts(reasons, '\n');
}

function observeRewrites({ step, effects, given, lost }: Evidence, { took }: Played): Observation['input'] {
  const rewrites = given('input');
  const last = rewrites.at(-1);
  const isOffered = last?.as === 'deny';
  if (!last || (effects.refused && (!isOffered || given('deny', 'halt').length))) return undefined;
  const input = rewrittenInput(
    step,
    rewrites.map(({ run }) => run),
  );
  if (isOffered && effects.refused) return input;
  if (!took || took(input)) return input;
  lost(last, 'the tool did not get its input');
  return undefined;
}

/** Hooks chain, so the model is due the last one's text. */
function observeOutput({ step, effects, hidden, given, lost }: Evidence, host: Host): string | undefined {
  const replacements = given('output');
  const last = replacements.at(-1);
  // A turn that ends with the call tells the model nothing.
  if (!last || effects.output === undefined) return undefined;
  const original = asText(replacements[0]?.run.input?.output) ?? '';
  // A text that only leaves something out is also part of the original, so that must be gone.
  const keptOriginal = hasLines(effects.output, original) && !hasLines(last.text, original);
  if (hasLines(effects.output, last.text.slice(0, LONG_OUTPUT)) && !keptOriginal) return last.text;

  const { hook } = last.run;
  const limit = hook.event === 'PostToolUseFailure' && step.value !== 'Bash' && whyNot('output', hook, host);
  if (limit) hidden.output = `${host.title} cannot deliver "output": ${limit}`;
  else lost(last, `it replaced the output with ${quote(last.text)}, and the model got ${quote(effects.output)}`);
  return undefined;
}

/** Line by line, as a host may number them. */
function hasLines(received: string, text: string): boolean {
  const whole = normalize(received);
  return text.split('\n').every((line) => whole.includes(normalize(line)));
}

function observeVariables({ given, lost }: Evidence, { variables }: Played): Observation['env'] {
  const givers = given('env');
  if (!variables || !givers.length) return undefined;
  const wanted: JsonObject = Object.assign({}, ...givers.map(({ run }) => run.result.env));
  for (const [name, value] of Object.entries(wanted)) {
    const giver = givers.findLast(({ run }) => name in asObject(run.result.env));
    if (giver && variables[name] !== String(value)) lost(giver, `a shell command did not get its ${name}`);
  }
  return wanted;
}

function observeText(key: ResultKeyWith<'reaches'>, evidence: Evidence): string {
  const { effects, hidden, given, lost } = evidence;
  const { reaches, merge } = RESULTS[key];
  const delivered = given(key).filter((each) => {
    if (hidden[key] || ARRIVED[reaches](each, evidence)) return true;
    // A refusal may take the rest of the answer with it, and a case's user refuses whatever they are asked.
    if (!effects.refused && !effects.halted && !effects.asked)
      lost(each, `its ${key} ${quote(each.text)} never reached the ${reaches}`);
    return false;
  });
  return joinTexts(delivered, merge.join);
}

const ARRIVED = {
  model: ({ text }: GivenValue, evidence: Evidence) => contains(evidence.effects.model, text, evidence),
  user: wasShown,
  terminal: ({ text, as }: GivenValue, { effects }: Evidence) =>
    as === 'tty' || effects.terminal.join('').includes(text),
};

/** Headless runs show only the start of a message. */
function wasShown({ text }: GivenValue, evidence: Evidence): boolean {
  const { user } = evidence.effects;
  const start = stripVTControlCharacters(text).trim().split('\n')[0]?.slice(0, 60) ?? '';
  return wordsOf(start) ? wordsOf(user.join('\n')).includes(wordsOf(start)) : contains(user, start, evidence);
}

/** Where the context is long enough to be cut, the start of the text is enough. */
function contains(received: string[], text: string, { given }: Evidence): boolean {
  const mayBeCut = given('context').reduce((sum, each) => sum + each.text.length, 0) > LONG_CONTEXT;
  return normalize(received.join('\n')).includes(normalize(mayBeCut ? text.slice(0, 40) : text));
}

const canBlock = ({ run }: GivenValue) => eventInfo(run.hook.event).mode !== 'observe';

const joinTexts = (values: GivenValue[], separator: string) =>
  [...new Set(values.map(({ text }) => text))].join(separator);

/** A host may render a message's Markdown and colours, which leaves only its letters and digits as they were. */
const wordsOf = (text: string) => normalize(stripVTControlCharacters(text)).replace(/[^\p{L}\p{N}]/gu, '');

/** Hosts trim text, and one escapes it as HTML. */
const normalize = (text: string) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replace(/\s+/g, ' ').trim();
