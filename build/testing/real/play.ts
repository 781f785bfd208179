import { realpathSync } from 'node:fs';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import { modelServer } from '../../adapter/harness/real/model-server.ts';
import { createScript, type Script } from '../../adapter/harness/real/script.ts';
import { obstacles, splitSteps } from '../../adapter/harness/real/steps.ts';
import type {
  Connection,
  Driver,
  HostProcess,
  Place,
  PlayedSession,
  Run,
  ScriptedSession,
} from '../../adapter/harness/real/types.ts';
import { DEFAULT_TIMEOUT_MS, type Sandbox } from './sandbox.ts';

/** Plays a session through. `sandbox.start` takes the host's arguments. */
export async function playSession(driver: Driver, sandbox: Sandbox, place: Place, session: ScriptedSession) {
  const reasons = obstacles(driver, session);
  if (reasons.length) throw new Error(`This session cannot run on ${driver.name}: ${reasons.join('; ')}.`);
  const plugins = (session.plugins ?? []).map((folder) => realpathSync(folder));
  const unseen = plugins.find((folder) => !sandbox.sees(folder));
  if (unseen) throw new Error(`The host cannot see ${unseen}. Open the workspace with it in \`readable\`.`);

  const began = Date.now();
  const deadline = began + (session.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const processes: HostProcess[] = [];
  const run: Run = {
    ...place,
    began,
    plugins,
    steps: session.steps,
    trustProject: session.trustProject ?? false,
    permissions: session.permissions ?? 'granted',
    cwd: resolve(sandbox.project, session.cwd ?? '.'),
    tap: session.tap,
    lingers: session.lingers,
    watchesEnd: session.watchesEnd,
    defaultModel: session.defaultModel,
    returning: session.returning,
    report: { skills: [], agents: [], notices: [], problems: [] },
    start(args, env, more) {
      const options = { ...more, cwd: run.cwd, env: { ...env, ...session.env }, timeoutMs: deadline - Date.now() };
      const child = sandbox.start(args, options);
      processes.push(child);
      return child;
    },
  };

  const script = createScript(driver, sandbox.project, session.onStep);
  let connection: Connection | undefined;
  const connect: Driver['connect'] = async (...args) => {
    connection = await driver.connect(...args);
    return connection;
  };
  const server = modelServer(driver.api, script, (call) => connection?.beforeCall?.(call));
  const serve = (socket: Socket) => server.emit('connection', socket);
  sandbox.listener.on('connection', serve);
  try {
    if (!session.returning) await driver.install?.(run);
    await converse(connect, run, script, deadline, session);
  } finally {
    sandbox.listener.off('connection', serve);
    for (const child of processes) child.kill();
  }

  const outcomes = await Promise.all(processes.map((child) => child.finish()));
  const first = script.requests.find((request) => request.from === 'main');
  await driver.inspect?.(run, first?.body);
  const { skills, agents, notices, problems, hidesMessages } = run.report;
  const transcript: PlayedSession = {
    requests: script.requests,
    calls: script.calls,
    tools: first?.tools ?? [],
    skills: [...new Set(skills)],
    agents: [...new Set(agents)],
    problems: [...new Set(problems)],
    notices,
    hidesMessages,
    exitCode: (outcomes.find(({ exitCode }) => exitCode !== 0) ?? { exitCode: 0 }).exitCode,
    timedOut: outcomes.some(({ timedOut }) => timedOut),
    stdout: outcomes.map(({ stdout }) => stdout).join(''),
    stderr: outcomes.map(({ stderr }) => stderr).join(''),
    ms: Date.now() - began,
  };
  return transcript;
}

async function converse(
  connect: Driver['connect'],
  run: Run,
  script: Script,
  deadline: number,
  { beforeTurn, onStep }: ScriptedSession,
): Promise<void> {
  for (const [launch, turns] of splitSteps(run.steps).entries()) {
    const actions = turns.map(({ action }) => action);
    await beforeTurn?.();
    // A host may start its session before the first prompt.
    onStep?.(turns[0]?.index ?? -1);
    const connection = await connect(run, actions, launch > 0);
    for (const turn of turns) {
      await beforeTurn?.();
      script.begin(turn);
      await connection.act(turn.action);
    }
    await connection.close();
    if (Date.now() >= deadline) return;
  }
}
