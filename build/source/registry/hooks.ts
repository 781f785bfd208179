import type { Host } from '../../adapter/types.ts';
import { hostsNamed } from '../../hosts/index.ts';
import { type Diagnostic, error, hasErrors, warning } from '../../model/diagnostic.ts';
import { type EventName, eventInfo, isStopEvent, isToolEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { isObject } from '../../model/json.ts';
import type { Action, HookDef, Locate, Plugin } from '../../model/plugin.ts';
import { cleanPath } from '../../util/paths.ts';
import { checkNativeRule, filtersFor, readRules } from '../rules/read.ts';
import { type ActionSource, readAction } from './action.ts';
import { type Fields, parseFields } from './fields.ts';
import { checkHook } from './hook-rules.ts';
import { checkMatcher, normalMatcher } from './matcher-rules.ts';
import { hookShape, id as idSchema } from './schema.ts';
import { withScriptSettings } from './script-settings.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_TIMEOUT_MS = 24 * 60 * 60_000;
/** The actions that deny when they fail on a gate event, unless the hook says otherwise. */
const GUARD_KINDS = ['handler', 'deny', 'ask'];
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };

/** Reads and checks a registry's hooks. One whose event is wrong is kept, so that its handler is still compiled. */
export function readHooks(
  written: JsonObject,
  source: ActionSource & Pick<Plugin, 'hosts' | 'options'>,
  within: Locate,
  diagnostics: Diagnostic[],
): HookDef[] {
  const hooks: HookDef[] = [];
  const folded = new Map<string, string>();
  const targets = hostsNamed(source.hosts);
  for (const [id, value] of Object.entries(written)) {
    const at: Locate = (...path) => within('hooks', id, ...path);
    const foundBefore = diagnostics.length;
    const badId = idSchema.safeParse(id).error?.issues[0];
    if (badId) diagnostics.push(error('bad-value', `A hook's id cannot be "${id}".`, badId.message, at()));
    const twin = folded.get(id.toLowerCase());
    if (twin)
      diagnostics.push(
        error('case-clash', `The hooks "${twin}" and "${id}" differ only by case.`, 'Rename one.', at()),
      );
    folded.set(id.toLowerCase(), id);

    const fields = parseFields(hookShape, value, at, diagnostics);
    if (!isObject(value)) continue;
    // Other empty keys count as absent, but without one of these the hook would run on every call.
    for (const key of ['contains', 'if'].filter((each) => value[each] === null))
      diagnostics.push(error('bad-value', `${key} is empty.`, 'Give it text, in quotes if it starts with #.', at(key)));
    const action = readAction(fields, value, source, at, diagnostics);
    // With no action to go by, the other keys are still checked.
    const acting = withScriptSettings(action ?? { kind: 'command' }, fields, source.options, at, diagnostics);
    const timeoutMs = readTimeout(fields.timeout, at, diagnostics);
    const events = [...new Set([fields.event ?? []].flat())];
    for (const event of events.length ? events : [undefined]) {
      const own = keysFor(event, events, fields);
      const hook = {
        id,
        ...acting,
        timeoutMs,
        ...readFilters(own, targets, at, diagnostics),
        ...plainKeys(own, action),
        at,
      };
      if (event) diagnostics.push(...checkHook(hook, targets, events));
      if (!hasErrors(diagnostics.slice(foundBefore))) diagnostics.push(...checkFixedDeny(id, own, at));
      if (action) hooks.push(hook);
    }
  }
  return hooks;
}

type EventFields = Omit<Fields<typeof hookShape>, 'event'> & { event?: EventName };

/** Which events can take each of the keys that not all do. */
const TAKEN_BY = {
  matcher: (event: EventName) => eventInfo(event).subject !== undefined,
  if: isToolEvent,
  contains: (event: EventName) => isToolEvent(event) || event === 'UserPromptSubmit',
  maxStops: isStopEvent,
};

