import { hasEntries } from '../../../adapter/bridge/run-entries.ts';
import { shared } from '../../../adapter/bridge/shared-state.ts';
import type { JsonObject, AnyResult as Reply } from '../../../model/hook.ts';
import { toolOutput } from '../../../model/tool-output.ts';
import type { Hooks, Message, Part, ToolCall, ToolResult } from './api.ts';
import { type CallWithArgs, fire, halt, joined, Refusal } from './fire.ts';
import { savePart } from './messages.ts';
import { type Project, sessionOf, type Voter } from './project.ts';
import { judgeSubagentStop } from './stops.ts';

/** A call that has begun, and whose result this plugin has not seen yet. */
interface OpenCall extends CallWithArgs {
  /** What the hooks before it gave. It goes to the model with the result. */
  context?: string;
  /** The arguments that a hook has approved, as JSON. Another plugin may change them afterwards. */
  approved?: string;
}

/** How OpenCode words a call that was not made, or not finished, because of the user. */
const NO_FAILURE = /^(The user (rejected permission|has specified a rule)|Tool execution aborted)/;

/** The arguments of each call that some plugin has refused. */
const refused = shared('opencode.refusedCalls', () => new WeakSet<JsonObject>());
/** By result, the context that plugins have put after its text. A later plugin's hooks get the text without it. */
const contexts = shared('opencode.contexts', () => new WeakMap<object, string>());

export interface ToolHooks extends Pick<Hooks, 'tool.execute.before' | 'tool.execute.after'> {
  beforeRequest(sessionID: string, messages: Message[]): Promise<void>;
  votes: Pick<Voter, 'permission' | 'waiting'>;
}

export function toolHooks(project: Project): ToolHooks {
  const openCalls = new Map<string, OpenCall>();
  const keyOf = ({ sessionID, callID }: Pick<ToolCall, 'sessionID'> & Partial<ToolCall>) => `${sessionID} ${callID}`;

  /** Runs the hooks after a call. `holder` is the object that holds `text`. Gives the text for the model, and the output in it. */
  async function judgeResult(call: CallWithArgs, holder: object, text: string, failure?: { exitCode?: unknown }) {
    const earlier = contexts.get(holder) ?? '';
    const suffix = earlier && text.endsWith(earlier) ? earlier : '';
    const original = text.slice(0, text.length - suffix.length);
    const before = openCalls.get(keyOf(call))?.context;
    openCalls.delete(keyOf(call));

    const session = await sessionOf(project, call.sessionID);
    const fields = ({ output = original }: Reply) => ({ ...failure, output });
    const isRefused = failure && (refused.has(call.args) || (!('exitCode' in failure) && NO_FAILURE.test(text)));
    const reply = isRefused
      ? {}
      : await fire(project, session, failure ? 'PostToolUseFailure' : 'PostToolUse', fields, call);
    const context = joined(before, reply.context);
    contexts.set(holder, context ? `${suffix}\n\n<system-reminder>\n${context}\n</system-reminder>` : suffix);
    return { ...reply, session, text: (reply.output ?? original) + contexts.get(holder) };
  }

  /** OpenCode calls no hook after a tool that has thrown. The error is in the messages of the next request. */
  async function judgeError(call: OpenCall, part: Part): Promise<void> {
    const { state } = part;
    if (state?.error === undefined) return;
    const { text } = await judgeResult(call, part, state.error, {});
    if (text === state.error) return;
    state.error = text;
    await savePart(project, part);
  }

  return {
    async 'tool.execute.before'(input, { args }) {
      const call: OpenCall = { ...input, args };
      openCalls.set(keyOf(call), call);
      const session = await sessionOf(project, call.sessionID);
      const reply = await fire(project, session, 'PreToolUse', {}, call);
      call.context = reply.context;
      const refusal = reply.deny ?? reply.halt;
      if (refusal !== undefined) {
        refused.add(args);
        openCalls.delete(keyOf(call));
        // The call is refused even if the turn cannot be ended.
        if (reply.halt !== undefined) await halt(project, session, reply.halt).catch(() => {});
        throw new Refusal(joined(refusal, reply.context));
      }
      if (reply.input) {
        // Only a change in place counts.
        for (const key of Object.keys(args)) delete args[key];
        Object.assign(args, reply.input);
      }
      if (reply.allow) call.approved = JSON.stringify(args);
    },

    async 'tool.execute.after'(call, result) {
      if (!result) return;
      if (call.tool === 'task' && hasEntries('SubagentStop')) await judgeSubagentStop(project, result);
      // To OpenCode a command has succeeded whatever its exit code. One that timed out has none.
      const exitCode = result.metadata?.exit;
      const failure = call.tool === 'bash' && exitCode !== 0 ? { exitCode } : undefined;
      const given = toolOutput(call.tool, result.content ?? result.output);
      const reply = await judgeResult(call, result, given.text, failure);
      if (reply.text !== given.text)
        result[result.content ? 'content' : 'output'] = given.replaced(reply.text) as never;
      if (reply.output !== undefined) dropOtherCopies(result, reply.output);
      if (reply.halt !== undefined) await halt(project, reply.session, reply.halt);
    },

    async beforeRequest(sessionID, messages) {
      for (const call of openCalls.values()) {
        if (call.sessionID !== sessionID) continue;
        const part = messages.flatMap(({ parts }) => parts).findLast(({ callID }) => callID === call.callID);
        if (part) await judgeError(call, part);
      }
    },

    votes: {
      async permission(session, { sessionID, tool }) {
        const call = openCalls.get(keyOf({ sessionID, ...tool }));
        if (!call) return {};
        if (call.approved === JSON.stringify(call.args)) return { allow: true };
        return fire(project, session, 'PermissionRequest', {}, call);
      },
      waiting: (session, { permission }) =>
        fire(project, session, 'Notification', { message: `OpenCode needs your permission to use ${permission}` }),
    },
  };
}

/** The screen, the session's record and a code-mode script each get their own copy of an output. */
function dropOtherCopies(result: ToolResult, output: string): void {
  const { metadata } = result;
  delete result.structuredContent;
  delete metadata?.display;
  for (const key of ['output', 'preview']) if (metadata && key in metadata) metadata[key] = output;
}
