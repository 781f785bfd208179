import type { AnyResult as Reply } from '../../../model/hook.ts';
import type { Hooks, Message, MessageInfo, Part } from './api.ts';
import { fire, joined, Refusal } from './fire.ts';
import { contextPart, isRefusal, messagesOf, savePart, textOf } from './messages.ts';
import { type Project, type Session, sessionOf } from './project.ts';
import { IS_HEADLESS, show } from './user.ts';

// A session's life: its start, its prompts, its compactions and its end.

interface Compaction {
  /** The message that asks for it. It stays in the model's context, just ahead of the summary. */
  request: Message;
  trigger: 'manual' | 'auto';
  /** Set once the hooks that follow it have begun. It gives their context. */
  after?: Promise<Part | undefined>;
}

export interface SessionHooks extends Pick<Hooks, 'chat.message' | 'command.execute.before' | 'shell.env'> {
  beforeCompaction(input: { sessionID: string }): Promise<void>;
  afterCompaction(sessionID: string): Promise<unknown>;
  beforeRequest(sessionID: string, messages: Message[]): Promise<void>;
  end(): Promise<void>;
}

export function sessionHooks(project: Project): SessionHooks {
  // All by session id.
  const starts = new Map<string, Promise<void>>();
  /** A start's context, until the model has got it. The prompt that it first goes with may be refused. */
  const startContexts = new Map<string, string | undefined>();
  /** The last slash command as the user typed it, and the text that OpenCode sends in its place. */
  const commands = new Map<string, { typed: string; sent: string }>();
  const compactions = new Map<string, Compaction>();

  async function fireStart(session: Session, source: string): Promise<Reply> {
    const reply = await fire(project, session, 'SessionStart', { source });
    Object.assign(session.env, reply.env);
    return reply;
  }

  /** OpenCode announces no resumed session, and waits for no hook on a new one. So the first message starts both. */
  async function start(session: Session): Promise<void> {
    const sourceOf = async () => {
      if (!(await messagesOf(project, session.id, 1)).length) return 'startup';
      return session.isNew ? 'fork' : 'resume';
    };
    const { context } = await (session.parentID
      ? fire(project, session, 'SubagentStart')
      : fireStart(session, await sourceOf()));
    startContexts.set(session.id, context);
  }

  async function judgePrompt(session: Session, parts: Part[]): Promise<string | undefined> {
    const command = commands.get(session.id);
    commands.delete(session.id);
    // Another plugin may have refused that command before it got here.
    const prompt = command?.sent === textOf(parts) ? command.typed : textOf(parts);
    const isMadeUp = !prompt && parts.every(({ synthetic }) => synthetic);
    if (isMadeUp || parts.some(isRefusal)) return undefined;
    session.afterRefusal = false;
    if (session.parentID) return undefined;
    const { deny, context } = await fire(project, session, 'UserPromptSubmit', { prompt });
    if (deny === undefined) return context;
    // The terminal UI shows no error of a slash command.
    if (!IS_HEADLESS) show(project, deny);
    throw new PromptRefusal(deny);
  }

  async function afterCompaction(id: string, { request, trigger }: Compaction): Promise<Part | undefined> {
    const session = await sessionOf(project, id);
    const summary = (await messagesOf(project, id)).findLast(({ info }) => isSummaryFor(request, info));
    await fire(project, session, 'PostCompact', { trigger, summary: textOf(summary?.parts ?? []) });
    const { context } = session.parentID ? {} : await fireStart(session, 'compact');
    const part = context ? contextPart(request.info, request.parts, context) : undefined;
    if (part) await savePart(project, part);
    return part;
  }

  /** Both OpenCode's event and the next request lead here, in either order. */
  function finishCompaction(id: string): Promise<Part | undefined> | undefined {
    const compaction = compactions.get(id);
    if (compaction) compaction.after ??= afterCompaction(id, compaction);
    return compaction?.after;
  }

  return {
    async 'command.execute.before'({ sessionID, command, arguments: words }, { parts }) {
      commands.set(sessionID, { typed: `/${command} ${words}`.trimEnd(), sent: textOf(parts) });
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const session = await sessionOf(project, sessionID);
      // A start that has failed must not keep this prompt, and every later one, from its hooks.
      if (!starts.has(sessionID))
        starts.set(
          sessionID,
          start(session).catch((cause) => show(project, cause.message)),
        );
      await starts.get(sessionID);
      const promptContext = await judgePrompt(session, parts);
      const context = joined(startContexts.get(sessionID), promptContext);
      if (context) parts.push(contextPart(message, parts, context));
    },

    async 'shell.env'({ sessionID }, { env }) {
      if (sessionID) Object.assign(env, (await sessionOf(project, sessionID)).env);
    },

    async beforeCompaction({ sessionID }) {
      const isCompaction = ({ type }: Part) => type === 'compaction';
      const request = (await messagesOf(project, sessionID)).findLast(({ parts }) => parts.some(isCompaction));
      if (!request) return;
      const trigger = request.parts.find(isCompaction)?.auto ? 'auto' : 'manual';
      compactions.set(sessionID, { request, trigger });
      await fire(project, await sessionOf(project, sessionID), 'PreCompact', { trigger });
    },

    afterCompaction: async (sessionID) => finishCompaction(sessionID),

    async beforeRequest(sessionID, messages) {
      startContexts.delete(sessionID);
      const { request } = compactions.get(sessionID) ?? {};
      if (!request || !messages.some(({ info }) => isSummaryFor(request, info))) return;
      const part = await finishCompaction(sessionID);
      compactions.delete(sessionID);
      // OpenCode may have read these messages before the part was stored.
      const parts = messages.find(({ info }) => info.id === request.info.id)?.parts;
      if (part && !parts?.some(({ id }) => id === part.id)) parts?.push(part);
    },

    async end() {
      for (const id of starts.keys()) {
        const session = await sessionOf(project, id);
        // If OpenCode only reloads its plugins, the next prompt resumes the session.
        starts.delete(id);
        session.isNew = false;
        if (!session.parentID) await fire(project, session, 'SessionEnd');
      }
    },
  };
}

const isSummaryFor = (request: Message, { parentID, finish, error }: MessageInfo) =>
  parentID === request.info.id && Boolean(finish) && !error;

/**
 * OpenCode reports an error of a prompt as "Unexpected server error", unless it is one of a few about its config. This
 * has the name and shape of the one whose message it shows unchanged.
 */
class PromptRefusal extends Refusal {
  override name = 'ConfigFrontmatterError';
  toObject() {
    return { name: this.name, data: { path: '', message: this.message } };
  }
}
