import path from 'node:path';
import { eventInfo, isAfterTool } from '../../model/events.ts';
import type { AnyResult, JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { canRewrite, isProgram } from '../../model/plugin.ts';
import type { DecodedEvent, HookRow, Part } from '../../model/protocol.ts';
import { refuses } from '../../model/results.ts';
import { toolOutput } from '../../model/tool-output.ts';
import { pathKeyOf } from '../../model/tools.ts';
import { isLater, type MaybeLater } from '../../util/maybe-later.ts';
import { describe, failed, type HookCall, type HookOutcome, verdictOf } from './outcome.ts';
import { callOf, inputFor } from './select.ts';

/** A hook's result, after its failure policy. */
export interface SettledResult {
  hook: HookRow;
  result: AnyResult;
}

export interface Decision {
  results: SettledResult[];
  allow: boolean;
  /** The host's own arguments, if a hook changed them. */
  input?: unknown;
  /** The tool's output, if a hook changed it, and the first that did. */
  output?: { text: string; by: HookRow };
}

export interface Runner {
  run(call: HookCall): MaybeLater<HookOutcome>;
  /** Applies the failure policy, and drops what this host cannot deliver. */
  settle(call: HookCall, outcome: HookOutcome): AnyResult;
}

/** Runs the hooks of one event in its mode, on each part in turn. */
export async function runEvent(decoded: DecodedEvent, hooks: HookRow[], given: Runner): Promise<Decision> {
  const { error } = decoded;
  const runner = error ? { ...given, run: () => ({ error }) } : given;
  const decision: Decision = { results: [], allow: decoded.parts.length > 0 };
  const gate = eventInfo(decoded.event).mode === 'gate';
  const original = decoded.parts.map((part) => part.input);
  for (const part of decoded.parts) {
    await (gate ? runGate : runAll)(decoded, part, hooks, runner, decision);
    if (gate && refuses(decision.results.at(-1)?.result ?? {})) return decision;
  }
  if (gate && decoded.parts.some((part, index) => part.input !== original[index]))
    decision.input = decoded.toNative?.(decoded.parts.map((part) => asObject(part.input.tool_input)));
  return decision;
}

async function runAll(decoded: DecodedEvent, part: Part, hooks: HookRow[], runner: Runner, decision: Decision) {
  if (isAfterTool(decoded.event)) showOutput(part, decision.output?.text);
  const calls = hooks.flatMap((hook) => callOf(hook, part, hooks, Boolean(decoded.error)) ?? []);
  // Scripts run side by side, and are done before a handler starts, which could take the process down with it. Only
  // those that follow a hook which may replace the output wait for their turn.
  const lastEarly = calls.findIndex(({ hook }) => hook.replacesOutput);
  const started = calls.map(
    (call, index) => call.hook.action.kind !== 'handler' && (lastEarly < 0 || index <= lastEarly) && runner.run(call),
  );
  const early = started.some(isLater) ? await Promise.all(started) : (started as (HookOutcome | false)[]);

  const original = part.input;
  let allow = false;
  for (const [index, first] of calls.entries()) {
    const { hook } = first;
    const isCurrent = part.input === original;
    const call = isCurrent ? first : { hook, input: inputFor(hook, part) ?? first.input };
    const given = early[index];
    // A replacement that was made from older text would undo the one before it.
    const holds = given && (isCurrent || given.result?.output === undefined);
    const outcome = holds ? given : runner.run(call);
    const result = runner.settle(call, isLater(outcome) ? await outcome : outcome);
    decision.results.push({ hook, result });
    allow ||= result.allow === true;
    if (result.output === undefined || result.output === part.input.output) continue;
    decision.output = { text: result.output, by: decision.output?.by ?? hook };
    showOutput(part, result.output);
  }
  decision.allow &&= allow;
}

/** Gives a part its `output`: this text, in `tool_response` or `error` too, or else the text that is there. */
function showOutput(part: Part, text?: string): void {
  const { input } = part;
  const isFailure = input.hook_event_name === 'PostToolUseFailure';
  const own = () => toolOutput(input.tool_name, isFailure ? input.error : input.tool_response);
  if (text === undefined) input.output ??= own().text;
  else part.input = { ...input, output: text, [isFailure ? 'error' : 'tool_response']: own().replaced(text) ?? text };
}

async function runGate(decoded: DecodedEvent, part: Part, hooks: HookRow[], runner: Runner, decision: Decision) {
  let allow = false;
  let lastRewrite = 0;
  const original = part.input;
  const ahead = new Map<HookRow, HookOutcome>();
  const callFor = (hook: HookRow) =>
    hook.onlyRewritten ? undefined : callOf(hook, part, hooks, Boolean(decoded.error));
  for (const [index, hook] of hooks.entries()) {
    const call = callFor(hook);
    if (!call) continue;
    if (isProgram(hook.action) && !ahead.has(hook)) {
      const due = hooks.slice(index).flatMap((each) => (ahead.has(each) ? [] : (callFor(each) ?? [])));
      await runAhead(scriptsToStart(due, part.input !== original), runner, ahead);
    }
    const { input } = call;
    const outcome = ahead.get(hook) ?? runner.run(call);
    let result = runner.settle(call, isLater(outcome) ? await outcome : outcome);
    try {
      const fields =
        result.input && input.tool_name === part.named?.name ? part.named?.fromOwn(result.input) : result.input;
      if (fields && !refuses(result) && rewrite(decoded, part, fields)) {
        lastRewrite = index;
        allow = false;
        ahead.clear();
      }
    } catch (cause) {
      const error = `its rewrite was not applied: ${describe(cause)}`;
      result = runner.settle(call, failed(error));
      // Where the host shows no message, the original call would run with nobody knowing.
      if (result.message === undefined && !refuses(result)) result = { deny: error };
    }
    decision.results.push({ hook, result });
    if (refuses(result)) return;
    allow ||= result.allow === true;
  }
  decision.allow &&= allow;

  // The hooks before the last rewrite have not seen what will run.
  const guards = hooks.slice(0, lastRewrite).filter(({ action, observes }) => action.kind !== 'context' && !observes);
  const rechecks = guards.flatMap((hook) => callOf(hook, part, hooks) ?? []);
  for (const call of rechecks) {
    const { hook } = call;
    if (isProgram(hook.action) && !ahead.has(hook))
      await runAhead(
        rechecks.filter((each) => isProgram(each.hook.action)),
        runner,
        ahead,
      );
    const result = verdictOf(runner.settle(call, ahead.get(hook) ?? (await runner.run(call))));
    decision.results.push({ hook, result });
    if (refuses(result)) return;
  }
}

/** Runs scripts side by side. All are done before the next handler starts, which could take the process down with it. */
async function runAhead(calls: HookCall[], runner: Runner, outcomes: Map<HookRow, HookOutcome>): Promise<void> {
  await Promise.all(calls.map(async (call) => outcomes.set(call.hook, await runner.run(call))));
}

/**
 * Of the calls that are still due, the scripts that need not wait for their turn. One that runs ahead of a rewrite has
 * to run again. That is for guards alone, as a script that only takes note must not be told twice, and only until the
 * first rewrite, so that the event's time suffices.
 */
function scriptsToStart(due: HookCall[], isRewritten: boolean): HookCall[] {
  const rewriter = due.findIndex(({ hook }) => canRewrite(hook));
  const isSafe = (index: number) => rewriter < 0 || index <= rewriter;
  return due.filter(({ hook }, index) => isProgram(hook.action) && (isSafe(index) || (hook.mayRefuse && !isRewritten)));
}

/** False if nothing changes. Throws, and changes nothing, if the host could not be told. */
function rewrite(decoded: DecodedEvent, part: Part, fields: JsonObject): boolean {
  const before = asObject(part.input.tool_input);
  // Through JSON, so that guards judge exactly what the host will get.
  const text = JSON.stringify({ ...before, ...fields });
  if (text === JSON.stringify(before)) return false;
  if (!decoded.toNative) throw new Error('this call takes no rewrite');
  const after = asObject(JSON.parse(text));
  const pathKey = pathKeyOf(String(part.input.tool_name));
  if (pathKey && typeof after[pathKey] === 'string') after[pathKey] = path.resolve(part.input.cwd, after[pathKey]);
  if (part.checkRewrite) part.checkRewrite(after);
  else decoded.toNative(decoded.parts.map((each) => (each === part ? after : asObject(each.input.tool_input))));
  part.input = { ...part.input, tool_input: after };
  return true;
}
