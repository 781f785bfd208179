// The parts of a replay for a host that took over Claude's hook protocol. Its own harness states where it departs.
import path from 'node:path';
import { type EventName, eventInfo } from '../../../model/events.ts';
import { regexMatches } from './commands.ts';
import type { Json, ManifestHandler, PayloadRecipe, Reading, Stage } from './types.ts';

/** The events on which exit code 2, or `decision: "block"`, has an effect. */
export const BLOCKABLE = /^(UserPromptSubmit|PreToolUse|PostToolUse(Failure)?|Stop|SubagentStop)$/;

/** The event's captured payload, with the step's own fields on top. */
export function claudePayload(event: EventName, given: Json, { asks }: Stage): PayloadRecipe | undefined {
  if (event === 'PermissionRequest' && !asks) return undefined;
  const { call, output, originalFile, ...fields } = given;
  return {
    native: event,
    values: {
      cwd: fields.cwd,
      // The captures are from several sessions, and the events of one turn must agree on these.
      turn_id: 'turn-1',
      prompt_id: 'prompt-1',
      tool_use_id: 'call_1',
      agent_transcript_path: fields.transcript_path,
      custom_instructions: null,
      tool_response: output,
      error: `Exit code 1\n${output}`,
    },
    added: { ...fields, hook_event_name: event, ...(call && { tool_name: call.name, tool_input: call.input }) },
  };
}

/**
 * A matcher that fits `nameList` lists exact names, and any other is a regular expression.
 * `aliases` has the other names that a tool answers to.
 */
export function claudeMatches(
  { event, matcher }: ManifestHandler,
  payload: Json,
  { nameList = /^[\w|]+$/, aliases = {} }: { nameList?: RegExp; aliases?: Record<string, string[]> } = {},
): boolean {
  const key = eventInfo(event).subject;
  if (!key || !matcher || matcher === '*') return true;
  const subject = key === 'file_path' ? path.basename(payload[key] ?? '') : String(payload[key]);
  return [subject, ...(Object.hasOwn(aliases, subject) ? (aliases[subject] ?? []) : [])].some((name) =>
    nameList.test(matcher) ? matcher.split(/ *[|,] */).includes(name) : regexMatches(matcher, name),
  );
}

/** Reads a JSON answer that the host has accepted as valid. */
export function readClaudeAnswer(event: string, answer: Json): Reading {
  const own = answer.hookSpecificOutput ?? {};
  const request = (event === 'PermissionRequest' && own.decision) || {};
  const verdict = event === 'PreToolUse' ? own.permissionDecision : request.behavior;
  const reason = own.permissionDecisionReason || request.message || true;
  const blocks = answer.decision === 'block' && BLOCKABLE.test(event);
  return {
    context: own.additionalContext,
    message: answer.systemMessage,
    terminal: answer.terminalSequence,
    deny: verdict === 'deny' ? reason : blocks && (answer.reason || true),
    ask: verdict === 'ask' && reason,
    allow: verdict === 'allow' || (event === 'PreToolUse' && answer.decision === 'approve'),
    halt: (answer.continue === false || request.interrupt) && (answer.stopReason || true),
    input: event === 'PreToolUse' ? own.updatedInput : request.updatedInput,
  };
}
