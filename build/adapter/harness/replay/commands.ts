import path from 'node:path';
import fs from 'fs-extra';
import { type EventName, isAfterTool } from '../../../model/events.ts';
import { findOnWindows } from '../../../util/windows-programs.ts';
import { asList } from '../../installs/records.ts';
import { watchApprovedFolder } from '../approved-folder.ts';
import { readServers } from '../plugin-servers.ts';
import { startProcess } from '../real/process.ts';
import { effectsOf, mergeEffects } from './effects.ts';
import { fillIn } from './inputs.ts';
import type {
  CommandHost,
  Effects,
  HookLaunch,
  Json,
  ManifestHandler,
  Player,
  Reading,
  Replay,
  ServerLaunch,
  Stage,
} from './types.ts';

type ReplayedHost = CommandHost & Omit<Replay, 'open' | 'commands'>;

/** The replay of a host that runs its hooks as commands. */
export function commandReplay(host: ReplayedHost): Replay {
  return { ...host, commands: host, open: (stage) => openPlayer(host, stage) };
}

/** The handlers in a hooks file's table of events, whether or not they are in groups. */
export function handlersOf(hooks: Record<string, Json[]>, root?: string): ManifestHandler[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    asList(groups).flatMap((group: Json) =>
      (group.hooks ?? [group]).map((handler: Json) => ({ ...handler, matcher: group.matcher, event, root })),
    ),
  );
}

/** For a host that lists its servers under `mcpServers` in this JSON file of HOME. */
export function mcpServersIn(settings: string): Replay['addMcpServers'] {
  return (home, mcpServers) => {
    const file = path.join(home, settings);
    fs.outputJsonSync(file, { ...(fs.existsSync(file) && fs.readJsonSync(file)), mcpServers });
  };
}

export const readJson = (...parts: string[]): Json => JSON.parse(fs.readFileSync(path.join(...parts), 'utf8'));

/** A pattern that is not valid matches nothing. */
export function regexMatches(pattern: string, subject: string): boolean {
  try {
    return new RegExp(pattern).test(subject);
  } catch {
    return false;
  }
}

/** Pastes values in place of `${NAME}` with no quoting, as hosts do. */
export const paste = (text: string, values: Record<string, string | undefined>): string =>
  text.replace(/\$\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

/** For a host that fills `${NAME}` and `${NAME:-default}` in a server's settings, from its `own` variables and the session's. */
export function serverLaunch(
  { command, args = [], env = {} }: Json,
  cwd: string,
  own: HookLaunch['env'],
  session: Stage['env'],
): ServerLaunch {
  const fill = (text: unknown) =>
    String(text).replace(
      /\$\{([\w.]+)(?::-([^}]*))?\}/g,
      (whole, name, fallback) => own[name] ?? session[name] ?? fallback ?? whole,
    );
  const variables = Object.entries(env).map(([name, value]) => [name, fill(value)]);
  return { argv: [command, ...args].map(fill), cwd: fill(cwd), env: { ...own, ...Object.fromEntries(variables) } };
}

