import { randomUUID } from 'node:crypto';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import { fillIn } from '../../adapter/harness/replay/inputs.ts';
import type { Json } from '../../adapter/harness/replay/types.ts';
import type { EventName } from '../../model/events.ts';
import * as captured from './payloads/index.ts';

// What OpenCode does for each of Claude's events, as steps for templates/testing/opencode.mjs: a `hook` to call, an
// `event` to announce, and the `session` and `messages` that it has stored by then.

const CALL_ID = captured.beforeTool.input.callID;
const COMPACTION = 'msg_compaction';

export function translate(event: EventName, fields: Json): Json[] {
  const { session_id: id, call, output, last_assistant_message: said } = fields;
  const subagent = `${id}_subagent`;
  const toolCall = { tool: call?.name, sessionID: id, callID: CALL_ID };
  const mcpServer = mcpToolOf(fields.tool_name)?.server;
  const before = { hook: 'tool.execute.before', input: toolCall, output: { args: call?.input }, mcpServer };
  const after = (result: Json) => ({
    hook: 'tool.execute.after',
    input: { ...toolCall, args: call?.input },
    output: result,
    mcpServer,
  });
  const shellResult = (exit: number) => {
    const { title, metadata } = captured.afterTool.output;
    return { title, output: output || '(no output)', metadata: { ...metadata, output, exit } };
  };
  const variables = { hook: 'shell.env', ...captured.shellEnv, input: { ...captured.shellEnv.input, sessionID: id } };
  const compaction = message(id, { id: COMPACTION }, { type: 'compaction', auto: fields.trigger === 'auto' });
  const compacting = { hook: 'experimental.session.compacting', ...captured.compacting, input: { sessionID: id } };

  switch (event) {
    case 'SessionStart': {
      if (fields.source === 'compact') return [];
      const history = fields.source === 'fork' ? [message(id, {}, text('Earlier'))] : undefined;
      const created = { ...announce(captured.sessionCreated, { sessionID: id, info: { id } }), messages: history };
      // No hook runs until the session's first message, so this one is nobody's prompt.
      const first = chatMessage(id, { ...text(''), synthetic: true });
      return [...(fields.source === 'resume' ? [] : [created]), first, request([message(id, {}, text(''))]), variables];
    }
    case 'UserPromptSubmit':
      return [chatMessage(id, text(fields.prompt))];
    case 'PreToolUse':
      return [before];
    case 'PermissionRequest': {
      const question = { sessionID: id, permission: call.name, tool: { callID: CALL_ID } };
      return [{ ...announce(captured.permissionAsked, question), onlyIfAsking: true }];
    }
    case 'PostToolUse':
      if (mcpServer) return [after({ ...captured.afterMcpTool.output, content: [text(output)] })];
      if (call.name === 'task')
        return [after({ output, metadata: { ...captured.afterTask.output.metadata, sessionId: subagent } })];
      return [after(call.name === 'bash' ? shellResult(0) : { title: '', metadata: {}, output })];
    case 'PostToolUseFailure': {
      if (call.name === 'bash') return [after(shellResult(1))];
      const { part } = captured.toolError.event.properties;
      const failed = { ...part, ...toolCall, state: { ...part.state, input: call.input, error: output } };
      return [request([message(id, { role: 'assistant' }, failed)])];
    }
    case 'SubagentStart': {
      const info = { id: subagent, parentID: id, agent: fields.agent_type };
      const created = { ...announce(captured.subagentCreated, { sessionID: subagent, info }), session: info };
      return [created, chatMessage(subagent, text('Do the task.'))];
    }
    case 'SubagentStop':
      // A plugin learns of it from the task's result, which follows.
      return [{ messages: [answer(subagent, said)] }];
    case 'Stop':
      return [announce(captured.sessionIdle, { sessionID: id })];
    case 'StopFailure': {
      const failed = message(id, { role: 'assistant', error: { name: 'APIError', data: { message: said } } });
      return [{ ...announce(captured.sessionIdle, { sessionID: id }), messages: [failed] }];
    }
    case 'PreCompact':
      return [{ ...compacting, messages: [compaction] }];
    case 'PostCompact': {
      const summary = answer(id, fields.compact_summary, { parentID: COMPACTION, summary: true });
      const compacted = { ...announce(captured.sessionCompacted, { sessionID: id }), messages: [compaction, summary] };
      return [compacted, request([compaction, summary]), variables];
    }
    case 'SessionEnd':
      // A new session leaves the old one open.
      return fields.reason === 'clear' ? [] : [{ hook: 'dispose' }];
    default:
      return [];
  }
}

const text = (words: string) => ({ type: 'text', text: words });

function message(sessionID: string, info: Json, ...parts: Json[]): Json {
  const { id = `msg_${randomUUID()}` } = info;
  const whole = parts.map((part) => ({ id: `prt_${randomUUID()}`, ...part, sessionID, messageID: id }));
  return { info: { role: 'user', ...info, id, sessionID }, parts: whole };
}

const answer = (sessionID: string, words: string, more = {}) =>
  message(sessionID, { role: 'assistant', finish: 'stop', ...more }, text(words));

function chatMessage(sessionID: string, part: Json): Json {
  const { info, parts } = message(sessionID, captured.chatMessage.output.message, part);
  return { hook: 'chat.message', input: { sessionID }, output: { message: info, parts } };
}

const request = (messages: Json[]) => ({
  hook: 'experimental.chat.messages.transform',
  input: {},
  output: { messages },
});

const announce = ({ event }: Json, properties: Json) => ({
  event: { ...event, properties: fillIn(event.properties, properties) },
});
