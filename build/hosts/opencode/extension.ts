import { type ExtensionTable, hasEntries } from '../../adapter/bridge/run-entries.ts';
import { isFirst, shared } from '../../adapter/bridge/shared-state.ts';
import type { BusEvent, Hooks, PluginInput, PluginModule } from './extension/api.ts';
import { Refusal } from './extension/fire.ts';
import { judgePermission } from './extension/permissions.ts';
import { type Project, projectOf, sessionOf } from './extension/project.ts';
import { resetSessionFile } from './extension/session-file.ts';
import { type SessionHooks, sessionHooks } from './extension/sessions.ts';
import { judgeStop, stopVotes } from './extension/stops.ts';
import { toolHooks } from './extension/tools.ts';
import { show } from './extension/user.ts';

/** The build puts it in front of this code. */
declare const table: ExtensionTable;

/** What plugins are doing on OpenCode's events, which it does not wait for. `verify` watches this too. */
const backgroundWork = shared('opencode.backgroundWork', () => new Set<Promise<unknown>>());

/** A session that has started must not start again when the plugin is reloaded in the middle of it. */
const sessionsByProject = new Map<Project, SessionHooks>();

export default { id: `${table.plugin}-hooks`, server } satisfies PluginModule;

/** Turns OpenCode's hooks into the dispatcher's events, and its replies into what OpenCode takes. */
async function server(input: PluginInput): Promise<Hooks> {
  const project = projectOf(input);
  const sessions = sessionsByProject.get(project) ?? sessionHooks(project);
  sessionsByProject.set(project, sessions);
  const { beforeCompaction, afterCompaction, beforeRequest, end, ...onMessages } = sessions;
  const { beforeRequest: judgeErrors, votes, ...onTools } = toolHooks(project);
  const voter = { ...stopVotes(project), ...votes };
  project.voters.set(import.meta.url, voter);

  function onEvent({ type, properties }: BusEvent): Promise<unknown> | undefined {
    if (type === 'session.created') void sessionOf(project, properties.info.id, properties.info);
    if (type === 'message.removed') resetSessionFile(properties.sessionID);
    if (type === 'session.compacted') return afterCompaction(properties.sessionID);
    if (type === 'session.idle' && hasEntries('Stop', 'StopFailure')) return judgeStop(project, properties.sessionID);
    if (type === 'permission.asked' && isFirst('permission', properties)) return judgePermission(project, properties);
    return undefined;
  }

  return withErrorsShown(project, {
    ...onMessages,
    ...onTools,
    'experimental.session.compacting': beforeCompaction,
    async 'experimental.chat.messages.transform'(_, { messages }) {
      const sessionID = messages[0]?.info.sessionID ?? '';
      await beforeRequest(sessionID, messages);
      await judgeErrors(sessionID, messages);
    },
    async config(config) {
      project.config = config;
    },
    async event({ event }) {
      const work = onEvent(event);
      if (!work) return;
      backgroundWork.add(work);
      await work.finally(() => backgroundWork.delete(work));
    },
    async dispose() {
      while (backgroundWork.size) await Promise.allSettled(backgroundWork);
      if (project.voters.get(import.meta.url) === voter) project.voters.delete(import.meta.url);
      await end();
    },
  });
}

/** OpenCode blocks the tool or the prompt when a hook throws, which a fault of ours must not do. */
function withErrorsShown(project: Project, hooks: Hooks): Hooks {
  const report = (cause: Error) => {
    if (cause instanceof Refusal) throw cause;
    show(project, `${table.plugin}: ${cause.message}`);
  };
  const entries = Object.entries(hooks).map(([name, hook]) => [
    name,
    (...args: unknown[]) => hook(...args).catch(report),
  ]);
  return Object.fromEntries(entries);
}
