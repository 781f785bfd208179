import path from 'node:path';
import { eventInfo } from '../model/events.ts';
import type { AnyResult, JsonObject } from '../model/hook.ts';
import { asObject } from '../model/json.ts';
import type { Firing, HookRow, Part } from '../model/protocol.ts';
import type { Run } from './drive.ts';
import { type Call, describe, failed, type Outcome } from './outcome.ts';
import { inputFor } from './select.ts';

/** A hook's result, after its failure policy. */
export interface Said {
  hook: HookRow;
  result: AnyResult;
}

export interface Decision {
  said: Said[];
  allow: boolean;
  /** The host's own arguments, if a hook changed them. */
  input?: unknown;
}

export interface EngineHost {
  /** Applies the failure policy, and drops what this host cannot deliver. */
  settle(call: Call, outcome: Outcome): AnyResult;
  /** Starts a call that can run beside the others, if it is one. */
  start(call: Call): Call['started'];
}

/** Runs the hooks of one event in its mode, on each part in turn. */
export function* runFiring(firing: Firing, hooks: HookRow[], host: EngineHost): Run<Decision> {
  const decision: Decision = { said: [], allow: firing.parts.length > 0 };
  const gate = eventInfo(firing.event).mode === 'gate';
  const given = firing.parts.map((part) => part.input);
  for (const part of firing.parts) {
    if (gate) yield* runGate(firing, part, hooks, host, decision);
    else yield* runAll(firing, part, hooks, host, decision);
    if (gate && refuses(decision.said.at(-1)?.result ?? {})) return decision;
  }
  if (firing.parts.some((part, index) => part.input !== given[index]))
    decision.input = firing.toNative?.(firing.parts.map((part) => asObject(part.input.tool_input)));
  return decision;
}

const refuses = (result: AnyResult) => result.deny !== undefined || result.halt !== undefined;

function* runAll(firing: Firing, part: Part, hooks: HookRow[], host: EngineHost, decision: Decision): Run<void> {
  decision.allow = false;
  const calls: Call[] = [];
  for (const hook of hooks) {
    const input = inputFor(hook, part, Boolean(firing.error));
    if (input) calls.push({ hook, input, started: firing.error ? undefined : host.start({ hook, input }) });
  }
  for (const call of calls) {
    decision.said.push({
      hook: call.hook,
      result: host.settle(call, firing.error ? { error: firing.error } : yield call),
    });
  }
}

function* runGate(firing: Firing, part: Part, hooks: HookRow[], host: EngineHost, decision: Decision): Run<void> {
  let allow = false;
  let lastRewrite = 0;
  for (const [index, hook] of hooks.entries()) {
    const input = inputFor(hook, part, Boolean(firing.error));
    if (!input || hook.onlyRewritten) continue;
    const call = { hook, input };
    let result = host.settle(call, firing.error ? { error: firing.error } : yield call);
    try {
      if (result.input && !refuses(result) && rewrite(firing, part, result.input)) {
        lastRewrite = index;
        allow = false;
      }
    } catch (cause) {
      result = host.settle(call, failed(`its rewrite was not applied: ${describe(cause)}`));
    }
    decision.said.push({ hook, result });
    if (refuses(result)) return;
    allow ||= result.allow === true;
  }
  decision.allow &&= allow;

  // The hooks before the last rewrite have not seen what will run.
  for (const hook of hooks.slice(0, lastRewrite)) {
    const input = hook.action.kind === 'context' ? undefined : inputFor(hook, part);
    if (!input) continue;
    const { deny, ask, halt } = host.settle({ hook, input }, yield { hook, input });
    decision.said.push({ hook, result: { deny, ask, halt } });
    if (refuses({ deny, halt })) return;
  }
}

/** False if nothing changes. Throws, and changes nothing, if the host could not be told. */
function rewrite(firing: Firing, part: Part, fields: JsonObject): boolean {
  const before = asObject(part.input.tool_input);
  // Through JSON, so that guards judge exactly what the host will get.
  const text = JSON.stringify({ ...before, ...fields });
  if (text === JSON.stringify(before)) return false;
  if (!firing.toNative) throw new Error('this call takes no rewrite');
  const after = asObject(JSON.parse(text));
  if (typeof after.file_path === 'string' && !String(part.input.tool_name).startsWith('mcp__')) {
    after.file_path = path.resolve(part.input.cwd, after.file_path);
  }
  if (part.checkRewrite) part.checkRewrite(after);
  else firing.toNative(firing.parts.map((each) => (each === part ? after : asObject(each.input.tool_input))));
  part.input = { ...part.input, tool_input: after };
  return true;
}