function openPlayer(host: ReplayedHost, stage: Stage): Player {
  const handlers = loadHandlers(host, stage).filter(({ command, bash }) => !stage.omit?.includes(command ?? bash));
  const { root } = stage;
  const lostApproval = host.approvesFolder && root ? watchApprovedFolder(root) : undefined;

  async function runAll(due: ManifestHandler[], event: EventName, payload: Json, sessionId: string): Promise<Effects> {
    const native = due[0]?.event ?? event;
    const run = (handler: ManifestHandler) => runHandler(host, stage, handler, payload, sessionId);
    const effectsOfOne = (reading: Reading) => {
      const { deny } = reading;
      const blocked = isAfterTool(event) && typeof deny === 'string' && host.blockedOutput?.(deny, native);
      return effectsOf(event, blocked ? { ...reading, output: blocked } : reading);
    };
    if (!host.inTurn) {
      const readings = await Promise.all(due.map(run));
      return mergeEffects(...(host.heeded?.(native, readings) ?? readings).map(effectsOfOne));
    }
    let effects = mergeEffects();
    for (const handler of due) {
      const { done, ...next } = host.inTurn(handler.event, effects, effectsOfOne(await run(handler)), payload);
      effects = next;
      if (done) break;
    }
    return effects;
  }

  return {
    call: host.call,
    async fire(event, fields, own) {
      const transcript_path = path.join(stage.home, host.transcript(fields.session_id));
      const recipe = host.translate(event, { cwd: stage.project, transcript_path, ...fields }, stage);
      if (!recipe) return undefined;
      const { native, values, added } = recipe;
      const payload = { ...fillIn(host.captured[native] ?? {}, values), ...added, ...own };
      const due = handlers.filter((handler) => handler.event === native && host.matches(handler, payload));
      const line = due.length && host.hooksStartLine?.(native, payload);
      if (line) fs.outputFileSync(transcript_path, `${JSON.stringify(line)}\n`, { flag: 'a' });
      const effects = await runAll(due, event, payload, fields.session_id);
      if (isAfterTool(event)) effects.output ??= host.toolOutput(payload);
      if (event === 'SessionStart') effects.env = await host.shellVariables?.(stage);
      return effects;
    },
    async servers() {
      if (!root) return {};
      const session = { ...stage, root, data: dataFolder(host, stage) };
      const launches = Object.entries(readServers(root, host.serverFiles)).map(([name, server]) => [
        name,
        server.command ? host.launchServer?.(server, session) : { url: server.url ?? server.httpUrl },
      ]);
      return Object.fromEntries(launches);
    },
    async close() {
      const problem = lostApproval?.();
      if (problem && handlers.some((handler) => handler.root)) stage.problem(problem);
    },
  };
}

const dataFolder = ({ dataDir }: CommandHost, { home, plugin }: Stage) => dataDir && path.join(home, dataDir(plugin));

async function runHandler(
  host: CommandHost,
  stage: Stage,
  handler: ManifestHandler,
  payload: Json,
  sessionId: string,
): Promise<Reading> {
  const { home, project, plugin } = stage;
  const data = handler.root && dataFolder(host, stage);
  const launch = host.launch(handler, { id: sessionId, home, project, plugin, data });
  if (!launch) return {};
  if (data && host.createsDataDir) fs.ensureDirSync(data);
  const { cwd = project, env, timeoutMs } = launch;
  const argv = argvHere(launch);
  const options = { cwd, env: { ...stage.env, ...env } };
  const child = startProcess(argv as [string, ...string[]], Date.now() + timeoutMs, options);
  const result = await child.finish(`${JSON.stringify(payload)}\n`);
  const exchange = { ...result, command: argv.at(-1) as string, payload };
  stage.ran(exchange);
  // Every host drops the output of a hook that timed out, and goes on.
  return result.timedOut ? {} : host.read(handler.event, exchange, handler);
}

function argvHere({ argv, powershell }: HookLaunch): string[] {
  if (process.platform !== 'win32' || powershell === undefined) return argv;
  return [findOnWindows('pwsh') ?? findOnWindows('powershell') ?? 'powershell', '-NoProfile', '-Command', powershell];
}

function loadHandlers(host: CommandHost, { root, project, problem }: Stage): ManifestHandler[] {
  const load = (locate: () => string, from?: string): ManifestHandler[] => {
    try {
      const where = locate();
      if (!fs.existsSync(where)) return [];
      const file = readJson(where);
      const handlers = handlersOf(((!from && host.projectHooks?.(file)) || file.hooks) ?? {}, from);
      host.check?.(file, handlers);
      return handlers;
    } catch (cause) {
      problem(`the ${from ? "plugin's" : "project's"} hooks would not load: ${(cause as Error).message}`);
      return [];
    }
  };
  return [...load(() => path.join(project, host.projectFile)), ...(root ? load(() => host.hooksFile(root), root) : [])];
}
