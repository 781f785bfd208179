import { runEntries } from '../../../adapter/bridge/run-entries.ts';
import type { EventName } from '../../../model/events.ts';
import type { JsonObject, AnyResult as Reply } from '../../../model/hook.ts';
import { mcpToolsNamed } from '../mcp-tools.ts';
import type { ToolCall } from './api.ts';
import type { Project, Session } from './project.ts';
import { sessionFileOf, updateSessionFile } from './session-file.ts';
import { show } from './user.ts';

export type CallWithArgs = ToolCall & { args: JsonObject };

/** An event's own fields. A function is given what the plugin's earlier entries have answered. */
type Fields = object | ((replySoFar: Reply) => object);

/** Runs this plugin's hooks for an event. `call` is for a tool event. */
export function fire(
  project: Project,
  session: Session,
  event: EventName,
  fields: Fields = {},
  call?: CallWithArgs,
): Promise<Reply> {
  const servers = Object.keys(project.config.mcp ?? {});
  const mcpTools = call ? mcpToolsNamed(call.tool, servers, project.pluginServers) : [];
  return runEntries({
    native: event,
    tool: mcpTools.length ? `mcp__${call?.tool}` : call?.tool,
    payload: (replySoFar) => ({
      sessionID: session.rootID,
      sessionFile: sessionFileOf(session.rootID),
      cwd: project.directory,
      ...(session.parentID && { subagentID: session.id, subagent: session.agent }),
      ...(call && { tool: call.tool, mcpTools, callID: call.callID, args: call.args }),
      ...(typeof fields === 'function' ? fields(replySoFar) : fields),
    }),
    // Start hooks get the variables of earlier plugins, so that each can add to one such as PATH.
    env: () => (event === 'SessionStart' ? { ...process.env, ...session.env } : process.env),
    show: (message) => show(project, message),
    prepare: () => updateSessionFile(project, session.rootID),
  });
}

/** Thrown on purpose, to refuse a prompt or a call. OpenCode would take any other error for a refusal too. */
export class Refusal extends Error {}

/** Ends the user's turn, from a subagent too. */
export async function halt(project: Project, session: Session, reason: string): Promise<void> {
  show(project, reason);
  await project.client.session.abort({ path: { id: session.rootID } });
}

/** The texts that are there, as one. */
export const joined = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');
