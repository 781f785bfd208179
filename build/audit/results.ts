// What becomes of the answers that a hook seems to give.
import { degraded, note } from '../adapter/differences.ts';
import type { Finding, Host } from '../adapter/types.ts';
import { answerFields } from '../model/answers.ts';
import { eventInfo, isStopEvent } from '../model/events.ts';
import { matches } from '../model/matcher.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import { DEFAULT_MAX_STOPS } from '../model/protocol.ts';
import { type ResultKey, type ResultKeyWith, resultInfo } from '../model/results.ts';
import { isDetached } from '../plan/entries.ts';
import type { Code } from '../source/lint/code.ts';

/** How a script gives the result keys that have no field of their own in Claude's answer. */
const SCRIPT_SIGNS: Record<Exclude<ResultKey, ResultKeyWith<'claudeField'> | 'answer'>, RegExp> = {
  deny: /["'](deny|block)\\?["']|\bexit[ (]2\b/,
  ask: /["']ask\\?["']/,
  allow: /["'](allow|approve)\\?["']/,
  halt: /\bcontinue\\?["']?: *[Ff]alse/,
  output: /\b(updated(MCP)?ToolOutput|modifiedResult)\b/,
  env: /\bCLAUDE_ENV_FILE\b/,
};

/** Each result key of the hook's event that does not arrive as on Claude. */
export function weakenedResults(hook: HookDef, host: Host): Record<string, Finding> {
  const keys = hook.background ? [] : eventInfo(hook.event).results;
  const entries = keys.flatMap((key) => {
    const how = host.spec.events[hook.event]?.results[key];
    if (how === true || ('text' in hook.action && key !== hook.action.kind)) return [];
    return [[key, how ? { level: how.level, why: how.why } : { level: 'unsupported', why: 'dropped' }]];
  });
  return Object.fromEntries(entries);
}

export function resultFindings(hook: HookDef, code: Code[], host: Host, plugin: Plugin): Finding[] {
  const returns = (key: ResultKey) => seemsToReturn(key, hook, code);
  const weakened = Object.entries(weakenedResults(hook, host))
    .filter(([key]) => returns(key as ResultKey))
    .map(
      ([key, { level, why }]): Finding => ({
        level: level === 'unsupported' ? 'degraded' : level,
        why: `its \`${key}\`${key === 'env' && hook.action.kind !== 'handler' ? ' (CLAUDE_ENV_FILE)' : ''}: ${why}`,
      }),
    );
  const isHostsOwnElsewhere = Object.values(hook.native).some((fields) => fields.async);
  const losesContext = isDetached(hook, host) && isHostsOwnElsewhere && (returns('context') || returns('message'));
  const needsEnvFile = host.protocol.variables.envFile && hook.event === 'SessionStart' && returns('env');
  return [
    ...weakened,
    ...(needsEnvFile ? [note('its `env` is lost on a Windows that has no Git Bash')] : []),
    ...(hook.replacesOutput && returns('output') ? unreplacedOutput(hook, host, plugin) : []),
    ...(isStopEvent(hook.event) && !hook.background && returns('deny') ? stopLimits(hook, code, host) : []),
    ...(losesContext ? [degraded('runs in the background, where its context and messages are only logged')] : []),
  ];
}

/** The ways by which a tool's original output still reaches the model, past a hook that replaces it. */
function unreplacedOutput(hook: HookDef, host: Host, { hooks }: Plugin): Finding[] {
  if (hook.event !== 'PostToolUse') return [];
  const { unreplaced = [], events } = host.spec;
  const found: Finding[] = unreplaced
    .filter(({ tools }) => tools?.some((tool) => matches(hook.matcher, tool)) ?? true)
    .map(({ what }) => degraded(`cannot replace ${what}`));
  const seesFailures = hooks.some((other) => other.event === 'PostToolUseFailure' && other.replacesOutput);
  if (!seesFailures && events.PostToolUseFailure?.results.output)
    found.push(note("does not see a failed call's output; add PostToolUseFailure to its `event`"));
  return found;
}

function stopLimits({ maxStops }: HookDef, code: Code[], { title, spec: { stopLimit } }: Host): Finding[] {
  // A hook that reads this flag refuses only once.
  if (maxStops === undefined && code.some(({ text }) => /stop_?hook_?active/i.test(text))) return [];
  const limit = `${title} ends the turn after ${stopLimit} refused stops in a row, whatever its \`maxStops\``;
  if (maxStops !== undefined) return stopLimit && maxStops > stopLimit ? [degraded(limit)] : [];
  return [note(stopLimit ? limit : `may refuse ${DEFAULT_MAX_STOPS} stops in a row; a longer loop needs \`maxStops\``)];
}

export function seemsToReturn(key: ResultKey, hook: HookDef, code: Code[]): boolean {
  const { action, needs } = hook;
  if ('text' in action) return key === action.kind;
  if (needs.includes(key)) return true;
  if (key === 'env') return Boolean(hook.setsEnv);
  // A hook that fails with `onError: deny` withholds the output.
  if (key === 'output' && hook.onError === 'deny') return true;
  const sign = action.kind === 'handler' ? new RegExp(`[{,]\\s*${key}\\s*[:,}]`) : scriptSignOf(key, hook);
  return code.some(({ text }) => sign.test(text));
}

function scriptSignOf(key: ResultKey, { event }: HookDef): RegExp {
  if (key === 'answer') return new RegExp(`\\b(${Object.keys(answerFields(event)).join('|')})\\b`);
  const { claudeField } = resultInfo(key);
  return claudeField ? new RegExp(claudeField) : SCRIPT_SIGNS[key as keyof typeof SCRIPT_SIGNS];
}
