import { answerFields } from '../../model/answers.ts';
import type { Dialect, Exit } from '../../model/dialect.ts';
import { isStopEvent } from '../../model/events.ts';
import type { AnyResult, JsonObject } from '../../model/hook.ts';
import { asObject, isObject, parseObject } from '../../model/json.ts';
import type { AnyInput, HookRow, Protocol } from '../../model/protocol.ts';
import { PLAIN_TEXT_IS_CONTEXT } from '../../model/script.ts';
import { toolOutput } from '../../model/tool-output.ts';
import { failed, type HookCall, type HookOutcome } from '../dispatch/outcome.ts';
import type { DispatchSession } from '../dispatch/session.ts';

/** Whose keys a script may answer with, beside Claude's: those of its dialect, or else of the running host. */
type Speaker = Pick<Protocol, 'fromDialect' | 'undeliverable' | 'tools'>;

const LOOKS_LIKE_ANSWER = /[{,]\s*["']?(hookSpecificOutput|permissionDecision|decision|continue|behavior)["']?\s*:/;
// Before and after an object that is printed on several lines.
const DOCUMENT_EDGE = /\n(?=\{\r?\n)|(?<=\n\}\r?)\n/;
const MAY_DENY = /"(deny|block)"|"additionalContext"/;
// These exit 2 as well, which would read as a deny.
const CANNOT_OPEN =
  /^((.*[\\/])?(python[\d.]*|(ba|da|z|k)?sh)(\.exe)?: (\d+: )?(can't open|cannot open)|Can't open perl script)/i;
// `env`, or a version manager's shim, found no program to start.
const NO_INTERPRETER = /^((.*[\\/])?env|pyenv|rbenv|nodenv): |^No (preset )?version (is set|installed)/;
// The shell that was given the hook's own line. A script's complaint begins with the script's name instead.
const NO_PROGRAM = /^(\S*[\\/])?(ba|da|z|k)?sh(\.exe)?: .*(not found|No such file|Permission denied)/m;
const UV_FAILURE = /^error: (Failed to|Request failed|No interpreter found|No download found)/m;
const SYNTAX_ERROR = /^(.*?): (-c: )?(line )?\d+: (syntax error|unexpected EOF)/im;

/** Reads a script's exit code and output as Claude would for the event, but never lets a bad answer pass silently. */
export function readAnswer(
  exit: Exit,
  { hook, input }: HookCall,
  { protocol, pluginRoot }: Pick<DispatchSession, 'protocol' | 'pluginRoot'>,
  dialect?: Dialect,
): HookOutcome {
  if (!exit.stdout.trim() && failedToLaunch(exit.code, exit.stderr.trim(), hook)) return { broken: exit.stderr.trim() };
  const { code, stdout, stderr } = dialect?.asClaudeExit(exit, input) ?? exit;
  const text = stdout.trim().replace(/^\{\s*"async"\s*:\s*true[^{}]*\}\s*/, '');
  const complaint = stderr.trim();
  const outcome = readOutput(text, input, dialect ?? protocol);
  if (code === 2) {
    // A hook may well refuse a file of the project for its syntax.
    const culprit = SYNTAX_ERROR.exec(complaint.slice(-2000))?.[1];
    if (culprit?.startsWith(pluginRoot) || culprit === '/bin/sh') return failed(complaint, outcome?.result);
    const { context, message, output, deny } = outcome?.result ?? {};
    return { result: { context, message, output, deny: deny || complaint } };
  }
  if (outcome) return outcome;
  if (code !== 0)
    return {
      error: `${code === null ? 'was killed' : `exited with ${code}`}${complaint && `: ${complaint.slice(-500)}`}`,
    };
  if (text && input.hook_event_name === 'WorktreeCreate')
    return { result: { answer: { worktreePath: text.split('\n').at(-1) } } };
  return text && PLAIN_TEXT_IS_CONTEXT.includes(input.hook_event_name) ? { result: { context: text } } : {};
}

function failedToLaunch(code: number | null, complaint: string, { action }: HookRow): boolean {
  // A script that ran and then missed a program ends with the same codes, so it counts who complains.
  if (code === 126 || code === 127)
    return NO_INTERPRETER.test(complaint) || (action.kind === 'command' && NO_PROGRAM.test(complaint));
  if (code !== 2) return false;
  const line = action.kind === 'script' ? action.interpreters[0]?.[0] : action.kind === 'command' ? action.posix : '';
  return CANNOT_OPEN.test(complaint) || (/\buvx?\b/.test(line ?? '') && UV_FAILURE.test(complaint));
}

/** Undefined for plain text. */
function readOutput(text: string, input: AnyInput, protocol: Speaker): HookOutcome | undefined {
  const read = (answer: JsonObject) =>
    readJson(protocol.fromDialect?.(answer, input, protocol.tools) ?? answer, input, protocol);
  const whole = parseObject(text);
  if (whole) return read(whole);
  if (!/^\{\s*["']/.test(text) && !LOOKS_LIKE_ANSWER.test(text)) return undefined;
  // Claude would let the call through. A deny among log lines was plainly meant, so it holds.
  const candidates = text.split(DOCUMENT_EDGE).flatMap((block) => [block, ...block.split('\n')]);
  const answers = candidates
    .filter((each) => MAY_DENY.test(each))
    .map(parseObject)
    .filter((answer) => answer !== undefined);
  const denial = answers.map((answer) => read(answer).result).find((result) => result?.deny !== undefined);
  return failed('printed something that looks like an answer but is not exactly one JSON object', denial);
}

function readJson(
  answer: JsonObject,
  { hook_event_name: event, tool_name, tool_input }: AnyInput,
  protocol: Speaker,
): HookOutcome {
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
  for (const key of [
    'permissionDecision',
    'additionalContext',
    'updatedInput',
    'updatedToolOutput',
    'updatedMCPToolOutput',
  ]) {
    if (key in answer) problems.push(`"${key}" belongs inside hookSpecificOutput`);
  }
  for (const key of protocol.undeliverable ?? [])
    if (key in answer || key in specific) problems.push(`"${key}" cannot be delivered`);
  // Claude ignores each on the other events, so an allow there must not become one.
  if (
    specific.permissionDecision !== undefined &&
    !['PreToolUse', 'PreModelSwitch', 'PreSkillShellCommand'].includes(event)
  )
    problems.push('"permissionDecision" is for PreToolUse');
  if (specific.decision !== undefined && event !== 'PermissionRequest')
    problems.push('a nested "decision" is for PermissionRequest');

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
  const replacement = specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  if (replacement !== undefined) result.output = toolOutput(tool_name, replacement).text;
  const given = Object.keys(answerFields(event)).map((key) => [key, specific[key] ?? request[key]]);
  if (given.some(([, value]) => value !== undefined)) result.answer = Object.fromEntries(given);

  // On Claude, context for a stop forces another turn.
  if (isStopEvent(event) && result.context)
    Object.assign(result, { deny: result.deny ?? result.context, context: undefined });
  return problems.length ? failed(`gave an invalid answer: ${problems.join('; ')}`, result) : { result };
}
