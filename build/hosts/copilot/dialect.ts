import { nativeFor, ownPayload } from '../../adapter/protocol/own-payload.ts';
import { claudeArguments } from '../../adapter/protocol/tool-call.ts';
import type { Dialect, Exit } from '../../model/dialect.ts';
import { eventInfo } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, parseObject } from '../../model/json.ts';
import type { AnyInput, Decoding } from '../../model/protocol.ts';

export const UNDELIVERABLE = ['modifiedPrompt'];

const PROGRESS_LINE = /^\{\s*"type"\s*:\s*"progress".*\n?/gm;

export const dialect = (decoding: Decoding): Dialect => ({
  tools: decoding.tools,
  undeliverable: UNDELIVERABLE,

  payload(input, raw) {
    const { hook_event_name: event, output } = input;
    // To Copilot a command that exits with an error is a call that went well.
    const hasResult = event === 'PostToolUse' || (event === 'PostToolUseFailure' && input.tool_name === 'Bash');
    return {
      timestamp: Date.now(),
      ...(event === 'Stop' && { transcriptPath: input.transcript_path, stopReason: 'end_turn' }),
      ...(event === 'StopFailure' && { error: { message: input.last_assistant_message ?? input.error } }),
      ...raw,
      ...ownPayload(decoding, nativeFor(decoding, event), input, (server, tool) => `${server}-${tool}`),
      ...(event === 'SessionEnd' && input.reason === 'other' && { reason: raw.reason ?? 'complete' }),
      ...(hasResult && { toolResult: { resultType: 'success', textResultForLlm: output } }),
    };
  },

  variables: ({ CLAUDE_PLUGIN_ROOT, CLAUDE_PLUGIN_DATA, CLAUDE_PROJECT_DIR }) => ({
    PLUGIN_ROOT: CLAUDE_PLUGIN_ROOT,
    COPILOT_PLUGIN_ROOT: CLAUDE_PLUGIN_ROOT,
    COPILOT_PLUGIN_DATA: CLAUDE_PLUGIN_DATA,
    COPILOT_PROJECT_DIR: CLAUDE_PROJECT_DIR,
  }),

  asClaudeExit({ code, stdout, stderr }, { hook_event_name: event }): Exit {
    const text = stdout.replace(PROGRESS_LINE, '').trim();
    const answer = parseObject(text);
    if (code === 0) return { code, stdout: answer || text.includes('{') ? text : '', stderr };
    // Before a tool, any failure refuses it.
    if (eventInfo(event).mode === 'gate')
      return { code: 2, stdout: answer ? text : '', stderr: answer ? stderr : `${text}\n${stderr}` };
    return { code: code === 2 && event !== 'PostToolUseFailure' ? 1 : code, stdout: '', stderr };
  },

  fromDialect(given, input, tools) {
    const specific = asObject(given.hookSpecificOutput);
    // The script was told of a failed command as of any other.
    const isSameEvent = specific.hookEventName === 'PostToolUse' && input.hook_event_name === 'PostToolUseFailure';
    const answer = isSameEvent
      ? { ...given, hookSpecificOutput: { ...specific, hookEventName: input.hook_event_name } }
      : given;
    const { decision, reason, ...rest } = answer;
    const replaces = decision === 'block' && 'output' in input;
    const blocked = { ...rest, modifiedResult: { textResultForLlm: `Tool result blocked: ${reason}` } };
    return fromDialect(replaces ? blocked : answer, input, tools);
  },
});

/** Copilot's answer keys, as Claude spells them. */
export function fromDialect(answer: JsonObject, input: AnyInput, tools: Decoding['tools']): JsonObject {
  const { additionalContext, permissionDecision, permissionDecisionReason, behavior, ...more } = answer;
  const { modifiedArgs, modifiedResult, ...rest } = more;
  const own = {
    additionalContext,
    permissionDecision,
    permissionDecisionReason,
    updatedInput: claudeArguments(modifiedArgs, input, tools),
    updatedToolOutput: asObject(modifiedResult).textResultForLlm,
    decision: behavior === undefined ? undefined : { behavior, message: answer.message, interrupt: answer.interrupt },
  };
  if (rest.decision === 'allow') rest.decision = undefined;
  if (Object.values(own).every((value) => value === undefined)) return rest;
  return {
    ...rest,
    hookSpecificOutput: { hookEventName: input.hook_event_name, ...own, ...asObject(rest.hookSpecificOutput) },
  };
}
