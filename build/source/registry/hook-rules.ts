import { carriersOf, supportOf, whyNot } from '../../adapter/support.ts';
import type { Host } from '../../adapter/types.ts';
import { hosts as allHosts } from '../../hosts/index.ts';
import { type Diagnostic, error, warning } from '../../model/diagnostic.ts';
import {
  canRefuseAction,
  type EventName,
  eventInfo,
  isAfterTool,
  isStopEvent,
  isToolEvent,
} from '../../model/events.ts';
import type { HookDef } from '../../model/plugin.ts';
import { RESULT_KEYS } from '../../model/results.ts';
import { suggest } from '../../util/suggest.ts';

const INPUT_KEYS = (
  'session_id cwd transcript_path permission_mode agent_id agent_type source prompt tool_name tool_input tool_use_id ' +
  'tool_response error stop_hook_active last_assistant_message notification_type trigger custom_instructions reason'
).split(' ');

/** Checks that a hook's keys make sense together, and on each target host. `listed` are all of its id's events. */
export function checkHook(hook: HookDef, hosts: Host[], listed: EventName[]): Diagnostic[] {
  const { event, action, at } = hook;
  const { results } = eventInfo(event);
  const found: Diagnostic[] = [];
  const refuse = (key: string, message: string, fix: string) =>
    found.push(error('bad-combination', message, fix, at(key)));

  if (action.kind === 'context' && !results.includes('context')) {
    refuse('event', `${event} cannot carry context.`, 'Use SessionStart, UserPromptSubmit or a tool event.');
    return found;
  }
  if (action.kind === 'deny' || action.kind === 'ask') {
    if (isStopEvent(event) || !results.includes(action.kind)) {
      const why = isStopEvent(event) ? 'would keep the agent from ever stopping' : `means nothing on ${event}`;
      refuse(action.kind, `A fixed \`${action.kind}\` ${why}.`, 'Use it on PreToolUse, or write a handler.');
      return found;
    }
    if (hook.background) refuse('background', `A background hook cannot ${action.kind}.`, 'Remove `background`.');
  }
  if (hook.contains && !isToolEvent(event) && event !== 'UserPromptSubmit') {
    refuse('contains', `${event} has no tool input or prompt for \`contains\` to search.`, 'Remove it.');
  }
  // After a tool, a failure can still withhold the output. A launcher that finds no Node cannot.
  const canDeny = canRefuseAction(event) || (isAfterTool(event) && !hook.required);
  if (hook.onError === 'deny' && (!canDeny || hook.background)) {
    const why = isStopEvent(event) ? 'a broken hook would keep the agent from stopping' : 'nothing can be blocked here';
    const [key, written] = hook.required ? ['required', 'required'] : ['onError', 'onError: deny'];
    refuse(key, `\`${written}\` is refused on this ${event} hook: ${why}.`, 'Remove it.');
  }
  if (hook.required && hook.onError === 'continue')
    refuse('required', 'A required hook denies when it fails, so it cannot have `onError: continue`.', 'Remove one.');
  if (hook.required && action.kind === 'context')
    refuse('required', 'Fixed context refuses nothing, so it cannot be required.', 'Remove `required`.');
  if (hook.background && action.kind === 'context')
    refuse('background', 'A background hook cannot give context.', 'Remove `background`.');
  if (
    action.kind === 'native' &&
    (hook.contains || hook.rules || hook.background || hook.scope !== 'plugin' || hook.onError === 'deny')
  ) {
    refuse('native', 'The host runs a native-only hook itself.', 'Remove if, contains, background, scope and onError.');
  }
  if (Object.values(hook.native).some((fields) => fields.onFailure === 'block')) {
    refuse('native', '`onFailure: block` would lock users out of a broken install.', 'Use `onError: deny`.');
  }
  if (hook.maxStops && !isStopEvent(event)) refuse('maxStops', `${event} has no stop to refuse.`, 'Remove it.');
  if (hook.observes && (hook.onError === 'deny' || action.kind === 'deny' || action.kind === 'ask'))
    refuse('observe', 'A hook that can refuse must see a rewritten call too.', 'Remove `observe`.');
  const dialect = 'dialect' in action && action.dialect ? allHosts[action.dialect] : undefined;
  if (dialect && !dialect.spec.events[event])
    refuse('dialect', `${dialect.title} has no ${event}, so it has no payload for one.`, 'Remove `dialect`.');

  const needs = hook.needs.filter((key, index) => {
    const known = [...RESULT_KEYS, ...INPUT_KEYS];
    if (!known.includes(key))
      found.push(error('bad-value', `"${key}" is not a result or input key.`, suggest(key, known), at('needs', index)));
    return known.includes(key);
  });
  const targets = hosts.filter((host) => isMeantFor(hook, host, listed));
  return [...found, ...targets.flatMap((host) => checkOnHost(hook, needs, host)), ...hostGaps(hook, targets, listed)];
}

function isMeantFor({ event, skip }: HookDef, host: Host, listed: EventName[]): boolean {
  // A host with no event for failed calls brings those that it tells of as PostToolUse.
  const isCovered = event === 'PostToolUseFailure' && !host.spec.events[event] && listed.includes('PostToolUse');
  return skip[host.name] === undefined && !isCovered;
}

/** One warning for all the hosts that lack the hook's event, and one for each other gap. */
function hostGaps(hook: HookDef, hosts: Host[], listed: EventName[]): Diagnostic[] {
  const { id, event, at } = hook;
  const how = listed.length > 1 ? `give ${event} a hook of its own, with` : 'add';
  const report = (where: Host[], effect: string, why: string) => {
    const [titles, skips] = [where.map(({ title }) => title), where.map(({ name }) => `${name}: <reason>`)];
    const fix = `If that is meant, ${how} \`skip: { ${skips.join(', ')} }\`.`;
    return warning('host-gap', `"${id}" ${effect} on ${titles.join(', ')}: ${why}.`, fix, at('event'));
  };
  const lacking = hosts.filter(({ spec }) => !spec.events[event]);
  const together = lacking.length > 1 ? lacking : [];
  const others = hosts.flatMap((host) => {
    const { level, gap } = supportOf(hook, host);
    if (!gap || together.includes(host)) return [];
    return report([host], level === 'unsupported' ? 'will not run' : 'will not always run', gap);
  });
  return together.length ? [report(together, 'will not run', `they have no ${event} event`), ...others] : others;
}

function checkOnHost(hook: HookDef, needs: string[], host: Host): Diagnostic[] {
  const { id, event, at } = hook;
  const skip = `\`skip: { ${host.name}: <reason> }\``;
  const onHost: Diagnostic[] = [];
  for (const key of needs) {
    const why = whyNot(key, hook, host);
    if (why)
      onHost.push(
        error(
          'needs-unmet',
          `"${id}" needs ${key}, which ${host.title} cannot deliver: ${why}.`,
          `Add ${skip}, or do without it.`,
          at('needs'),
        ),
      );
  }
  if (hook.scope !== 'plugin' && !host.emit.project) {
    onHost.push(error('bad-combination', `${host.title} has no project-level hooks.`, `Add ${skip}.`, at('scope')));
  }
  for (const { native } of carriersOf(hook, host)) {
    const { deadlineMs } = host.spec.natives?.[native] ?? {};
    if (deadlineMs && hook.hasTimeout && hook.timeoutMs > deadlineMs && !hook.background) {
      const message = `${host.title} ends a ${event} hook after about ${deadlineMs / 1000}s, whatever its timeout.`;
      onHost.push(warning('short-deadline', message, 'Add `background: true` for slow work.', at('timeout')));
    }
  }
  return onHost;
}
