// The protocol that Droid's own interfaces speak to the agent. Unlike `droid exec PROMPT`, it fires prompt hooks.
import { basename } from 'node:path';
import glob from 'fast-glob';
import type { Connection, HostProcess, Json, Run } from '../../adapter/harness/real/types.ts';

const ARGUMENTS = ['exec', '--input-format', 'stream-jsonrpc', '--output-format', 'stream-jsonrpc'];
const ENVELOPE = { jsonrpc: '2.0', factoryApiVersion: '1.0.0' };

/** Droid offers ApplyPatch only to a model with a name such as the second. */
export const MODELS = ['scripted', 'gpt-5.4'];

export async function connectRpc(run: Run, resume: boolean): Promise<Connection> {
  let agent = await openAgent(run, resume ? lastSession(run) : undefined);
  return {
    async act(action) {
      if ('prompt' in action) {
        const idle = agent.host.until(({ params }) => params?.notification?.newState === 'idle');
        if (await agent.call('add_user_message', { text: action.prompt })) await idle;
      } else if ('compact' in action) {
        const compacted = await agent.call('compact_session', {});
        if (compacted) await agent.call('load_session', { sessionId: compacted.newSessionId, ...permissionsOf(run) });
      } else {
        await agent.close('clear');
        agent = await openAgent(run);
      }
    },
    close: () => agent.close('other'),
  };
}

const permissionsOf = ({ permissions }: Run) => ({ skipPermissionsUnsafe: permissions === 'granted' });

function modelIdFor({ steps }: Run): string {
  const index = steps.some((step) => 'patch' in step) ? 1 : 0;
  return `custom:${MODELS[index]}-${index}`;
}

function lastSession({ home }: Run): string {
  const files = glob.sync('.factory/sessions/*/*.jsonl', { cwd: home, stats: true });
  const [latest] = files.sort((a, b) => Number(b.stats?.mtimeMs) - Number(a.stats?.mtimeMs));
  return basename(latest?.path ?? '', '.jsonl');
}

/** Starts a process, which serves one conversation. */
async function openAgent(run: Run, sessionId?: string) {
  const host = run.start(ARGUMENTS);
  host.listen((message) => attend(message, host, run));
  let lastId = 0;
  async function call(method: string, params: Json): Promise<Json> {
    const id = String(++lastId);
    host.send({ ...ENVELOPE, type: 'request', id, method: `droid.${method}`, params });
    const reply = await host.until((message) => message.id === id && !message.method);
    if (reply?.error) run.report.notices.push(reply.error.message);
    return reply?.result;
  }

  const settings = { machineId: 'local', cwd: run.cwd, modelId: modelIdFor(run), autonomyLevel: 'off' };
  await call(sessionId ? 'load_session' : 'initialize_session', {
    ...(sessionId ? { sessionId } : settings),
    ...permissionsOf(run),
  });
  return {
    host,
    call,
    async close(reason: string) {
      await call('close_session', { reason });
      await host.finish();
    },
  };
}

/** Refuses what the user is asked, and notes what the interface would show them. */
function attend({ id, method, params }: Json, host: HostProcess, { report }: Run): void {
  if (method === 'droid.request_permission')
    host.send({ ...ENVELOPE, type: 'response', id, result: { selectedOption: 'cancel' } });
  const { type, message, hookEventName = '', hookResults = [], servers = [] } = params?.notification ?? {};
  if (type === 'error') report.notices.push(message);
  for (const { name, error } of servers) if (error) report.problems.push(`${name}: ${error}`);
  for (const { exitCode, stderr } of type === 'hook_execution_completed' ? hookResults : []) {
    // A tool call's row has the stderr only of hooks that failed.
    if (stderr && (exitCode !== 0 || !hookEventName.endsWith('ToolUse'))) report.notices.push(stderr.trim());
  }
}
