import type { JsonObject } from '../../model/hook.ts';
import { asciiJson, asText } from '../../model/json.ts';
import type { Reply } from '../../model/protocol.ts';
import { toolOutput } from '../../model/tool-output.ts';

/** A host's reply as text, or '' if it says nothing. */
export function replyText(answer: object): string {
  const text = asciiJson(answer);
  return text === '{}' ? '' : text;
}

/** The events that are decided by `permissionDecision`. The others, but for PermissionRequest, take a `decision`. */
const ASKING = ['PreToolUse', 'PreSkillShellCommand', 'PreModelSwitch'];

/** A reply in Claude's own shape. */
export function claudeReply(event: string, reply: Reply, raw: JsonObject = {}): string {
  const { context, message, terminal, deny, halt, output, answer } = reply;
  // A command gives the path as its whole output.
  if (event === 'WorktreeCreate') return asText(answer?.worktreePath) ?? '';
  const isRequest = event === 'PermissionRequest';
  const decision = ASKING.includes(event) ? toolDecision(reply) : isRequest ? permission(reply) : undefined;
  const own = {
    ...decision,
    additionalContext: context,
    updatedToolOutput: output === undefined ? undefined : toolOutput(raw.tool_name, raw.tool_response).replaced(output),
    ...(!isRequest && answer),
  };
  return replyText({
    hookSpecificOutput: Object.values(own).some((value) => value !== undefined)
      ? { hookEventName: event, ...own }
      : undefined,
    ...(!decision && deny !== undefined && { decision: 'block', reason: deny }),
    ...(halt !== undefined && { continue: false, stopReason: halt }),
    systemMessage: message,
    terminalSequence: terminal,
  });
}

// `continue: false` alone would let the pending tool run first.
function toolDecision({ deny, halt, ask, allow, input }: Reply): JsonObject {
  const refusal = deny ?? halt;
  if (refusal !== undefined) return { permissionDecision: 'deny', permissionDecisionReason: refusal };
  if (ask !== undefined) return { permissionDecision: 'ask', permissionDecisionReason: ask, updatedInput: input };
  return { permissionDecision: allow ? 'allow' : undefined, updatedInput: input };
}

// No decision leaves the prompt to the user, which is all that `ask` can mean here.
function permission({ deny, halt, allow, input, answer }: Reply): JsonObject {
  const refusal = deny ?? halt;
  if (refusal === undefined)
    return { decision: allow ? { behavior: 'allow', updatedInput: input, ...answer } : undefined };
  return { decision: { behavior: 'deny', message: refusal, interrupt: halt === undefined ? undefined : true } };
}
