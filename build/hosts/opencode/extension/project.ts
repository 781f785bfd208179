import { shared } from '../../../adapter/bridge/shared-state.ts';
import type { AnyResult as Reply } from '../../../model/hook.ts';
import type { McpServer } from '../mcp-tools.ts';
import type { Config, PermissionQuestion, PluginInput, SessionInfo } from './api.ts';

export interface Session extends SessionInfo {
  /** The user's own session: this one, or the one whose subagent it is. */
  rootID: string;
  /** OpenCode created it in this process, so it is not resumed. */
  isNew: boolean;
  /** A hook has refused a stop since the last prompt. */
  afterRefusal: boolean;
  /** The reply whose stop was last put to the hooks. */
  judgedReply?: string;
  /** What start hooks have set for shell commands. */
  env: Record<string, string>;
}

/** What a plugin says on the events where all plugins together give OpenCode one answer. */
export interface Voter {
  stop(session: Session, answer: string): Promise<Reply>;
  failure(session: Session, errorMessage: string): Promise<unknown>;
  permission(session: Session, question: PermissionQuestion): Promise<Reply>;
  waiting(session: Session, question: PermissionQuestion): Promise<unknown>;
}

/**
 * One project that is open in OpenCode, as all hookwright plugins in it see it. It outlives a reload of the plugins,
 * which any request causes once `opencode run` has begun to exit.
 */
export interface Project extends PluginInput {
  config: Config;
  /** By their names in the config. */
  pluginServers: Map<string, McpServer>;
  /** By plugin, its package that was loaded last. */
  packages: Map<string, object>;
  sessions: Map<string, Promise<Session>>;
  /** By the file of each plugin's extension. */
  voters: Map<string, Voter>;
}

export function projectOf({ client, directory }: PluginInput): Project {
  const projects = shared('opencode.projects', () => new Map<string, Project>());
  const empty = { config: {}, pluginServers: new Map(), packages: new Map(), sessions: new Map(), voters: new Map() };
  const project = projects.get(directory) ?? { client, directory, ...empty };
  projects.set(directory, project);
  return project;
}

/** Asks all plugins at once. */
export const askAll = <Vote>({ voters }: Project, ask: (voter: Voter) => Promise<Vote>): Promise<Vote[]> =>
  Promise.all([...voters.values()].map(ask));

/** `created` is the session's record, if OpenCode has just announced it. */
export function sessionOf(project: Project, id: string, created?: SessionInfo): Promise<Session> {
  const session = project.sessions.get(id) ?? openSession(project, id, created);
  project.sessions.set(id, session);
  return session;
}

async function openSession(project: Project, id: string, created?: SessionInfo): Promise<Session> {
  // Guards must run even if OpenCode cannot say whose session this is.
  const stored = () => project.client.session.get({ path: { id } }).catch(() => undefined);
  const { parentID, agent } = created ?? (await stored())?.data ?? {};
  const parent = parentID ? await sessionOf(project, parentID) : undefined;
  const inherited = { rootID: parent?.rootID ?? id, env: parent?.env ?? {} };
  return { id, parentID, agent, ...inherited, isNew: Boolean(created), afterRefusal: false };
}
