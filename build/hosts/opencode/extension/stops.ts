import { STOP_FEEDBACK } from '../../../model/protocol.ts';
import type { Message, ToolResult } from './api.ts';
import { fire, joined } from './fire.ts';
import { messagesOf, REFUSAL_METADATA, textOf } from './messages.ts';
import { answerUnattended } from './permissions.ts';
import { askAll, type Project, type Session, sessionOf, type Voter } from './project.ts';
import { sessionFileOf, updateSessionFile } from './session-file.ts';
import { IS_HEADLESS, printReply } from './user.ts';

// OpenCode has no hook that can keep a turn from ending. We refuse a stop by sending the reason as a new message.

/** A reply that ended for one of these reasons was not the model's last word: the user has cut the turn short. */
const UNFINISHED = ['tool-calls', 'unknown', undefined];

/** This plugin's say in the stops of the user's own sessions. */
export function stopVotes(project: Project): Pick<Voter, 'stop' | 'failure'> {
  return {
    stop: (session, answer) => fire(project, session, 'Stop', { afterRefusal: session.afterRefusal, answer }),
    failure: (session, errorMessage) => fire(project, session, 'StopFailure', { errorMessage }),
  };
}

/** Puts a turn's end to the hooks of all plugins. Each plugin calls it, and the first to see a reply acts for all. */
export async function judgeStop(project: Project, id: string): Promise<void> {
  const session = await sessionOf(project, id);
  const last = session.parentID ? undefined : await lastReply(project, id);
  if (!last || last.info.summary || last.info.id === session.judgedReply) return;
  const { error, finish } = last.info;
  // OpenCode says "idle" twice for a turn that fails, and has not stored the error the first time.
  if (!error && UNFINISHED.includes(finish)) return;
  session.judgedReply = last.info.id;
  if (error?.name === 'MessageAbortedError') return;
  if (error) {
    await askAll(project, (voter) => voter.failure(session, error.data?.message ?? error.name));
    return;
  }

  const votes = await askAll(project, (voter) => voter.stop(session, textOf(last.parts)));
  const reasons = votes.flatMap(({ deny }) => deny ?? []);
  // The user may have sent another prompt while the hooks ran.
  if (!reasons.length || (await lastReply(project, id))?.info.id !== last.info.id) return;
  const turn = sendRefusal(project, session, last, joined(...reasons));
  if (!IS_HEADLESS) return;
  // `opencode run` has stopped listening and waits only for its plugins, so the rest of its work falls to us.
  await answerUnattended(project, turn);
  const reply = await turn;
  if (reply) printReply(reply);
  await judgeStop(project, id);
}

/** Lets this plugin's hooks send a subagent back to work, before the main agent gets its answer. */
export async function judgeSubagentStop(project: Project, result: ToolResult): Promise<void> {
  const { sessionId: id, background } = result.metadata ?? {};
  if (typeof id !== 'string' || background) return;
  const session = await sessionOf(project, id);
  let last = await lastReply(project, id);
  while (last && !last.info.error) {
    await updateSessionFile(project, id);
    const fields = { afterRefusal: session.afterRefusal, answer: textOf(last.parts), subagentFile: sessionFileOf(id) };
    const { deny } = await fire(project, session, 'SubagentStop', fields);
    if (deny === undefined) return;
    last = await sendRefusal(project, session, last, deny);
    const answer = textOf(last?.parts ?? []);
    if (answer) result.output = result.output?.replace(/(?<=<task_result>\n).*(?=\n<\/task_result>)/s, () => answer);
  }
}

/** The session's last message, if it is the model's. */
async function lastReply(project: Project, id: string): Promise<Message | undefined> {
  const [last] = await messagesOf(project, id, 1);
  return last?.info.role === 'assistant' ? last : undefined;
}

/** Gives the model's last reply to it. The agent and model must be named, or OpenCode would turn to its default ones. */
async function sendRefusal(
  { client }: Project,
  session: Session,
  { info: { agent, providerID, modelID, variant } }: Message,
  reason: string,
): Promise<Message | undefined> {
  session.afterRefusal = true;
  const parts = [{ type: 'text', text: STOP_FEEDBACK + reason, metadata: REFUSAL_METADATA }];
  const body = { agent, model: { providerID, modelID }, variant, parts };
  return (await client.session.prompt({ path: { id: session.id }, body }).catch(() => undefined))?.data;
}
