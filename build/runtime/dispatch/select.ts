import path from 'node:path';
import { eventInfo } from '../../model/events.ts';
import { asObject, someString } from '../../model/json.ts';
import { matcherNames, matches } from '../../model/matcher.ts';
import { isProgram } from '../../model/plugin.ts';
import type { AnyInput, HookRow, NamedTool, Part } from '../../model/protocol.ts';
import type { HookCall } from './outcome.ts';

/** Leaves out what this value of HOOKWRIGHT_DISABLE turns off. It does not reach a required hook. */
export function activeHooks<T extends Pick<HookRow, 'id' | 'required'>>(
  plugin: string,
  hooks: T[],
  disabled: string | undefined,
): T[] {
  const off = disabled?.split(/[, ]+/);
  if (!off) return hooks;
  return hooks.filter(({ id, required }) => required || !(off.includes(plugin) || off.includes(`${plugin}/${id}`)));
}

/** Undefined if the hook is not for this call, or if another of these hooks runs the same program on it. */
export function callOf(hook: HookRow, part: Part, hooks: HookRow[], unreadable = false): HookCall | undefined {
  const input = inputFor(hook, part, unreadable);
  const { twins } = hook;
  const isTaken =
    input && twins && hooks.some((other) => twins.includes(other.id) && inputFor(other, part, unreadable));
  return input && !isTaken ? { hook, input } : undefined;
}

/** The input as this hook sees it, or undefined if its matcher or `contains` rules the call out. */
export function inputFor(
  hook: HookRow,
  { input, aliases = [], named, cutShort, couldBe }: Part,
  unreadable = false,
): AnyInput | undefined {
  const { matcher, contains } = hook;
  const holds = (text: string) => contains?.some((literal) => text.includes(literal)) === true;
  if (contains && !unreadable && !someString(input.tool_input ?? input.prompt, holds)) return undefined;
  const key = eventInfo(hook.event).subject;
  if (named && wantsByName(hook, named, String(input.tool_name)))
    return { ...input, tool_name: named.name, tool_input: named.toOwn(asObject(input.tool_input)) };
  if (!key || matcher === undefined) return input;
  const subject = String(input[key] ?? '');
  if (matches(matcher, key === 'file_path' ? path.basename(subject) : subject)) return input;
  const completes = (whole: string) => [subject, ...aliases].some((name) => whole.startsWith(name));
  const spelledOut = couldBe ? (matcher.match(/mcp__[\w-]+/g)?.filter(couldBe) ?? []) : [];
  const alias =
    [...aliases, ...spelledOut].find((name) => matches(matcher, name)) ??
    (cutShort && matcherNames(matcher)?.find(completes));
  return alias === undefined ? undefined : { ...input, [key]: alias };
}

/** Whether a hook gets a tool such as PowerShell by that name, rather than as the tool that it stands in as. */
function wantsByName({ matcher, action }: HookRow, { name, isLastResort }: NamedTool, standsInAs: string): boolean {
  if (!matches(matcher, name)) return false;
  if (isLastResort) return !matches(matcher, standsInAs);
  // A script gets what Claude would send it. A handler's pattern, such as `(Edit)`, may match the name by accident.
  return isProgram(action) || matcher?.includes(name) || !matches(matcher, standsInAs);
}