/** In a list of events, such a key is for those that take it. If none does, it stays, and is reported. */
function keysFor(event: EventName | undefined, events: EventName[], fields: Fields<typeof hookShape>): EventFields {
  const others = Object.entries(TAKEN_BY).filter(([, takes]) => event && !takes(event) && events.some(takes));
  return { ...fields, ...Object.fromEntries(others.map(([key]) => [key, undefined])), event };
}

/** With its `if` forgotten or badly indented, a fixed `deny` would leave the agent unable to do anything. */
function checkFixedDeny(
  id: string,
  { event, deny, matcher, contains, if: rules }: EventFields,
  at: Locate,
): Diagnostic[] {
  if (event !== 'PreToolUse' || !deny || matcher !== undefined || contains || rules) return [];
  const fix = "Say which calls, as in `if: Bash(npm publish *)`. If all are meant, add `matcher: '*'`.";
  return [warning('denies-everything', `"${id}" refuses every tool call.`, fix, at('deny'))];
}

function plainKeys(fields: EventFields, action?: Action) {
  const { event = 'SessionStart', background = false, observe } = fields;
  const guards =
    GUARD_KINDS.includes(action?.kind ?? '') && eventInfo(event).mode === 'gate' && !background && !observe;
  return {
    event,
    contextFile: fields.contextFile && cleanPath(fields.contextFile),
    contains: fields.contains === undefined ? undefined : [fields.contains].flat(),
    hasTimeout: fields.timeout !== undefined,
    onError: fields.onError ?? (guards || fields.required ? 'deny' : 'continue'),
    hasOnError: fields.onError !== undefined,
    required: fields.required || undefined,
    background,
    observes: observe || undefined,
    maxStops: fields.maxStops,
    skip: (fields.skip ?? {}) as HookDef['skip'],
    needs: fields.needs ?? [],
    scope: fields.scope ?? 'plugin',
    native: (fields.native ?? {}) as HookDef['native'],
    statusMessage: fields.statusMessage,
  } satisfies Partial<HookDef>;
}

/** Which calls the hook is for, by its `matcher` and its `if`. */
function readFilters(
  fields: EventFields,
  targets: Host[],
  at: Locate,
  diagnostics: Diagnostic[],
): Pick<HookDef, 'matcher' | 'rules' | 'nativeRule'> {
  const { event } = fields;
  if (!event) return {};
  let matcher = normalMatcher(fields.matcher);
  if (matcher !== undefined) {
    const hostValues = targets.flatMap(({ spec }) => Object.keys(spec.events[event]?.values ?? {}));
    const found = checkMatcher(event, matcher, hostValues, () => at('matcher'));
    diagnostics.push(...found);
    if (found.some(({ code }) => code === 'dead-matcher')) matcher = undefined;
  }
  let nativeRule: HookDef['nativeRule'];
  for (const { name } of targets.filter(({ spec }) => spec.direct)) {
    const own = fields.native?.[name]?.if;
    if (own !== undefined)
      diagnostics.push(...checkNativeRule(own, { event, matcher }, () => at('native', name, 'if')));
    if (typeof own === 'string') [nativeRule] = readRules(own, { event, matcher }, at, []);
  }
  const rules = readRules(fields.if ?? [], { event, matcher }, (...index) => at('if', ...index), diagnostics);
  return { nativeRule, ...(rules.length ? filtersFor(rules, matcher) : { matcher }) };
}

function readTimeout(written: string | number | undefined, at: Locate, diagnostics: Diagnostic[]): number {
  if (written === undefined) return DEFAULT_TIMEOUT_MS;
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(ms|s|m)?$/.exec(String(written)) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit ?? 's'] as number));
  const refuse = (message: string, fix: string) => diagnostics.push(error('bad-timeout', message, fix, at('timeout')));
  if (!unit && Number(amount) >= 1000) {
    refuse(`A timeout of ${written} could be seconds or milliseconds.`, `Write ${amount}ms or ${amount}s.`);
  } else if (ms >= 1 && ms <= MAX_TIMEOUT_MS) return ms;
  else refuse(`The timeout cannot be "${written}".`, 'Write a time from 1ms to a day, such as 500ms, 20s or 2m.');
  return DEFAULT_TIMEOUT_MS;
}
