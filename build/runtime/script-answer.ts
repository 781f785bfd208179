import { type EventName, isStopEvent } from '../model/events.ts';
import type { AnyResult, JsonObject } from '../model/hook.ts';
import { asObject, isObject } from '../model/json.ts';
import type { AnyInput, Protocol } from '../model/protocol.ts';
import { type Call, failed, type Outcome } from './outcome.ts';

export interface Exit {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

const PLAIN_TEXT_IS_CONTEXT: EventName[] = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];
const LOOKS_LIKE_ANSWER = /[{,]\s*["']?(hookSpecificOutput|permissionDecision|decision|continue|behavior)["']?\s*:/;
// These exit 2 as well, which would read as a deny.
const LAUNCH_FAILURE =
  /^(\S*(python[\d.]*|sh)(\.exe)?: (\d+: |-c: )?(line \d+: )?(can't open|cannot open|syntax error)|Can't open perl script|error: (Failed to (spawn|download|fetch)|No interpreter found))/i;

/** Reads a script's exit code and output as Claude would for the event, but never lets a bad answer pass silently. */
export function readAnswer({ code, stdout, stderr }: Exit, { hook, input }: Call, protocol: Protocol): Outcome {
  const text = stdout.trim().replace(/^\{\s*"async"\s*:\s*true[^{}]*\}\s*/, '');
  const complaint = stderr.trim();
  if (!text && (code === 126 || code === 127 || (code === 2 && LAUNCH_FAILURE.test(complaint)))) {
    return { broken: complaint || 'its program was not found' };
  }
  const outcome = readOutput(text, input, protocol);
  if (code === 2) {
    const own = hook.action.kind === 'script' && complaint.split(': ', 1)[0]?.endsWith(`/${hook.action.file}`);
    if (own && /^[^\n]*: (line )?\d+: (syntax error|unexpected EOF)/i.test(complaint)) return { error: complaint };
    return { result: { deny: outcome?.result?.deny || complaint } };
  }
  if (outcome) return outcome;
  if (code !== 0)
    return {
      error: `${code === null ? 'was killed' : `exited with ${code}`}${complaint && `: ${complaint.slice(-500)}`}`,
    };
  return text && PLAIN_TEXT_IS_CONTEXT.includes(input.hook_event_name) ? { result: { context: text } } : {};
}

/** Undefined for plain text. */
function readOutput(text: string, input: AnyInput, protocol: Protocol): Outcome | undefined {
  const read = (answer: JsonObject) => readJson(protocol.fromDialect?.(answer, input) ?? answer, input);
  const whole = parseObject(text);
  if (whole) return read(whole);
  if (!/^\{\s*["']/.test(text) && !LOOKS_LIKE_ANSWER.test(text)) return undefined;
  // Claude would let the call through. A deny among log lines was plainly meant, so it holds.
  const pretty = text.slice(text.search(/^\{\s*$/m), text.lastIndexOf('\n}') + 2);
  const answers = [pretty, ...text.split('\n')].map(parseObject).filter((answer) => answer !== undefined);
  const denial = answers.map((answer) => read(answer).result).find((result) => result?.deny !== undefined);
  return failed('printed something that looks like an answer but is not exactly one JSON object', denial);
}

function parseObject(text: string): JsonObject | undefined {
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function readJson(answer: JsonObject, { hook_event_name: event, tool_input }: AnyInput): Outcome {
  const problems: string[] = [];
  const field = <T>(
    from: JsonObject,
    key: string,
    valid: 'string' | 'boolean' | 'object' | string[],
  ): T | undefined => {
    const value = from[key];
    const ok = Array.isArray(valid)
      ? valid.includes(value as string)
      : valid === 'object'
        ? isObject(value)
        : typeof value === valid;
    if (ok) return value as T;
    if (value !== undefined)
      problems.push(`"${key}" must be ${Array.isArray(valid) ? valid.join(' or ') : `a JSON ${valid}`}`);
    return undefined;
  };
  const specific = field<JsonObject>(answer, 'hookSpecificOutput', 'object') ?? {};
  if (answer.hookSpecificOutput && specific.hookEventName !== event) problems.push(`"hookEventName" must be ${event}`);
  for (const key of ['permissionDecision', 'additionalContext', 'updatedInput']) {
    if (key in answer) problems.push(`"${key}" belongs inside hookSpecificOutput`);
  }

  const result: AnyResult = {
    context: field(specific, 'additionalContext', 'string'),
    message: field(answer, 'systemMessage', 'string'),
    terminal: field(answer, 'terminalSequence', 'string'),
  };
  if (field(answer, 'continue', 'boolean') === false) result.halt = field(answer, 'stopReason', 'string') ?? '';

  const request = field<JsonObject>(specific, 'decision', 'object') ?? {};
  const verdict =
    field<string>(specific, 'permissionDecision', ['allow', 'deny', 'ask', 'defer']) ??
    field<string>(request, 'behavior', ['allow', 'deny']);
  const legacy = field<string>(answer, 'decision', ['approve', 'block']);
  const reason =
    field<string>(specific, 'permissionDecisionReason', 'string') ??
    field<string>(request, 'message', 'string') ??
    field<string>(answer, 'reason', 'string') ??
    '';
  if (verdict === 'deny' || legacy === 'block') result.deny = reason;
  else if (verdict === 'ask' || verdict === 'defer') result.ask = reason;
  else if (verdict === 'allow' || (legacy === 'approve' && event === 'PreToolUse')) result.allow = true;
  if (request.interrupt === true) result.halt = reason;

  // Claude replaces the input, while a result merges into it.
  const updated =
    field<JsonObject>(specific, 'updatedInput', 'object') ?? field<JsonObject>(request, 'updatedInput', 'object');
  const cleared = Object.keys(asObject(tool_input)).map((key) => [key, undefined]);
  if (updated) result.input = { ...Object.fromEntries(cleared), ...updated };
  // On Claude, context for a stop forces another turn.
  if (isStopEvent(event) && result.context)
    Object.assign(result, { deny: result.deny ?? result.context, context: undefined });
  return problems.length ? failed(`gave an invalid answer: ${problems.join('; ')}`, result) : { result };
}
