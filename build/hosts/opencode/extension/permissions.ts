import { setTimeout as sleep } from 'node:timers/promises';
import type { PermissionQuestion } from './api.ts';
import { halt, joined } from './fire.ts';
import { askAll, type Project, sessionOf } from './project.ts';
import { approvesAll } from './user.ts';

// OpenCode calls no hook before it asks for permission. It announces the question, and takes the first answer.

const POLL_MS = 100;

/** Puts a question to the hooks of all plugins. It stays with the user unless they answer it. */
export async function judgePermission(project: Project, question: PermissionQuestion): Promise<void> {
  const session = await sessionOf(project, question.sessionID);
  const votes = await askAll(project, (voter) => voter.permission(session, question));
  const refusals = votes.flatMap((vote) => vote.deny ?? vote.halt ?? []);
  const halted = votes.find((vote) => vote.halt !== undefined)?.halt;
  const isAllowed = votes.some(({ allow }) => allow) && votes.every(({ ask }) => ask === undefined);

  if (halted !== undefined) await halt(project, session, halted);
  if (refusals.length) await answer(project, question, 'reject', joined(...refusals));
  else if (isAllowed) await answer(project, question, 'once');
  else await askAll(project, (voter) => voter.waiting(session, question));
}

/** Answers as `opencode run` would, until the turn ends. Nobody else listens by now, and the turn would wait for ever. */
export async function answerUnattended(project: Project, turn: Promise<unknown>): Promise<void> {
  const ended = turn.then(() => true);
  while (!(await Promise.race([ended, sleep(POLL_MS)]))) {
    const { data: questions = [] } = await project.client._client.get({ url: '/permission' });
    for (const question of questions as PermissionQuestion[])
      await answer(project, question, approvesAll() ? 'once' : 'reject');
  }
}

/** After a refusal with a message the model goes on. One with none ends the turn. */
function answer({ client }: Project, { id }: PermissionQuestion, reply: 'once' | 'reject', message?: string) {
  return client._client.post({ url: `/permission/${id}/reply`, body: { reply, message } });
}
